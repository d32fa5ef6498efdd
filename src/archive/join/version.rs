//! What an archive has of each URL, with its versions kept apart.

use std::collections::BTreeMap;
use std::ops::{Bound, Range};
use std::slice;

use url::Url;

use super::shelf::Part;
use crate::archive::kind::Kind;
use crate::archive::opener::Opener;
use crate::archive::watch::Flow;
use crate::db::Piece;
use crate::source::HEAD_BYTES;

/// So much of an overlap is compared, since not every server says when a file has changed.
const COMPARED_BYTES: u64 = 16 << 10;

/// A range is tried against this many of its URL's latest versions.
const OPEN_VERSIONS: usize = 8;

/// What looking at one piece counts as against the archive's allowance.
const PIECE_WORK_BYTES: u64 = 256;

/// The bytes of one URL at one time, or some of them.
pub(super) struct Version {
    /// That of its first part on the shelf, which no other version has.
    pub(super) order: usize,
    pub(super) first: Part,
    pub(super) kind: Option<Kind>,
    /// Whether more parts may belong to it.
    pub(super) is_from_ranges: bool,
    /// By their starts. They do not overlap.
    pieces: BTreeMap<u64, Piece>,
    held_bytes: u64,
    is_corrupt: bool,
}

impl Version {
    fn new(order: usize, part: &Part) -> Version {
        let is_from_ranges =
            part.kind.is_none() || part.is_cut && part.total_bytes > Some(part.piece.len_bytes);
        let first = part.clone();
        Version {
            order,
            first,
            kind: None,
            is_from_ranges,
            pieces: BTreeMap::new(),
            held_bytes: 0,
            is_corrupt: false,
        }
    }

    pub(super) fn is_whole(&self) -> bool {
        let is_cut = self.first.is_cut && !self.is_from_ranges;
        Some(self.held_bytes) == self.first.total_bytes && !self.is_corrupt && !is_cut
    }

    /// A range or all of it, up to the first gap, and whether that is all that was asked for.
    pub(super) fn slice(&self, range: Option<&Range<u64>>) -> (Vec<Piece>, bool) {
        let wanted = range.cloned().unwrap_or(0..u64::MAX);
        let (mut pieces, mut end) = (Vec::new(), wanted.start);
        for (start, piece) in self.within(wanted.clone()) {
            if start > end {
                break;
            }
            end += piece.len_bytes;
            append(&mut pieces, [piece]);
        }
        (pieces, self.is_whole() || end == wanted.end && !self.is_corrupt)
    }

    /// What it has of a range, each piece with its start.
    fn within(&self, range: Range<u64>) -> impl Iterator<Item = (u64, Piece)> {
        let first = self.pieces.range(..=range.start).next_back().map_or(0, |(&start, _)| start);
        let pieces = self.pieces.range(first..).take_while(move |(start, _)| **start < range.end);
        pieces.filter_map(move |(&start, piece)| {
            let (from, to) = (start.max(range.start), (start + piece.len_bytes).min(range.end));
            (from < to).then(|| (from, Piece { spot: piece.spot.after(from - start), len_bytes: to - from }))
        })
    }

    /// Whether a part is more of this version.
    fn takes(&self, part: &Part, opener: &mut Opener) -> Flow<bool> {
        let agree = |ours: Option<u64>, theirs: Option<u64>| ours.zip(theirs).is_none_or(|(a, b)| a == b);
        let is_new_crawl = part.start_bytes == 0 && (self.is_whole() || self.kind.and(part.kind).is_some());
        if !self.is_from_ranges
            || is_new_crawl
            || !agree(self.first.total_bytes, part.total_bytes)
            || !(0..2).all(|index| agree(self.first.validator[index], part.validator[index]))
        {
            return Ok(false);
        }
        let Some((start, ours)) = self.within(span(part)).next() else { return Ok(true) };
        let theirs = Piece { spot: part.piece.spot.after(start - part.start_bytes), ..ours };
        Ok(opener.head(slice::from_ref(&ours), COMPARED_BYTES)? == opener.head(&[theirs], COMPARED_BYTES)?)
    }

