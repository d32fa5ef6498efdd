//! Whether a file stops before its container says that it should.
//!
//! ffmpeg takes the end of these formats for the end of the video without a word, unless the cut
//! happens to fall in a frame that it decodes. A length that was never filled in, as in a live
//! recording, says nothing.

use std::io::{self, BufReader, Read};

use super::bytes::Reader;
use super::kind::{FileKind, TIMED_PACKET_BYTES, TRANSPORT_PACKET_BYTES};

/// Some writers count a chunk's own header into its size.
const RIFF_SLACK_BYTES: u64 = 8;
/// A file has one of these chunks for each gigabyte.
const MAX_RIFF_CHUNKS: usize = 4096;
const FLV_TAG_HEADER_BYTES: u64 = 11;
/// Packs are mostly of 2 KB, and a packet holds at most 64 KB.
const PACK_SEARCH_BYTES: usize = 128 << 10;
const OGG_HEADER_BYTES: usize = 27;
const MAX_OGG_PAGE_BYTES: usize = OGG_HEADER_BYTES + 255 + 255 * 255;

pub(super) fn is_cut_off(file: &mut Reader, kind: FileKind) -> io::Result<bool> {
    let verdict = match kind {
        FileKind::Video("asf") => asf(file),
        FileKind::Video("avi") => avi(file),
        FileKind::Video("flv") => flv(file),
        FileKind::Video("gif") => gif(file),
        FileKind::Video("mpeg") => program_stream(file),
        FileKind::Video("mpegts") => transport_stream(file),
        FileKind::Video("mxf") => mxf(file),
        FileKind::Video("ogg") => ogg(file),
        _ => Ok(false),
    };
    verdict.or_else(|error| if error.kind() == io::ErrorKind::UnexpectedEof { Ok(true) } else { Err(error) })
}

/// A header and then the data, each with its size after a name of 16 bytes.
fn asf(file: &mut Reader) -> io::Result<bool> {
    let header_bytes = u64::from_le_bytes(file.array(16)?);
    let data_bytes = i64::from_le_bytes(file.array(header_bytes.saturating_add(16))?);
    Ok(header_bytes.saturating_add_signed(data_bytes) > file.size_bytes())
}

fn avi(file: &mut Reader) -> io::Result<bool> {
    let mut start = 0;
    for _ in 0..MAX_RIFF_CHUNKS {
        if file.piece(start, 4)? != b"RIFF" {
            break;
        }
        match u32::from_le_bytes(file.array(start + 4)?) {
            u32::MAX => break,
            size_bytes => start += 8 + u64::from(size_bytes).next_multiple_of(2),
        }
    }
    Ok(start > file.size_bytes() + RIFF_SLACK_BYTES)
}

/// Each tag has its size both before and after it.
fn flv(file: &mut Reader) -> io::Result<bool> {
    let end = file.size_bytes().saturating_sub(4);
    let tag_bytes = u64::from(u32::from_be_bytes(file.array(end)?));
    let Some(start) = end.checked_sub(tag_bytes) else { return Ok(true) };
    let data_bytes = u64::from(u32::from_be_bytes(file.array(start)?) & 0xff_ffff);
    // Some writers leave the header out of the second size.
    let bare_start = start.saturating_sub(FLV_TAG_HEADER_BYTES);
    let bare_bytes = u64::from(u32::from_be_bytes(file.array(bare_start)?) & 0xff_ffff);
    Ok(data_bytes + FLV_TAG_HEADER_BYTES != tag_bytes && (bare_bytes != tag_bytes || tag_bytes == 0))
}

/// Nothing gives the length, so this walks the blocks, and is cut off if it runs out inside one.
fn gif(file: &mut Reader) -> io::Result<bool> {
    const EXTENSION: u8 = 0x21;
    const IMAGE: u8 = 0x2c;
    let palette_bytes = |flags: u8| if flags & 0x80 == 0 { 0 } else { 6_i64 << (flags & 7) };
    let [.., flags, _, _] = file.array::<13>(0)?;
    let mut file = BufReader::new(file);
    file.seek_relative(palette_bytes(flags))?;
    let mut byte_after = |skip_bytes| {
        let mut byte = [0];
        file.seek_relative(skip_bytes)?;
        file.read_exact(&mut byte).map(|()| byte[0])
    };
    loop {
        let mut len = match byte_after(0) {
            Ok(EXTENSION) => byte_after(1)?,
            Ok(IMAGE) => {
                let flags = byte_after(8)?;
                byte_after(palette_bytes(flags) + 1)?
            }
            // Some writers leave out the byte that marks the end.
            _ => return Ok(false),
        };
        while len > 0 {
            len = byte_after(len.into())?;
        }
    }
}

/// The last pack has a header, which is longer in MPEG-2, and then packets that give their sizes.
fn program_stream(file: &mut Reader) -> io::Result<bool> {
    let (tail_start, tail) = tail(file, PACK_SEARCH_BYTES)?;
    let Some(pack) = tail.windows(4).rposition(|mark| mark == b"\0\0\x01\xba") else { return Ok(false) };
    let mut start = tail_start + pack as u64;
    let [_, _, _, _, version, .., stuffing] = file.array::<14>(start)?;
    start += if version >> 6 == 1 { 14 + u64::from(stuffing & 7) } else { 12 };
    while let [0, 0, 1, 0xbb..=0xff] = file.piece(start, 4)?[..] {
        start += 6 + u64::from(u16::from_be_bytes(file.array(start + 4)?));
    }
    Ok(start > file.size_bytes())
}

/// Packets are all of one size. Padding after the last does not begin as a packet does.
fn transport_stream(file: &mut Reader) -> io::Result<bool> {
    let head = file.piece(0, 4 * TRANSPORT_PACKET_BYTES)?;
    let is_plain = head.iter().step_by(TRANSPORT_PACKET_BYTES).all(|&byte| byte == b'G');
    let (packet_bytes, mark) = if is_plain { (TRANSPORT_PACKET_BYTES, 0) } else { (TIMED_PACKET_BYTES, 4) };
    let rest_bytes = file.size_bytes() % packet_bytes as u64;
    Ok(rest_bytes > 0 && file.array(file.size_bytes() - rest_bytes + mark)? == *b"G")
}

/// The header says where the footer is, after a length of its own that may take several bytes.
fn mxf(file: &mut Reader) -> io::Result<bool> {
    let [first] = file.array(16)?;
    let fields = 17 + u64::from(first.saturating_sub(0x80));
    Ok(u64::from_be_bytes(file.array(fields + 24)?) >= file.size_bytes())
}

/// A page's header ends with the number of its pieces, and their sizes follow.
fn ogg(file: &mut Reader) -> io::Result<bool> {
    let (_, tail) = tail(file, MAX_OGG_PAGE_BYTES)?;
    let Some(page) = tail.windows(4).rposition(|mark| mark == b"OggS") else { return Ok(false) };
    let is_whole = || {
        let (&count, rest) = tail.get(page + OGG_HEADER_BYTES - 1..)?.split_first()?;
        let (sizes, body) = rest.split_at_checked(count.into())?;
        Some(sizes.iter().map(|&size| usize::from(size)).sum::<usize>() <= body.len())
    };
    Ok(is_whole() != Some(true))
}

/// The last `len` bytes, and where they start.
fn tail(file: &mut Reader, len: usize) -> io::Result<(u64, Vec<u8>)> {
    let start = file.size_bytes().saturating_sub(len as u64);
    Ok((start, file.piece(start, len)?))
}
