//! Heads, which WARC records and HTTP responses write alike, and what a response says of its body.

use std::io::BufRead;
use std::mem::MaybeUninit;
use std::ops::Range;

use httparse::{ParserConfig, Status};

use super::coding::{GZIP_MAGIC, is_chunked};
use super::kind::{Format, Kind};
use super::limits::{MAX_HEAD_BYTES, MAX_HEAD_FIELDS};
use super::stream::Stream;
use crate::db::Coding;
use crate::source::HEAD_BYTES;

/// Takes the place of the first line, since httparse knows neither `WARC/1.1` nor `HTTP/2`.
const STAND_IN: &[u8] = b"HTTP/1.1 200 OK\r\n";

/// No server packs a body more often than this.
const MAX_CODINGS: usize = 3;

/// Why there is no head.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum HeadError {
    Malformed,
    TooLarge,
}

/// A first line and named fields.
pub(super) struct Head {
    first_line: String,
    text: Vec<u8>,
    fields: Vec<Field>,
}

impl Head {
    /// Takes a head off the stream, or nothing. A later line for which `is_foreign` holds spoils it.
    pub(super) fn read(stream: &mut Stream, is_foreign: fn(&[u8]) -> bool) -> Result<Head, HeadError> {
        let mut wanted = HEAD_BYTES;
        let (first_bytes, len) = loop {
            let bytes = stream.peek(wanted);
            match measure(bytes, is_foreign)? {
                Some(lengths) => break lengths,
                None if bytes.len() < wanted => return Err(HeadError::Malformed),
                None if wanted >= MAX_HEAD_BYTES => return Err(HeadError::TooLarge),
                None => wanted *= 2,
            }
        };
        let (first_line, rest) = stream.peek(len).split_at(first_bytes);
        let (first_line, text) = (String::from_utf8_lossy(first_line).into(), [STAND_IN, rest].concat());
        let fields = fields(&text)?;
        stream.consume(len);
        Ok(Head { first_line, text, fields })
    }

    fn all<'h>(&'h self, name: &'h str) -> impl Iterator<Item = &'h [u8]> {
        let named =
            self.fields.iter().filter(|it| self.text[it.0.clone()].eq_ignore_ascii_case(name.as_bytes()));
        named.map(|it| self.text[it.1.clone()].trim_ascii())
    }

    pub(super) fn bytes<'h>(&'h self, name: &'h str) -> Option<&'h [u8]> {
        self.all(name).next()
    }

    pub(super) fn text<'h>(&'h self, name: &'h str) -> Option<&'h str> {
        str::from_utf8(self.bytes(name)?).ok()
    }

    pub(super) fn content_length(&self) -> Option<u64> {
        self.text("content-length")?.parse().ok()
    }

    pub(super) fn status(&self) -> Option<u16> {
        self.first_line.split_whitespace().nth(1)?.parse().ok()
    }

    /// The bytes that a 206 response has, and the size of the whole if the server knew it.
    pub(super) fn content_range(&self) -> Option<(Range<u64>, Option<u64>)> {
        let text = self.text("content-range")?.trim_start_matches(|it: char| !it.is_ascii_digit());
        let (range, total) = text.split_once('/')?;
        let (first, last) = range.split_once('-')?;
        let range = first.parse().ok()?..last.parse::<u64>().ok()?.checked_add(1)?;
        (!range.is_empty()).then(|| (range, total.parse().ok()))
    }

    /// What the server says tells this version of a URL from others. A weak tag does not.
    pub(super) fn validator(&self) -> [Option<&[u8]>; 2] {
        [self.bytes("etag").filter(|tag| !tag.starts_with(b"W/")), self.bytes("last-modified")]
    }

    /// The declared media type, in lower case. It is a hint at most.
    pub(super) fn media_type(&self) -> String {
        self.text("content-type").unwrap_or("").to_ascii_lowercase()
    }

    /// The declared codings, the one to be undone first at the end.
    pub(super) fn codings(&self) -> Vec<String> {
        let lists = self.all("content-encoding").chain(self.all("transfer-encoding"));
        let names = lists.flat_map(|list| list.split(|&byte| byte == b','));
        let names = names.map(|name| String::from_utf8_lossy(name.trim_ascii()).to_ascii_lowercase());
        names.filter(|name| !matches!(&name[..], "" | "identity" | "none")).take(MAX_CODINGS).collect()
    }
}

/// The lengths of the first line and of the head, if `bytes` reach its end.
fn measure(bytes: &[u8], is_foreign: fn(&[u8]) -> bool) -> Result<Option<(usize, usize)>, HeadError> {
    let (mut first_bytes, mut start) = (0, 0);
    for end in memchr::memchr_iter(b'\n', bytes).map(|newline| newline + 1) {
        match &bytes[start..end] {
            _ if start == 0 => first_bytes = end,
            b"\n" | b"\r\n" => return Ok(Some((first_bytes, end))),
            line if is_foreign(line) => return Err(HeadError::Malformed),
            _ => {}
        }
        start = end;
    }
    Ok(None)
}

/// Where a field's name and value are.
type Field = (Range<usize>, Range<usize>);

fn fields(text: &[u8]) -> Result<Vec<Field>, HeadError> {
    let mut room = [MaybeUninit::uninit(); MAX_HEAD_FIELDS];
    let mut response = httparse::Response::new(&mut []);
    let parsed = ParserConfig::default()
        .allow_spaces_after_header_name_in_responses(true)
        .allow_obsolete_multiline_headers_in_responses(true)
        .ignore_invalid_headers_in_responses(true)
        .parse_response_with_uninit_headers(&mut response, text, &mut room);
    match parsed {
        Ok(Status::Complete(_)) => {}
        Err(httparse::Error::TooManyHeaders) => return Err(HeadError::TooLarge),
        _ => return Err(HeadError::Malformed),
    }
    let place = |part: &[u8]| match part.as_ptr().addr().checked_sub(text.as_ptr().addr()) {
        Some(start) if !part.is_empty() => start..start + part.len(),
        _ => 0..0,
    };
    Ok(response.headers.iter().map(|field| (place(field.name.as_bytes()), place(field.value))).collect())
}

/// The coding that a body really has, if it is declared as `name`. Crawlers that record through a browser get
/// bodies decoded, and keep the head as it was.
pub(super) fn true_coding(name: &str, head: &[u8]) -> Option<Coding> {
    let is_decoded = || Kind::of(head).is_some() || Format::of(head).is_some();
    let is_zlib = matches!(*head, [method, flags, ..] if method & 0x0f == 8 && u16::from_be_bytes([method, flags]) % 31 == 0);
    match name {
        "chunked" if is_chunked(head) => Some(Coding::Chunked),
        "gzip" | "x-gzip" if head.starts_with(GZIP_MAGIC) => Some(Coding::Gzip),
        "deflate" if !is_decoded() => Some(if is_zlib { Coding::Zlib } else { Coding::Deflate }),
        "br" if !is_decoded() => Some(Coding::Brotli),
        _ => None,
    }
}
