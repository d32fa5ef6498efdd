//! The framing of tar files. The tar crate reads the headers; its own loop can neither start in the middle
//! nor go on after damage.

use std::io::BufRead;

use tar::{EntryType, Header, PaxExtensions};

use super::bundle::{Entry, Step};
use crate::archive::event::ArchiveRefusal::{Damaged, Limit, Unsupported};
use crate::archive::limits::MAX_HEAD_BYTES;
use crate::archive::stream::Stream;

const BLOCK_BYTES: usize = 512;
const CHECKSUM: std::ops::Range<usize> = 148..156;

/// Whether bytes start with a header whose checksum is right. The oldest tar files have no other mark.
pub(in crate::archive) fn is_tar_header(bytes: &[u8]) -> bool {
    let Some(block) = bytes.get(..BLOCK_BYTES) else { return false };
    let counted =
        |(index, &byte): (usize, &u8)| u32::from(if CHECKSUM.contains(&index) { b' ' } else { byte });
    // Nearly everything else fails here, before the crate has worded an error.
    block[CHECKSUM].iter().all(|byte| b"01234567 \0".contains(byte))
        && Header::from_byte_slice(block)
            .cksum()
            .is_ok_and(|sum| sum == block.iter().enumerate().map(counted).sum::<u32>())
}

pub(super) fn step(stream: &mut Stream) -> Step {
    let (mut long_name, mut long_size, mut is_sparse) = (None, None, false);
    loop {
        // Zeros end an archive, but `cat` may have put another after it.
        stream.go_to(stream.position().next_multiple_of(BLOCK_BYTES as u64));
        while stream.peek(BLOCK_BYTES) == [0; BLOCK_BYTES] {
            stream.consume(BLOCK_BYTES);
        }
        let block = stream.peek(BLOCK_BYTES);
        if block.iter().all(|&byte| byte == 0) {
            return Step::End;
        }
        let header = is_tar_header(block).then(|| Header::from_byte_slice(block).clone());
        let Some((size_bytes, header)) = header.and_then(|header| Some((header.entry_size().ok()?, header)))
        else {
            stream.consume(BLOCK_BYTES);
            while !stream.peek(1).is_empty() && !is_tar_header(stream.peek(BLOCK_BYTES)) {
                stream.consume(BLOCK_BYTES);
            }
            return Step::Refusal(Damaged("a member has no readable header"));
        };
        stream.consume(BLOCK_BYTES);
        let (kind, start) = (header.entry_type(), stream.position());
        match kind {
            EntryType::GNULongName | EntryType::XHeader if size_bytes > MAX_HEAD_BYTES as u64 => {
                stream.go_to(start.saturating_add(size_bytes));
                return Step::Refusal(Limit(format!(
                    "a member's header has over {} KiB",
                    MAX_HEAD_BYTES >> 10
                )));
            }
            EntryType::GNULongName => {
                long_name = stream.peek(size_bytes as usize).split(|&byte| byte == 0).next().map(Vec::from);
            }
            EntryType::XHeader => {
                for field in PaxExtensions::new(stream.peek(size_bytes as usize)).flatten() {
                    match field.key_bytes() {
                        b"path" => long_name = Some(field.value_bytes().into()),
                        b"size" => long_size = field.value().ok().and_then(|size| size.parse().ok()),
                        key => is_sparse |= key.starts_with(b"GNU.sparse."),
                    }
                }
            }
            EntryType::Regular | EntryType::Continuous | EntryType::GNUSparse => {
                let name = long_name.unwrap_or_else(|| header.path_bytes().into());
                let mut is_extended =
                    kind.is_gnu_sparse() && header.as_gnu().is_some_and(|it| it.is_extended());
                while is_extended {
                    is_extended = is_followed_by_more(stream.peek(BLOCK_BYTES));
                    stream.consume(BLOCK_BYTES);
                }
                let is_sparse = is_sparse || kind.is_gnu_sparse();
                let coding =
                    if is_sparse { Err(Unsupported("tar's sparse format".into())) } else { Ok(None) };
                let stored_bytes = Some(long_size.unwrap_or(size_bytes));
                return Step::Member(Entry { name, stored_bytes, coding, checksum: None });
            }
            // These have no bytes, whatever their size says.
            EntryType::Directory | EntryType::Symlink | EntryType::Link => return Step::Nothing,
            _ => {}
        }
        stream.go_to(start.saturating_add(size_bytes));
    }
}

/// Of a block that lists the holes in a sparse member.
fn is_followed_by_more(block: &[u8]) -> bool {
    const FLAG: usize = 504;
    block.get(FLAG) == Some(&1)
}
