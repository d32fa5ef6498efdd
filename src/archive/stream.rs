//! One layer of an archive's bytes, with look-ahead.

use std::cell::Cell;
use std::io::{self, BufRead, Read, Seek, SeekFrom};

use memchr::memmem;

use super::watch::{Halt, Watch};
use crate::db::{Coding, Piece, Spot};
use crate::source::{BytesReader, HEAD_BYTES};

/// Reads start this small, since most members are left after their heads, and double from there.
const FIRST_READ_BYTES: usize = HEAD_BYTES;
const MAX_READ_BYTES: usize = 256 << 10;

enum Source<'a> {
    /// The file itself, where skipping and going back cost nothing.
    File(BytesReader),
    /// Part of another stream.
    Part(Box<dyn Read + 'a>),
    /// An error from it is damage.
    Decoder(Box<dyn Read + 'a>),
}

/// Bytes that know where they are. Reading never fails: the stream ends, and says whether that was too soon.
pub(super) struct Stream<'a> {
    pub(super) watch: &'a Watch<'a>,
    /// How far into the file this stream and those around it have read.
    reach: Option<&'a Cell<u64>>,
    source: Source<'a>,
    origin: Spot,
    len_bytes: Option<u64>,
    position: u64,
    /// `buffer[start..end]` are the bytes at `position`.
    buffer: Vec<u8>,
    start: usize,
    end: usize,
    read_bytes: usize,
    has_ended: bool,
    is_broken: bool,
}

