//! The limits on untrusted archives, each well above what real ones hold. docs/limits.md lists them.

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

/// Layers of archive and compression. A zip in a WARC.gz in a WACZ in a tar.gz has six.
pub(super) const MAX_NESTING: usize = 12;

/// The head of a WARC record or of an HTTP response, or a tar member's long name. Chrome refuses more too.
pub(super) const MAX_HEAD_BYTES: usize = 256 * KIB;
pub(super) const MAX_HEAD_FIELDS: usize = 512;

/// A day of two-second segments with signed URLs.
pub(super) const MAX_PLAYLIST_BYTES: u64 = 16 * MIB as u64;

/// yt-dlp writes under 1 MiB, or several with comments.
pub(super) const MAX_SIDECAR_BYTES: u64 = 16 * MIB as u64;

/// Sidecars in one tar or zip file. Each takes 32 bytes of memory.
pub(super) const MAX_SIDECARS: usize = 4 << 20;

/// Longer titles, captions and URLs are cut off.
pub(super) const MAX_TEXT_BYTES: usize = 4 * KIB;

/// This much may come out of any input, however small.
pub(super) const FREE_EXPANSION_BYTES: u64 = 256 * MIB as u64;

/// What one video may unpack to, for each byte read. Coded video hardly shrinks, and raw video tenfold.
pub(super) const MAX_VIDEO_EXPANSION: u64 = 200;

/// What all layers together may unpack to, for each byte of the file. One layer of deflate reaches 1,032.
pub(super) const MAX_TOTAL_EXPANSION: u64 = 2500;

/// Memory for the notes on parts that wait to be joined: about 150,000 of them. Then they are joined early.
pub(super) const MAX_PENDING_BYTES: usize = 192 * MIB;

/// Segments in one playlist: more than two days of them.
pub(super) const MAX_SEGMENTS: usize = 100_000;

/// Damaged stretches that are reported for one file. Reading goes on after further ones in silence.
pub(super) const MAX_DAMAGE_REPORTS: u32 = 100;
