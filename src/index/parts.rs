//! The search for parts of items, in the inverted file.

use std::ops::Range;

use super::{Column, MalformedBlock, list::List};
use crate::points::{Cells, CodeList};

/// The cells that each probe visits. An edited copy's point has a cosine of only 0.6 to 0.8 with its
/// original, which therefore often lies in another cell than the nearest. On real clips, 16 of 200
/// cells hold 97% of the pairs with a cosine of 0.6 to 0.7, and 99% of those up to 0.8.
const PROBED_CELLS: usize = 16;

/// Probes sorted by the cells that they visit. It serves every segment of one model.
pub(crate) struct PartQuery {
    dimension: usize,
    probes: CodeList,
    /// For each cell, the numbers of its probes.
    visitors: Vec<Vec<u32>>,
}

impl PartQuery {
    /// `probes` are codes end to end.
    pub(crate) fn new(cells: &Cells, probes: &[i8]) -> PartQuery {
        PartQuery::probing::<PROBED_CELLS>(cells, probes)
    }

    pub(super) fn probing<const CELLS: usize>(cells: &Cells, probes: &[i8]) -> PartQuery {
        let (dimension, visitors) = (cells.dimension(), cells.visitors::<CELLS>(probes));
        PartQuery { dimension, probes: CodeList::new(dimension, probes.chunks_exact(dimension)), visitors }
    }

    /// Calls `hit(probe, item, dot)` for the positive dot products of at least `min_dot` in the segment
    /// that covers `items`. Each list is read at most once.
    pub(crate) fn search<'a, E: From<MalformedBlock>>(
        &self,
        items: Range<u32>,
        min_dot: i32,
        mut block: impl FnMut(Column, u32) -> Result<&'a [u8], E>,
        mut hit: impl FnMut(u32, u32, i32),
    ) -> Result<(), E> {
        for (cell, visitors) in (0..).zip(&self.visitors).filter(|(_, visitors)| !visitors.is_empty()) {
            let malformed = MalformedBlock { column: Column::Lists, block: cell };
            let list = List::from_bytes(block(Column::Lists, cell)?, self.dimension).ok_or(malformed)?;
            let mut has_strays = false;
            list.hits(&self.probes, visitors, min_dot, |probe, item, dot| {
                if items.contains(&item) {
                    hit(probe, item, dot);
                } else {
                    has_strays = true;
                }
            });
            if has_strays {
                return Err(malformed.into());
            }
        }
        Ok(())
    }
}
