//! An inverted list: codes ready for scanning, each with the item that it came from.
//!
//! As a block it is a `u32` count, a `u32` item for each code (all little-endian), and the packed codes.

use crate::points::{CodeList, Packed, PackedBuf, Rows, dot, dot_of_cosine, is_blank};

/// A point this close to the last indexed one is left out, which makes a still shot a single entry.
/// It changes a hit's cosine by a few hundredths.
const RUN_DOT: i32 = dot_of_cosine(0.97);

/// Each point of an item in order, or `None` where it is blank or continues a run. Points that are not
/// codes of `dimension` give nothing.
pub(super) fn entries(points: Rows<'_>, dimension: usize) -> impl Iterator<Item = Option<&[i8]>> {
    let mut last: Option<&[i8]> = None;
    codes(points, dimension).map(move |code| {
        if is_blank(code) || last.is_some_and(|last| dot(last, code) > RUN_DOT) {
            return None;
        }
        last = Some(code);
        last
    })
}

/// Each point of an item, if they are codes of `dimension`.
pub(super) fn codes(points: Rows<'_>, dimension: usize) -> impl Iterator<Item = &[i8]> {
    points
        .codes()
        .filter(|_| points.dimension() == dimension)
        .unwrap_or_default()
        .chunks_exact(points.dimension())
}

/// A list in memory or in a mapped file.
pub(super) struct List<'a> {
    items: &'a [[u8; 4]],
    codes: Packed<'a>,
}

impl<'a> List<'a> {
    /// `None` if the block's size does not fit its count.
    pub(super) fn from_bytes(block: &'a [u8], dimension: usize) -> Option<List<'a>> {
        let (count, rest) = block.split_first_chunk()?;
        let count = u32::from_le_bytes(*count) as usize;
        let (items, codes) = rest.split_at_checked(count.checked_mul(size_of::<u32>())?)?;
        Some(List { items: items.as_chunks().0, codes: Packed::from_bytes(codes, dimension, count)? })
    }

    /// Calls `hit(probe, item, dot)` for the `chosen` probes' positive products of at least `min_dot`.
    pub(super) fn hits(
        &self,
        probes: &CodeList,
        chosen: &[u32],
        min_dot: i32,
        mut hit: impl FnMut(u32, u32, i32),
    ) {
        let hit = |probe, row: usize, dot| hit(probe, u32::from_le_bytes(self.items[row]), dot);
        self.codes.hits(probes, chosen, min_dot, hit);
    }
}

/// The owned form of [`List`].
#[derive(Clone)]
pub(super) struct ListBuf {
    items: Vec<[u8; 4]>,
    codes: PackedBuf,
}

impl ListBuf {
    pub(super) fn new(dimension: usize) -> ListBuf {
        ListBuf { items: Vec::new(), codes: PackedBuf::new(dimension, []) }
    }

    pub(super) fn push(&mut self, item: u32, code: &[i8]) {
        self.items.push(item.to_le_bytes());
        self.codes.push(code);
    }

    pub(super) fn view(&self) -> List<'_> {
        List { items: &self.items, codes: self.codes.view() }
    }

    pub(super) fn to_bytes(&self) -> Vec<u8> {
        let count = (self.items.len() as u32).to_le_bytes();
        [&count, self.items.as_flattened(), self.codes.view().as_bytes()].concat()
    }
}
