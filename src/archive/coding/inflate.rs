//! Deflate, bare or in a zlib or gzip wrapper. flate2's own readers drop what they decoded just before an error.

use std::io::{self, BufRead};

use flate2::{Decompress, FlushDecompress, Status};

use super::Decoder;
use crate::archive::stream::Stream;
use crate::db::Coding;

pub(in crate::archive) const GZIP_MAGIC: &[u8] = b"\x1f\x8b\x08";
const WINDOW_BITS: u8 = 15;

pub(super) struct Inflation {
    coding: Coding,
    state: Decompress,
    stops: fn(&mut Stream) -> bool,
    is_between_members: bool,
    has_failed: bool,
}

impl Inflation {
    pub(super) fn new(coding: Coding, stops: fn(&mut Stream) -> bool) -> Inflation {
        let state = match coding {
            Coding::Gzip => Decompress::new_gzip(WINDOW_BITS),
            _ => Decompress::new(coding == Coding::Zlib),
        };
        Inflation { coding, state, stops, is_between_members: false, has_failed: false }
    }
}

impl Decoder for Inflation {
    fn read(&mut self, input: &mut Stream, output: &mut [u8]) -> io::Result<usize> {
        while !self.has_failed {
            if self.is_between_members {
                let has_next = self.coding == Coding::Gzip && input.peek(GZIP_MAGIC.len()) == GZIP_MAGIC;
                if !has_next || (self.stops)(input) {
                    return Ok(0);
                }
                *self = Inflation::new(self.coding, self.stops);
            }
            let before = (self.state.total_in(), self.state.total_out());
            let status = self.state.decompress(input.fill_buf()?, output, FlushDecompress::None);
            let (taken, given) = (self.state.total_in() - before.0, self.state.total_out() - before.1);
            input.consume(taken as usize);
            match status {
                Ok(Status::StreamEnd) => self.is_between_members = true,
                Ok(_) => self.has_failed = taken + given == 0,
                Err(_) => self.has_failed = true,
            }
            if given > 0 {
                return Ok(given as usize);
            }
        }
        Err(io::ErrorKind::InvalidData.into())
    }
}

/// Up to `len` bytes of what the beginning of a gzip member decodes to, and whether it is sound so far.
pub(in crate::archive) fn gunzip_head(packed: &[u8], len: usize) -> (Vec<u8>, bool) {
    let (mut state, mut head) = (Decompress::new_gzip(WINDOW_BITS), vec![0; len]);
    let status = state.decompress(packed, &mut head, FlushDecompress::None);
    head.truncate(state.total_out() as usize);
    let is_sound = status.is_ok_and(|status| status == Status::StreamEnd || head.len() == len);
    (head, is_sound)
}