impl<'a> Stream<'a> {
    pub(super) fn of_file(
        file: BytesReader,
        watch: &'a Watch<'a>,
        reach: Option<&'a Cell<u64>>,
    ) -> Stream<'a> {
        let len_bytes = Some(file.size_bytes());
        Stream { len_bytes, reach, ..Stream::new(watch, Source::File(file), Spot::default()) }
    }

    /// What `decoder` gives, which undoes `coding` from `spot` on.
    pub(super) fn of_decoder(
        decoder: impl Read + 'a,
        coding: Coding,
        mut spot: Spot,
        watch: &'a Watch<'a>,
    ) -> Stream<'a> {
        spot.layers.push((coding, 0));
        Stream::new(watch, Source::Decoder(Box::new(decoder)), spot)
    }

    fn new(watch: &'a Watch<'a>, source: Source<'a>, origin: Spot) -> Stream<'a> {
        Stream {
            watch,
            reach: None,
            source,
            origin,
            len_bytes: None,
            position: 0,
            buffer: Vec::new(),
            start: 0,
            end: 0,
            read_bytes: FIRST_READ_BYTES,
            has_ended: false,
            is_broken: false,
        }
    }

    /// The next `len_bytes` as a stream of their own. Where this one is afterwards is not defined, except
    /// that it is not past their end.
    pub(super) fn part(&mut self, len_bytes: u64) -> Stream<'_> {
        let (watch, origin, reach) = (self.watch, self.spot(), self.reach);
        let (source, buffer, len_bytes) = match &self.source {
            Source::File(file) => {
                let shared = self.ahead().len().min(len_bytes.min(2 * HEAD_BYTES as u64) as usize);
                let len_bytes = len_bytes.min(self.left_bytes().unwrap_or(0));
                (Source::File(file.clone()), self.ahead()[..shared].to_vec(), len_bytes)
            }
            _ => (Source::Part(Box::new(self.take(len_bytes))), Vec::new(), len_bytes),
        };
        let (end, len_bytes) = (buffer.len(), Some(len_bytes));
        Stream { len_bytes, reach, end, buffer, ..Stream::new(watch, source, origin) }
    }

    pub(super) fn position(&self) -> u64 {
        self.position
    }

    pub(super) fn spot(&self) -> Spot {
        self.origin.after(self.position)
    }

    /// Its length as it was declared, which decoded bytes lack.
    pub(super) fn len_bytes(&self) -> Option<u64> {
        self.len_bytes
    }

    /// What is left, if this is the file itself. Only then can it go back.
    pub(super) fn left_bytes(&self) -> Option<u64> {
        self.len_bytes.filter(|_| matches!(self.source, Source::File(_))).map(|len| len - self.position)
    }

    /// Whether decoding has met damage, or the end of its input. That may lie ahead of the position.
    pub(super) fn is_broken(&self) -> bool {
        self.is_broken
    }

    /// The next `len` bytes, or all that are left.
    pub(super) fn peek(&mut self, len: usize) -> &[u8] {
        while self.ahead().len() < len && self.fill() {}
        &self.ahead()[..self.ahead().len().min(len)]
    }

    /// Goes as near to `position` as the stream allows, and tells whether it got there.
    pub(super) fn go_to(&mut self, position: u64) -> bool {
        let is_buffered =
            position.checked_sub(self.position).is_some_and(|it| it <= self.ahead().len() as u64);
        if let Some(left) = self.left_bytes().filter(|_| !is_buffered) {
            self.position = position.min(self.position + left);
            (self.start, self.end, self.has_ended, self.read_bytes) = (0, 0, false, FIRST_READ_BYTES);
        }
        while self.position < position && !self.peek(1).is_empty() {
            self.consume((position - self.position).min(self.ahead().len() as u64) as usize);
        }
        self.position == position
    }

    /// Passes over all that is left, and tells where that is.
    pub(super) fn pass_rest(&mut self) -> Piece {
        let (spot, start) = (self.spot(), self.position);
        self.go_to(u64::MAX);
        Piece { spot, len_bytes: self.position - start }
    }

    /// Goes to the next `magic` at which `is_real` holds, or else to the end.
    pub(super) fn find(&mut self, magic: &[u8], is_real: impl Fn(&mut Self) -> bool) -> bool {
        let finder = memmem::Finder::new(magic);
        while self.peek(magic.len()).len() == magic.len() {
            let Some(offset) = finder.find(self.ahead()) else {
                self.consume(self.ahead().len() + 1 - magic.len());
                continue;
            };
            self.consume(offset);
            if is_real(self) {
                return true;
            }
            self.consume(1);
        }
        self.go_to(u64::MAX);
        false
    }

    /// Passes over the bytes for which `is_filler` holds, and tells whether any others follow.
    pub(super) fn pass(&mut self, is_filler: impl Fn(u8) -> bool) -> bool {
        while self.peek(1).first().is_some_and(|&byte| is_filler(byte)) {
            self.consume(self.ahead().iter().take_while(|&&byte| is_filler(byte)).count());
        }
        !self.ahead().is_empty()
    }

    fn ahead(&self) -> &[u8] {
        &self.buffer[self.start..self.end]
    }

    /// Reads once more, unless the stream has ended.
    fn fill(&mut self) -> bool {
        let filled = self.position + self.ahead().len() as u64;
        let room = self.len_bytes.map_or(u64::MAX, |len| len - filled).min(self.read_bytes as u64) as usize;
        if self.has_ended || room == 0 || self.watch.is_halted() {
            return false;
        }
        if self.end + room > self.buffer.len() {
            self.buffer.copy_within(self.start..self.end, 0);
            (self.start, self.end) = (0, self.end - self.start);
            self.buffer.resize(self.buffer.len().max(self.end + room), 0);
        }
        let space = &mut self.buffer[self.end..self.end + room];
        let len = match &mut self.source {
            Source::File(file) => {
                let offset = self.origin.offset_bytes + filled;
                let read = file.seek(SeekFrom::Start(offset)).and_then(|_| file.read(space));
                let len = read.map_err(|error| self.watch.halt(Halt::Io(error))).unwrap_or(0);
                self.watch.count_read(len);
                self.reach.inspect(|reach| reach.set(reach.get().max(offset + len as u64)));
                len
            }
            Source::Part(outer) => outer.read(space).unwrap_or(0),
            Source::Decoder(decoder) => {
                let len = decoder.read(space).inspect_err(|_| self.is_broken = true).unwrap_or(0);
                self.watch.spend(len as u64);
                len
            }
        };
        if len == room {
            self.read_bytes = (2 * self.read_bytes).min(MAX_READ_BYTES);
        }
        self.end += len;
        self.has_ended = len == 0;
        len > 0
    }
}

impl Read for Stream<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = self.fill_buf()?.read(buffer)?;
        self.consume(len);
        Ok(len)
    }
}

impl BufRead for Stream<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        self.peek(1);
        Ok(self.ahead())
    }

    fn consume(&mut self, len: usize) {
        let len = len.min(self.ahead().len());
        self.start += len;
        self.position += len as u64;
    }
}

impl Spot {
    /// The spot so many unpacked bytes later.
    pub(super) fn after(&self, bytes: u64) -> Spot {
        let mut spot = self.clone();
        let offset = spot.layers.last_mut().map_or(&mut spot.offset_bytes, |(_, offset)| offset);
        *offset = offset.saturating_add(bytes);
        spot
    }
}
