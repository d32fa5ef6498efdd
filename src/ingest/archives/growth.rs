//! Tells an archive that a crawler has added to from one that has changed.

use std::collections::BTreeSet;
use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use crate::db::{ArchiveNote, Stamp};
use crate::ingest::input::has_stamp;
use crate::points::ContentHash;

/// A fingerprint is of this many stretches, spread from the first byte to the last. All bytes would cost as much as
/// reading the archive again. Any edit that changes a length shifts what is in the last stretch.
const STRETCHES: u64 = 16;
const STRETCH_BYTES: u64 = 256 << 10;

/// That of the first bytes of a file.
fn fingerprint(path: &Path, size_bytes: u64) -> io::Result<ContentHash> {
    let (mut file, mut sample) = (File::open(path)?, Vec::new());
    let stretch_bytes = STRETCH_BYTES.min(size_bytes.div_ceil(STRETCHES));
    for number in 0..STRETCHES {
        let start = u128::from(size_bytes - stretch_bytes) * u128::from(number) / u128::from(STRETCHES - 1);
        file.seek(SeekFrom::Start(start as u64))?;
        (&file).take(stretch_bytes).read_to_end(&mut sample)?;
    }
    Ok(ContentHash::of(&sample))
}

/// Whether a file still starts with the bytes that it had at this stamp.
pub(super) fn is_intact(path: &Path, stamp: Stamp, expected: ContentHash) -> bool {
    has_stamp(path, stamp) || fingerprint(path, stamp.size_bytes).is_ok_and(|now| now == expected)
}

/// The note to go on from: the stored one if it still holds, and else one for the start.
pub(super) fn opening(
    path: &Path,
    now: Stamp,
    stored: Option<ArchiveNote>,
    can_grow: bool,
) -> io::Result<ArchiveNote> {
    match stored {
        Some(note) if note.last_stamp.is_unchanged(&now) => Ok(ArchiveNote { is_complete: false, ..note }),
        Some(mut note)
            if can_grow
                && now.size_bytes > note.last_stamp.size_bytes
                && fingerprint(path, note.last_stamp.size_bytes)? == note.fingerprint =>
        {
            note.restamp(now);
            Ok(ArchiveNote { fingerprint: fingerprint(path, now.size_bytes)?, is_complete: false, ..note })
        }
        _ => Ok(ArchiveNote {
            first_size_bytes: now.size_bytes,
            times_ns: [now.modified_ns; 2],
            last_stamp: now,
            fingerprint: fingerprint(path, now.size_bytes)?,
            checkpoint: Vec::new(),
            passed_bytes: 0,
            provisional: BTreeSet::new(),
            is_complete: false,
            item_count: 0,
        }),
    }
}

/// How much will probably have to be read, for the progress.
pub(in crate::ingest) fn unread_bytes(note: &ArchiveNote, now: &Stamp) -> u64 {
    match note.last_stamp.is_unchanged(now) {
        true if note.is_complete => 0,
        false if now.size_bytes <= note.last_stamp.size_bytes => now.size_bytes,
        _ => now.size_bytes.saturating_sub(note.passed_bytes),
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_fingerprint_of_a_small_file_is_of_each_byte_and_of_none_after_them() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let of = |bytes: &[u8], size: usize| {
            fs::write(&file, bytes).unwrap();
            fingerprint(file.path(), size as u64).unwrap()
        };
        for size in [0, 1, 15, 17, 33, 100] {
            let plain = of(&vec![0; size], size);
            for changed in 0..=size {
                let bytes: Vec<u8> = (0..=size).map(|place| u8::from(place == changed)).collect();
                assert_eq!(of(&bytes, size) == plain, changed == size, "{changed} of {size}");
            }
        }
    }
}
