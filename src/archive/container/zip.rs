//! The framing of zip files.
//!
//! The zip crate reads the directory. A file that was cut off has none, and that of one inside a compressed stream
//! comes too late, so members can also be found by their own headers.

use std::collections::VecDeque;
use std::io::{BufRead, BufReader};

use zip::result::ZipError;
use zip::unstable::read::ZipIterable;

use super::bundle::{Entry, Step};
use crate::archive::event::ArchiveRefusal::{Damaged, Encrypted, Unsupported};
use crate::archive::stream::Stream;
use crate::archive::watch::Flow;
use crate::db::Coding;
use crate::source::Bytes;

pub(in crate::archive) const ZIP_MAGIC: &[u8] = b"PK\x03\x04";
const DIRECTORY_MAGIC: &[u8] = b"PK\x01\x02";
const DESCRIPTOR_MAGIC: &[u8] = b"PK\x07\x08";
const FIXED_HEADER_BYTES: usize = 30;
const IS_ENCRYPTED: u64 = 1;
const HAS_DESCRIPTOR: u64 = 1 << 3;
const ZIP64_FIELD: u64 = 1;

/// The directory is read an entry at a time, and each read starts with a seek.
const DIRECTORY_READ_BYTES: usize = 512;

/// A member as the directory has it.
pub(super) struct Listed {
    pub(super) position: u64,
    stored_bytes: u64,
    checksum: u32,
}

/// NumPy's .npz files are zip files.
pub(in crate::archive) fn is_array_file(head: &[u8]) -> bool {
    let name = number(head, 26, 2).and_then(|len| head.get(FIXED_HEADER_BYTES..)?.get(..len as usize));
    name.is_some_and(|name| name.ends_with(b".npy"))
}

/// The members in the order of their bytes, if the stream lies plain in the archive and has a sound directory.
pub(super) fn directory(stream: &Stream, archive: &Bytes) -> Flow<Option<Vec<Listed>>> {
    let Some(len_bytes) = stream.left_bytes() else { return Ok(None) };
    let start = stream.spot().offset_bytes;
    let file =
        BufReader::with_capacity(DIRECTORY_READ_BYTES, archive.slice(start..start + len_bytes).open()?);
    let listed = ZipIterable::try_new(file, Default::default()).and_then(|mut zip| {
        let listed = zip.files()?.map(|entry| {
            entry.map(|it| Listed {
                position: it.header_start(),
                stored_bytes: it.compressed_size(),
                checksum: it.crc32(),
            })
        });
        listed.collect::<Result<Vec<_>, _>>()
    });
    match listed {
        Ok(mut listed) => {
            listed.sort_by_key(|member| member.position);
            // A zip file that was cut off can end in the directory of one that it stores.
            let is_own = listed.first().is_some_and(|first| first.position == 0);
            let is_within = listed.last().is_some_and(|last| last.position < len_bytes);
            Ok((is_own && is_within).then_some(listed))
        }
        Err(ZipError::Io(error))
            if error.raw_os_error().is_some_and(|_| error.kind() != std::io::ErrorKind::InvalidInput) =>
        {
            Err(error.into())
        }
        Err(_) => Ok(None),
    }
}

pub(super) fn listed_step(stream: &mut Stream, directory: &mut VecDeque<Listed>) -> Step {
    let Some(listed) = directory.pop_front() else { return Step::End };
    // Members that share their bytes are how a small file unpacks to petabytes.
    if listed.position < stream.position() {
        return Step::Nothing;
    }
    stream.go_to(listed.position);
    let entry = header(stream);
    // A wrong length of a name would shift the member over the next ones.
    let end = stream.position().saturating_add(listed.stored_bytes);
    match entry.filter(|_| directory.front().is_none_or(|next| end <= next.position)) {
        Some(entry) => Step::Member(Entry {
            stored_bytes: Some(listed.stored_bytes),
            checksum: Some(listed.checksum),
            ..entry
        }),
        None => {
            stream.go_to(listed.position.saturating_add(1));
            Step::Refusal(Damaged("a member has no readable header"))
        }
    }
}

