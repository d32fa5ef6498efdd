//! Scanning the segments' lists, straight from the map.
//!
//! A segment's first block is a `u32`, the number of cells in each of the others. Each of those has a `u32` for the
//! first row of each of its cells and one for the end, and then the rows in sheaves. A row's label is its item, counted
//! from the segment's first.

use std::ops::Range;

use super::Reach;
use crate::index::{Column, MalformedBlock};
use crate::points::{SHEAF_ROWS, Sheaf, Sink, Sweep};

/// The lists of one segment. `block` gives a block by its number.
pub(crate) struct Lists<F> {
    items: Range<u32>,
    stride: u32,
    block: F,
}

impl<'a, E: From<MalformedBlock>, F: Fn(u32) -> Result<&'a [u8], E>> Lists<F> {
    pub(crate) fn new(items: Range<u32>, block: F) -> Result<Lists<F>, E> {
        let stride = block(0)?.try_into().map(u32::from_le_bytes).ok().filter(|&stride| stride > 0);
        Ok(Lists { items, stride: stride.ok_or(malformed(0))?, block })
    }

    /// Gives the sink the hits in the cells that the probes visit, labelled with their items. Each list is read at
    /// most once. Returns the number of pairs that were compared.
    pub(crate) fn search(
        segments: &[Lists<F>],
        reach: &Reach,
        probes: Sweep<'_>,
        margin: i32,
        sink: &mut impl Sink,
    ) -> Result<usize, E> {
        let mut pairs = 0;
        reach.atlas.visit(probes, margin, |cell, visitors| {
            for lists in segments {
                let number = 1 + cell / lists.stride;
                let (sheaves, rows) = lists.list_in((lists.block)(number)?, cell).ok_or(malformed(number))?;
                if !rows.is_empty() {
                    pairs += rows.len() * visitors.chosen.len();
                    let mut sink = Labelled { items: lists.items.clone(), has_strays: false, sink };
                    visitors.hits(sheaves, rows, &mut sink);
                    if sink.has_strays {
                        return Err(malformed(number).into());
                    }
                }
            }
            Ok::<(), E>(())
        })?;
        Ok(pairs)
    }

    fn list_in(&self, block: &'a [u8], cell: u32) -> Option<(&'a [Sheaf], Range<usize>)> {
        let (starts, sheaves) = block.split_at_checked((self.stride as usize + 1) * size_of::<u32>())?;
        let sheaves: &[Sheaf] = bytemuck::try_cast_slice(sheaves).ok()?;
        let bounds: &[[u8; 4]; 2] = starts.as_chunks().0[(cell % self.stride) as usize..].first_chunk()?;
        let [start, end] = bounds.map(|bound| u32::from_le_bytes(bound) as usize);
        (start <= end && end <= sheaves.len() * SHEAF_ROWS).then_some((sheaves, start..end))
    }
}

fn malformed(block: u32) -> MalformedBlock {
    MalformedBlock { column: Column::Lists, block }
}

/// Turns labels into items.
pub(super) struct Labelled<'a, S> {
    pub(super) items: Range<u32>,
    pub(super) has_strays: bool,
    pub(super) sink: &'a mut S,
}

impl<S: Sink> Sink for Labelled<'_, S> {
    #[inline(always)]
    fn floor(&self, probe: u32) -> i32 {
        self.sink.floor(probe)
    }

    #[inline(always)]
    fn hit(&mut self, probe: u32, label: u32, dot: i32) {
        if (label as usize) < self.items.len() {
            self.sink.hit(probe, self.items.start + label, dot);
        } else {
            self.has_strays = true;
        }
    }
}
