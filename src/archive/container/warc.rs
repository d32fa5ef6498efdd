//! The framing of WARC records, and finding it again after damage.

use std::io::BufRead;

use crate::archive::event::ArchiveRefusal::{self, Damaged, Limit};
use crate::archive::http::{Head, HeadError};
use crate::archive::limits::{MAX_HEAD_BYTES, MAX_HEAD_FIELDS};
use crate::archive::scan::{Scan, Scope};
use crate::archive::stream::Stream;
use crate::archive::watch::Flow;

const VERSIONS: [&[u8]; 4] = [b"WARC/1.0", b"WARC/1.1", b"WARC/0.17", b"WARC/0.18"];
const TRAILER: &[u8] = b"\r\n\r\n";

/// Enough to see a trailer and the next version.
pub(super) const BOUNDARY_BYTES: usize = 16;

/// How a record's block came to its end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ending {
    Sound,
    /// Not where its length said, but all bytes up to there are its own.
    Misplaced,
    /// Some of its bytes may be wrong.
    Corrupt,
}

impl Scan<'_> {
    pub(in crate::archive) fn warc(&mut self, stream: &mut Stream, start: u64, scope: &Scope) -> Flow {
        stream.go_to(start);
        while stream.pass(|byte| matches!(byte, b'\r' | b'\n' | 0)) {
            let (position, offset_bytes) = (stream.position(), stream.spot().offset_bytes);
            self.begin_member(position)?;
            let head = if starts_record(stream) {
                Head::read(stream, ends_in_version)
            } else {
                Err(HeadError::Malformed)
            };
            let (head, declared_bytes) = match head.and_then(with_length) {
                Ok(record) => record,
                Err(error) => {
                    stream.consume(usize::from(stream.position() == position));
                    let has_next = stream.find(b"WARC/", starts_record);
                    // Damage to a stream around this one is reported there.
                    if has_next || !stream.is_broken() {
                        self.damage(scope, position, refusal(error))?;
                    }
                    continue;
                }
            };
            let block = stream.position();
            let len_bytes = true_length(stream, declared_bytes);
            let finding = self.record(&head, &mut stream.part(len_bytes), offset_bytes, scope)?;
            let is_all_there = stream.go_to(block.saturating_add(len_bytes)) && len_bytes >= declared_bytes;
            let (is_at_boundary, is_last) =
                (is_boundary(stream), stream.peek(BOUNDARY_BYTES).len() < BOUNDARY_BYTES);
            let ending = match (is_all_there, is_at_boundary) {
                // A member's checksum comes right after its last record.
                _ if is_last && stream.is_broken() => Ending::Corrupt,
                (true, true) if len_bytes == declared_bytes => Ending::Sound,
                _ => Ending::Misplaced,
            };
            finding.map_or(Ok(()), |finding| self.settle(finding, ending))?;
            if !is_all_there && is_last && !stream.is_broken() {
                self.damage(scope, position, Damaged("a record is cut off"))?;
            } else if !is_at_boundary {
                stream.find(b"WARC/", starts_record);
            }
        }
        Ok(())
    }
}

fn with_length(head: Head) -> Result<(Head, u64), HeadError> {
    head.content_length().map(|len_bytes| (head, len_bytes)).ok_or(HeadError::Malformed)
}

fn refusal(error: HeadError) -> ArchiveRefusal {
    match error {
        HeadError::Malformed => Damaged("a record has no readable head"),
        HeadError::TooLarge => Limit(format!(
            "a record's head has over {} KiB or {MAX_HEAD_FIELDS} fields",
            MAX_HEAD_BYTES >> 10
        )),
    }
}

fn starts_record(stream: &mut Stream) -> bool {
    starts_with_version(stream.peek(BOUNDARY_BYTES))
}

fn starts_with_version(bytes: &[u8]) -> bool {
    VERSIONS.iter().any(|version| matches!(bytes.strip_prefix(*version), Some([b'\r' | b'\n', ..])))
}

/// True where a head was cut off, and the next record written right after it.
fn ends_in_version(line: &[u8]) -> bool {
    VERSIONS.iter().any(|version| line.trim_ascii_end().ends_with(version))
}

/// Whether a block may end here.
fn is_boundary(stream: &mut Stream) -> bool {
    let ahead = stream.peek(BOUNDARY_BYTES);
    let next = ahead.trim_ascii_start();
    ahead.starts_with(TRAILER) || next.is_empty() || starts_with_version(next)
}

/// The length of the block that starts here. If no record ends where it should, the block reaches to the
/// next record: a crawler that was killed and started again leaves a short one in the middle.
fn true_length(stream: &mut Stream, declared_bytes: u64) -> u64 {
    let Some(left_bytes) = stream.left_bytes() else { return declared_bytes };
    // A part has its own buffer, so looking ahead keeps this one's.
    let mut rest = stream.part(left_bytes);
    if rest.go_to(declared_bytes) && is_boundary(&mut rest) {
        return declared_bytes;
    }
    rest.go_to(0);
    rest.find(b"WARC/", starts_record);
    let end = rest.position();
    let before_trailer = end.saturating_sub(TRAILER.len() as u64);
    rest.go_to(before_trailer);
    if rest.peek(TRAILER.len()) == TRAILER { before_trailer } else { end }
}
