//! Building a segment from its items' points.

use std::ops::Range;

use rayon::prelude::*;

use super::{Column, Model, cutoffs::build_measured_tree, parts::write_lists, wholes::write_wholes};
use crate::points::Rows;

/// Indexes `items`, and gives `write` the blocks of each column in order. Those that come from
/// signatures alternate.
///
/// `points` gives an item's points, or `None` if it is gone. It is asked more than once about each, and
/// must answer the same. A build holds each listed point, or each set's place.
pub(crate) fn build_segment<'a, E: Send>(
    model: &Model,
    items: Range<u32>,
    points: impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync,
    mut write: impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    write_wholes(model, items.clone(), &points, &mut write)?;
    if let Some(reach) = &model.reach {
        write_lists(reach, items.clone(), &points, &mut write)?;
    }
    if let Some(basis) = &model.basis {
        let place = |item| points(item).map(|set| set.map(|set| (item, basis.place(set)))).transpose();
        let places = items.into_par_iter().filter_map(place).collect::<Result<_, E>>()?;
        build_measured_tree(places).iter().try_for_each(|block| write(Column::Places, block))?;
    }
    Ok(())
}
