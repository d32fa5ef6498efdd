//! Writing a segment's signatures.

use std::ops::Range;

use rayon::prelude::*;

use super::NO_SIGNATURE;
use crate::{
    index::{Column, Model, column::pages},
    points::Rows,
    signature::{Projected, SEED_COUNT, Scheme, Sieve},
};

/// Writes the columns that come from signatures, if the model has seeds.
pub(in crate::index) fn write_wholes<'a, E: Send>(
    model: &Model,
    items: Range<u32>,
    points: &(impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync),
    write: &mut impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let Some(scheme) = &model.scheme else { return Ok(()) };
    pages(items).try_for_each(|page| write_page(scheme, model.sieve.as_ref(), page, points, write))
}

/// Writes the signatures, projections and any seed distances of one page of items.
fn write_page<'a, E: Send>(
    scheme: &Scheme,
    sieve: Option<&Sieve>,
    page: Range<u32>,
    points: &(impl Fn(u32) -> Result<Option<Rows<'a>>, E> + Sync),
    write: &mut impl FnMut(Column, &[u8]) -> Result<(), E>,
) -> Result<(), E> {
    let sign = |set| {
        let (signature, projected) = scheme.sign(set)?;
        let distances = sieve.map(|sieve| sieve.seed_distances(scheme, &signature, set).concat());
        Some((signature, projected, distances))
    };
    let sign = |item| Ok(points(item)?.and_then(sign));
    let signed = page.into_par_iter().map(sign).collect::<Result<Vec<_>, E>>()?;
    for item in &signed {
        match item {
            Some((signature, ..)) => write(Column::Signatures, &signature.to_bytes())?,
            None => write(Column::Signatures, &NO_SIGNATURE)?,
        }
        if sieve.is_some() {
            write(Column::Distances, item.as_ref().and_then(|(.., it)| it.as_deref()).unwrap_or(&[0]))?;
        }
    }
    for seed in 0..SEED_COUNT {
        let projected = signed.iter().map(|item| item.as_ref().map(|(_, projected, _)| projected[seed]));
        let block: Vec<Projected> = projected.map(Option::unwrap_or_default).collect();
        write(Column::Projections, bytemuck::cast_slice(&block))?;
    }
    Ok(())
}
