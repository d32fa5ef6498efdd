//! What the server takes on. docs/limits.md lists the same.

use std::time::Duration;

/// More wait in the system's queue. A browser opens six, and a process may often hold only 1,024 files.
pub const MAX_CONNECTIONS: usize = 256;
/// Enough for all lanes of a large machine. Only those that are needed are started.
pub const MAX_THREADS: usize = 128;
/// A request's line and headers. The key of an item in an archive holds a whole URL.
pub const MAX_HEAD_BYTES: usize = 128 << 10;

/// For a request's head to arrive, for the next request, and for a pause in a body.
pub const READ_TIMEOUT: Duration = Duration::from_secs(15);
/// A body that stays slower than this is given up. A poor mobile link is ten times as fast.
pub const MIN_BODY_BYTES_PER_S: f64 = 4096.0;
/// For a client to take any byte of an answer. A paused player asks again for the rest.
pub const WRITE_TIMEOUT: Duration = Duration::from_secs(120);

/// A mark has two names.
pub const MAX_JSON_BYTES: u64 = 64_000;
/// An hour of ordinary video.
pub const DEFAULT_UPLOAD_MB: u32 = 2000;
/// Unlike a video, a table is read into memory.
pub const MAX_TABLE_BYTES: u64 = 32_000_000;

/// Short reads run one for each core, within these bounds. One slow drive must not hold up the page.
pub const MIN_READS: usize = 4;
pub const MAX_READS: usize = 16;
/// Searches, comparisons and other work on the whole store. Each uses all cores.
pub const MAX_JOBS: usize = 2;
/// Uploads that are on disk at once.
pub const MAX_UPLOADS: usize = 4;
/// A check of redundant files runs a decoder on each core, perhaps for hours.
pub const MAX_CHECKS: usize = 1;
/// Requests that wait in one lane. Fewer than the connections, so that one lane cannot take them all.
pub const MAX_WAITING: usize = 128;
/// Marks that wait for another writer. Clients may leave theirs behind, so the connections do not bound them.
pub const MAX_WAITING_MARKS: usize = 4096;
/// Marks that are known again when a client repeats them. It does so within moments, or after a reload.
pub const REMEMBERED_MARKS: usize = 1024;

/// Videos that are hashed or unpacked at once, to be played.
pub const MAX_OPENINGS: usize = 2;
/// Videos that stay open, and for how long after their last request. One from a packed archive takes room in TMPDIR.
pub const MAX_OPEN_VIDEOS: usize = 8;
pub const OPEN_VIDEO_TIMEOUT: Duration = Duration::from_secs(60);
/// Reads from those at once, and the size of each.
pub const MAX_FILE_READS: usize = 8;
pub const CHUNK_BYTES: u64 = 256 << 10;
/// Runs of ffmpeg for players: one for each of a pair.
pub const MAX_PIECES: usize = 2;
/// And for posters, which thus keep no player waiting.
pub const MAX_POSTERS: usize = 3;
/// A piece is made in memory.
pub const DEFAULT_PIECE_SECONDS: f32 = 4.0;
pub const MAX_PIECE_SECONDS: f32 = 10.0;
/// A poster's longer side, in pixels: a tile on a dense screen, and at most.
pub const DEFAULT_POSTER_SIDE: usize = 480;
pub const MAX_POSTER_SIDE: usize = 1920;

/// Clusters, groups or pieces of footage in a page: about two screens, and at most.
pub const DEFAULT_GROUPS: usize = 24;
pub const MAX_GROUPS: usize = 200;
/// The members that are listed of each of those.
pub const DEFAULT_MEMBERS: usize = 8;
pub const MAX_MEMBERS: usize = 100;
/// The members of a cluster that is asked for alone.
pub const DEFAULT_OWN_MEMBERS: usize = 1000;
pub const MAX_OWN_MEMBERS: usize = 10_000;
/// Items in a page, and hits of a search.
pub const DEFAULT_ITEMS: usize = 100;
pub const MAX_ITEMS: usize = 1000;
/// Pairs to review that one cluster gives at a time.
pub const MAX_REVIEW_PAIRS: usize = 50;
/// Pages of clusters that one request looks through for such pairs.
pub const MAX_REVIEW_PAGES: usize = 16;
/// The dots of one set, or of one store, in a plot. More would only cover each other.
pub const MAX_DOTS: usize = 2000;
/// Each permutation repeats a test, and a comparison that has begun cannot be cancelled.
pub const MAX_PERMUTATIONS: usize = 10_000;
