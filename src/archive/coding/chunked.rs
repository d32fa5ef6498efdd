//! HTTP's chunked transfer coding.

use std::io::{self, BufRead, Read};

use httparse::Status;

use super::Decoder;
use crate::archive::stream::Stream;

/// The line with a chunk's size, which may carry a signature.
const MAX_LINE_BYTES: usize = 512;
const LINE_END: &[u8] = b"\r\n";

#[derive(Default)]
pub(super) struct Chunks {
    left_bytes: u64,
    has_begun: bool,
}

/// Whether a body that claims to be in chunks is. Many crawlers undo the coding and keep the claim.
pub(in crate::archive) fn is_chunked(head: &[u8]) -> bool {
    size_line(head).is_some()
}

/// The length of the line, and the size that it gives.
fn size_line(bytes: &[u8]) -> Option<(usize, u64)> {
    match httparse::parse_chunk_size(bytes) {
        Ok(Status::Complete(line)) if bytes.first()?.is_ascii_hexdigit() => Some(line),
        _ => None,
    }
}

impl Decoder for Chunks {
    fn read(&mut self, input: &mut Stream, output: &mut [u8]) -> io::Result<usize> {
        if self.left_bytes == 0 {
            let ahead = input.peek(MAX_LINE_BYTES);
            let lead = if self.has_begun { LINE_END } else { b"" };
            let line = ahead.strip_prefix(lead).and_then(size_line);
            let (line_bytes, size_bytes) = line.ok_or(io::ErrorKind::InvalidData)?;
            if size_bytes == 0 {
                return Ok(0);
            }
            input.consume(lead.len() + line_bytes);
            (self.left_bytes, self.has_begun) = (size_bytes, true);
        }
        match input.take(self.left_bytes).read(output)? {
            0 => Err(io::ErrorKind::UnexpectedEof.into()),
            len => {
                self.left_bytes -= len as u64;
                Ok(len)
            }
        }
    }
}