pub(super) fn step(stream: &mut Stream) -> Step {
    let start = stream.position();
    let starts_entry = |stream: &mut Stream| [ZIP_MAGIC, DIRECTORY_MAGIC].contains(&stream.peek(4));
    if !stream.find(b"PK", starts_entry) {
        // There is no directory, so the file was cut off. The next step finds nothing to pass.
        return if stream.position() > start {
            Step::Refusal(Damaged("the zip file is cut off"))
        } else {
            Step::End
        };
    }
    if stream.peek(4) == DIRECTORY_MAGIC {
        return Step::End;
    }
    let Some(mut entry) = header(stream) else {
        stream.consume(1);
        return Step::Refusal(Damaged("a member has no readable header"));
    };
    if entry.stored_bytes.is_none() && entry.coding == Ok(None) {
        entry.stored_bytes = length_to_descriptor(stream);
        if entry.stored_bytes.is_none() {
            entry.coding = Err(Unsupported("no length, in a zip file inside a compressed stream".into()));
        }
    }
    Step::Member(entry)
}

/// The length of a stored member that only states it afterwards, if the stream can look that far ahead.
fn length_to_descriptor(stream: &mut Stream) -> Option<u64> {
    let mut rest = stream.part(stream.left_bytes()?);
    let is_own =
        |rest: &mut Stream| number(rest.peek(12), 8, 4) == Some(rest.position() & u64::from(u32::MAX));
    // Without a descriptor it was cut off, and so is longer than what there is.
    let is_cut = !rest.find(DESCRIPTOR_MAGIC, is_own);
    Some(rest.position() + u64::from(is_cut))
}

/// Takes a member's own header off the stream.
fn header(stream: &mut Stream) -> Option<Entry> {
    let fixed = stream
        .peek(FIXED_HEADER_BYTES)
        .strip_prefix(ZIP_MAGIC)
        .is_some()
        .then(|| stream.peek(FIXED_HEADER_BYTES))?;
    let (flags, method, checksum) = (number(fixed, 6, 2)?, number(fixed, 8, 2)?, number(fixed, 14, 4)?);
    let (stored_bytes, name_bytes) = (number(fixed, 18, 4)?, number(fixed, 26, 2)? as usize);
    let len = FIXED_HEADER_BYTES + name_bytes + number(fixed, 28, 2)? as usize;
    let (name, extra) = stream.peek(len).get(FIXED_HEADER_BYTES..len)?.split_at(name_bytes);
    let stored_bytes =
        if stored_bytes == u64::from(u32::MAX) { wide_length(extra) } else { Some(stored_bytes) };
    let coding = match method {
        _ if flags & IS_ENCRYPTED != 0 => Err(Encrypted),
        0 => Ok(None),
        8 => Ok(Some(Coding::Deflate)),
        _ => Err(Unsupported(method_name(method))),
    };
    let is_stated = flags & HAS_DESCRIPTOR == 0;
    let (stored_bytes, checksum) = (stored_bytes.filter(|_| is_stated), is_stated.then_some(checksum as u32));
    let entry = Entry { name: name.into(), stored_bytes, coding, checksum };
    stream.consume(len);
    Some(entry)
}

/// The stored length from the zip64 field among a header's extra ones.
fn wide_length(mut extra: &[u8]) -> Option<u64> {
    while number(extra, 0, 2)? != ZIP64_FIELD {
        extra = extra.get(4 + number(extra, 2, 2)? as usize..)?;
    }
    number(extra, 12, 8)
}

fn method_name(method: u64) -> String {
    let names = [(9, "Deflate64"), (12, "bzip2"), (14, "LZMA"), (93, "zstd"), (95, "xz"), (98, "PPMd")];
    names.iter().find(|it| it.0 == method).map_or_else(|| format!("zip method {method}"), |it| it.1.into())
}

fn number(bytes: &[u8], offset: usize, len: usize) -> Option<u64> {
    Some(bytes.get(offset..offset + len)?.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
}