    /// Takes the bytes of a part that are new.
    fn add(&mut self, part: &Part, opener: &Opener) {
        let (span, held_before) = (span(part), self.held_bytes);
        let mut held: Vec<_> =
            self.within(span.clone()).map(|(start, it)| start..start + it.len_bytes).collect();
        opener.watch.spend(held.len() as u64 * PIECE_WORK_BYTES);
        held.push(span.end..span.end);
        let mut start = span.start;
        for next in held {
            if start < next.start {
                let piece =
                    Piece { spot: part.piece.spot.after(start - span.start), len_bytes: next.start - start };
                self.held_bytes += piece.len_bytes;
                self.pieces.insert(start, piece);
            }
            start = next.end;
        }
        self.is_corrupt |= part.is_corrupt && self.held_bytes > held_before;
        self.kind = self.kind.or(part.kind);
        let first = &mut self.first;
        first.total_bytes = first.total_bytes.or(part.total_bytes);
        first.validator = [0, 1].map(|index| first.validator[index].or(part.validator[index]));
    }
}

fn span(part: &Part) -> Range<u64> {
    let end = part.start_bytes.saturating_add(part.piece.len_bytes);
    part.start_bytes
        ..end.min(part.total_bytes.filter(|_| part.kind.is_none()).unwrap_or(end)).max(part.start_bytes)
}

/// Adds pieces to a list, as one wherever they follow each other in the archive.
pub(super) fn append(pieces: &mut Vec<Piece>, more: impl IntoIterator<Item = Piece>) {
    for piece in more {
        match pieces.last_mut() {
            Some(last) if last.spot.after(last.len_bytes) == piece.spot => last.len_bytes += piece.len_bytes,
            _ => pieces.push(piece),
        }
    }
}

/// The versions of each URL, in the order of the file.
pub(super) struct Versions(BTreeMap<String, Vec<Version>>);

impl Versions {
    pub(super) fn of(parts: Vec<(usize, Part)>, opener: &mut Opener) -> Flow<Versions> {
        let mut urls = BTreeMap::<String, Vec<Version>>::new();
        for (order, part) in parts {
            let url = String::from_utf8_lossy(&part.crawl.url);
            let versions =
                urls.entry(Url::parse(&url).map_or_else(|_| url.to_string(), address)).or_default();
            let (new, mut taker) = (Version::new(order, &part), None);
            for (index, version) in versions.iter().enumerate().rev().take(OPEN_VERSIONS) {
                if new.is_from_ranges && version.takes(&part, opener)? {
                    taker = Some(index);
                    break;
                }
            }
            let index = taker.unwrap_or_else(|| {
                versions.push(new);
                versions.len() - 1
            });
            versions[index].add(&part, opener);
        }
        let mut unknown: Vec<_> =
            urls.values_mut().flatten().filter(|version| version.kind.is_none()).collect();
        unknown.sort_by_key(|version| version.order);
        for version in unknown {
            version.kind = Kind::of(&opener.head(&version.slice(None).0, HEAD_BYTES as u64)?);
        }
        Ok(Versions(urls))
    }

    pub(super) fn all(&self) -> impl Iterator<Item = &Version> {
        self.0.values().flatten()
    }

    pub(super) fn at(&self, url: &str) -> &[Version] {
        self.0.get(url).map_or(&[], Vec::as_slice)
    }

    pub(super) fn urls_starting<'v>(&'v self, start: &'v str) -> impl Iterator<Item = &'v str> {
        let later = self.0.range::<str, _>((Bound::Included(start), Bound::Unbounded));
        later.map(|(url, _)| url.as_str()).take_while(move |url| url.starts_with(start))
    }

    /// The archived URL that a playlist means. Players add tokens to those that have no query.
    pub(super) fn find(&self, url: Url) -> Option<String> {
        let (has_query, url) = (url.query().is_some(), address(url));
        if self.0.contains_key(&url) {
            return Some(url);
        }
        let with_query = url + "?";
        let mut others = self.urls_starting(&with_query).filter(|_| !has_query);
        others.next().filter(|_| others.next().is_none()).map(String::from)
    }
}

/// A URL as a server is asked for it.
pub(super) fn address(mut url: Url) -> String {
    url.set_fragment(None);
    url.into()
}
