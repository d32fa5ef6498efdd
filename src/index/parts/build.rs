//! Writing a segment's lists.

use std::ops::Range;

use rayon::prelude::*;

use super::entries::listed_codes;
use super::{Reach, buckets::Buckets};
use crate::index::Column;
use crate::points::{CODE_LEN, Code, CodeList, CutCode, Rows, Sheaf, vectorized};

/// A block holds about this many entries, 18 kB, so a look-up checks little that it does not need.
const BLOCK_ENTRIES: usize = 512;

/// Items are placed this many at a time, so that each region's centres meet many points at once.
const ITEMS_PER_STEP: usize = 128;

/// Writes the blocks that [`Lists`](super::Lists) reads. It holds about 50 bytes for each entry meanwhile.
pub(in crate::index) fn write_lists<'a, E: Send>(
    reach: &Reach,
    items: Range<u32>,
    points: &(impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync),
    write: &mut impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let atlas = &reach.atlas;
    let place = |first: u32| {
        let mut found: Vec<(u32, Code)> = Vec::new();
        for item in (first..items.end).take(ITEMS_PER_STEP) {
            let Some(points) = points(item)? else { continue };
            let coded = reach.coder().map(|coder| coder.codes(points.into()));
            let coded = coded.as_ref().and_then(|codes| Rows::from_codes(codes.as_flattened(), CODE_LEN));
            found.extend(listed_codes(coded.unwrap_or(points)).map(|code| (item - items.start, *code)));
        }
        let homes = atlas.homes(&CodeList::new(CODE_LEN, found.iter().map(|(_, code)| &code[..])));
        let mut placed = Vec::with_capacity(found.len());
        vectorized(
            #[inline(always)]
            || {
                for (home, (label, code)) in homes.iter().zip(&found) {
                    placed.push((home.cell, CutCode::new(code, *label)));
                }
            },
        );
        Ok(placed)
    };
    let firsts = Vec::from_iter(items.clone().step_by(ITEMS_PER_STEP));
    let steps = firsts.into_par_iter().map(place).collect::<Result<Vec<_>, E>>()?;

    let (mut buckets, mut all) = (Buckets::default(), Vec::new());
    all.reserve_exact(steps.iter().map(Vec::len).sum());
    for (cell, code) in steps.into_iter().flatten() {
        buckets.push(cell, all.len() as u32);
        all.push(code);
    }
    let cell_count = atlas.cell_count();
    let stride =
        (BLOCK_ENTRIES * cell_count as usize / all.len().max(1)).clamp(1, cell_count as usize) as u32;
    write(Column::Lists, &stride.to_le_bytes())?;

    let mut lists = buckets.drain(0..cell_count).peekable();
    for first in (0..cell_count).step_by(stride as usize) {
        let (mut block, mut sheaves, mut rows) = (vec![0; size_of::<u32>()], Vec::new(), 0);
        for cell in first..first + stride {
            for &entry in lists.next_if(|(listed, _)| *listed == cell).map_or(&[][..], |(_, list)| list) {
                Sheaf::put(&mut sheaves, rows, &all[entry as usize]);
                rows += 1;
            }
            block.extend((rows as u32).to_le_bytes());
        }
        block.extend_from_slice(bytemuck::cast_slice(&sheaves));
        write(Column::Lists, &block)?;
    }
    Ok(())
}
