//! Building a segment from its items' points.

use std::ops::Range;

use rayon::prelude::*;

use super::{
    Column, Model, build_tree,
    list::{ListBuf, codes, entries},
    wholes::write_wholes,
};
use crate::points::{Cells, Rows};

/// The codes gathered into lists in one pass over the points. A million video points take one pass.
const MAX_GATHERED_BYTES: usize = 64 << 20;

/// In place of a cell, for a point that is not indexed. There are fewer cells than this.
const NO_CELL: u16 = u16::MAX;

/// Indexes `items`, and gives `write` the blocks of each column in order. Those that come from
/// signatures alternate.
///
/// `points` gives an item's points, or `None` if it is gone. It is asked more than once about each, and
/// must answer the same. Besides a bounded buffer, a build holds two bytes for each point, or
/// each set's place.
pub(crate) fn build_segment<'a, E: Send>(
    model: &Model,
    items: Range<u32>,
    points: impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync,
    mut write: impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    write_wholes(model, items.clone(), &points, &mut write)?;
    if let Some(cells) = &model.cells {
        write_lists(cells, items.clone(), MAX_GATHERED_BYTES, &points, &mut write)?;
    }
    if let Some(pivots) = &model.pivots {
        let place = |item| points(item).map(|set| set.map(|set| (item, pivots.place(set)))).transpose();
        let places = items.into_par_iter().filter_map(place).collect::<Result<_, E>>()?;
        build_tree(places).iter().try_for_each(|block| write(Column::Places, block))?;
    }
    Ok(())
}

/// Finds every point's cell, then gathers as many lists at a time as `max_bytes` allows, and at least one.
pub(super) fn write_lists<'a, E: Send>(
    cells: &Cells,
    items: Range<u32>,
    max_bytes: usize,
    points: &(impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync),
    write: &mut impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let dimension = cells.dimension();
    let assign = |item| Ok(points(item)?.map(|points| homes(cells, points)).unwrap_or_default());
    let homes = items.clone().into_par_iter().map(assign).collect::<Result<Vec<_>, E>>()?;
    let mut sizes_bytes = vec![0; cells.count()];
    for &home in homes.iter().flatten().filter(|&&home| home != NO_CELL) {
        sizes_bytes[usize::from(home)] += dimension;
    }
    for pass in passes(&sizes_bytes, max_bytes) {
        let mut lists = vec![ListBuf::new(dimension); pass.len()];
        for (item, homes) in items.clone().zip(&homes) {
            let Some(points) = points(item)? else { continue };
            for (code, home) in codes(points, dimension).zip(homes.iter().copied().map(usize::from)) {
                if pass.contains(&home) {
                    lists[home - pass.start].push(item, code);
                }
            }
        }
        lists.into_iter().try_for_each(|list| write(Column::Lists, &list.to_bytes()))?;
    }
    Ok(())
}

/// The cell of each of an item's points.
fn homes(cells: &Cells, points: Rows<'_>) -> Vec<u16> {
    let entries: Vec<_> = entries(points, cells.dimension()).collect();
    let mut assigned = cells.assign(&entries.iter().copied().flatten().collect::<Vec<_>>()).into_iter();
    entries.iter().map(|entry| entry.and_then(|_| assigned.next()).unwrap_or(NO_CELL)).collect()
}

/// Consecutive cells whose sizes add up to at most `max_bytes`, or a larger cell alone.
fn passes(sizes_bytes: &[usize], max_bytes: usize) -> Vec<Range<usize>> {
    let (mut passes, mut total_bytes) = (Vec::<Range<usize>>::new(), 0);
    for (cell, &size_bytes) in sizes_bytes.iter().enumerate() {
        total_bytes += size_bytes;
        match passes.last_mut() {
            Some(pass) if total_bytes <= max_bytes => pass.end += 1,
            _ => {
                passes.push(cell..cell + 1);
                total_bytes = size_bytes;
            }
        }
    }
    passes
}
