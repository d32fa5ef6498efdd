//! Writing a segment's signatures.

use std::ops::Range;

use rayon::prelude::*;

use super::list::{self, Entry, Owner};
use super::{chosen, pages};
use crate::index::{Column, Model};
use crate::points::Rows;
use crate::signature::{BestSeeds, Key, Keys, SEED_COUNT, Scheme, Signature};

/// The items that are signed at a time. Their signatures' points take about 4 MB, and at most 110.
const SIGNED_ITEMS: usize = 256;

/// What the index holds of one item.
pub(crate) struct Signed<K: Keys> {
    pub(super) best: BestSeeds,
    /// Of its point for each of those.
    pub(super) keys: [Key<K>; size_of::<BestSeeds>()],
    /// Its block of [`Column::Signatures`], where there is that column.
    pub(super) points: Vec<u8>,
}

impl<K: Keys> Signed<K> {
    /// `None` if the set is blank.
    pub(super) fn new(scheme: &Scheme<K>, set: Rows<'_>, keeps_points: bool) -> Option<Signed<K>> {
        let signature = Signature::new(&scheme.seeds, set)?;
        let best = signature.best_seeds();
        let points = if keeps_points { chosen::to_bytes(&signature, set) } else { Vec::new() };
        Some(Signed { best, keys: best.map(|seed| scheme.key(set.row(signature.row(seed)))), points })
    }
}

/// Writes the columns that come from signatures, if the model has seeds.
pub(in crate::index) fn write_wholes<'a, E: Send>(
    model: &Model,
    items: Range<u32>,
    points: &(impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync),
    write: &mut impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    pages(items).try_for_each(|page| match (&model.scheme, &model.colours) {
        (Some(scheme), _) => write_page(scheme, false, page, points, write),
        (_, Some(scheme)) => write_page(scheme, true, page, points, write),
        _ => Ok(()),
    })
}

fn write_page<'a, K: Keys, E: Send>(
    scheme: &Scheme<K>,
    keeps_points: bool,
    page: Range<u32>,
    points: &(impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync),
    write: &mut impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let sign = |&item: &u32| Ok(points(item)?.and_then(|set| Signed::new(scheme, set, keeps_points)));
    let mut lists: Vec<Vec<_>> = (0..SEED_COUNT).map(|_| Vec::new()).collect();
    for items in Vec::from_iter(page).chunks(SIGNED_ITEMS) {
        for (item, signed) in items.iter().zip(items.par_iter().map(sign).collect::<Result<Vec<_>, E>>()?) {
            if keeps_points {
                write(Column::Signatures, signed.as_ref().map_or(&[], |signed| &signed.points))?;
            }
            let Some(Signed { best, keys, .. }) = signed else { continue };
            let owner = Owner { item: item.to_le_bytes(), best };
            for (seed, key) in best.into_iter().zip(keys) {
                lists[usize::from(seed)].push(Entry::<K> { district: scheme.district(&key.0), key, owner });
            }
        }
    }
    lists.into_iter().try_for_each(|list| write(Column::Keys, &list::to_bytes(list, scheme.district_count())))
}
