//! The search for whole items, by their signatures.

mod build;

use std::ops::Range;

pub(super) use self::build::write_wholes;
use super::{Column, MalformedBlock, Model, column::pages};
use crate::{
    points::Rows,
    signature::{
        PROJECTED_LEN, Projected, SEED_COUNT, SIGNATURE_BYTES, Scheme, SeedDistances, Signature, mark_near,
        passes_tip,
    },
};

/// The block of an item that has no signature.
pub(super) const NO_SIGNATURE: [u8; SIGNATURE_BYTES] = [u8::MAX; SIGNATURE_BYTES];

/// A query's signature. It serves every segment of one model.
pub(crate) struct WholeQuery<'a> {
    scheme: &'a Scheme,
    points: Rows<'a>,
    signature: Signature,
    projected: [Projected; SEED_COUNT],
    reach: f32,
    lambda_squared_steps: i32,
    /// For triangle inequality pruning: the query's distances to the seeds, and how far an item's may differ.
    tip: Option<(Box<SeedDistances>, [u8; SEED_COUNT])>,
}

impl<'a> WholeQuery<'a> {
    /// A search up to the scheme's radius. `None` if the query is blank, or the model has no seeds.
    pub(crate) fn new(model: &'a Model, points: Rows<'a>) -> Option<WholeQuery<'a>> {
        let scheme = model.scheme.as_ref()?;
        let (signature, projected) = scheme.sign(points)?;
        let (reach, lambda_squared_steps) = (scheme.radius(), scheme.lambda());
        Some(WholeQuery { scheme, points, signature, projected, reach, lambda_squared_steps, tip: None })
    }

    /// A search up to any distance. `None` if the query is blank, or the model has no sieve.
    pub(crate) fn sifting(model: &'a Model, points: Rows<'a>, reach: f32) -> Option<WholeQuery<'a>> {
        let (sieve, query) = (model.sieve.as_ref()?, WholeQuery::new(model, points)?);
        let distances = Box::new(sieve.seed_distances(query.scheme, &query.signature, points));
        let tip = Some((distances, sieve.leeways(query.scheme, (&query.signature, points), reach)));
        Some(WholeQuery { reach, lambda_squared_steps: sieve.lambda(reach), tip, ..query })
    }

    /// The items that are alike as a whole in the segment that covers `items`, in order, each with its
    /// ranked distance.
    ///
    /// `points` gives an item's points, or `None` to leave it out. It is asked only about the few items
    /// that pruning does not rule out.
    pub(crate) fn search<'b, 'p, E: From<MalformedBlock>>(
        &self,
        items: Range<u32>,
        mut block: impl FnMut(Column, u32) -> Result<&'b [u8], E>,
        mut points: impl FnMut(u32) -> Result<Option<Rows<'p>>, E>,
    ) -> Result<Vec<(u32, f32)>, E> {
        let mut found = Vec::new();
        for item in self.prune(items.clone(), &mut block)? {
            let malformed = MalformedBlock { column: Column::Signatures, block: item - items.start };
            let bytes = block(malformed.column, malformed.block)?;
            if bytes == NO_SIGNATURE {
                continue;
            }
            let signature = Signature::from_bytes(bytes).ok_or(malformed)?;
            if let Some((own, leeways)) = &self.tip {
                let malformed = MalformedBlock { column: Column::Distances, ..malformed };
                let distances = bytemuck::try_from_bytes(block(malformed.column, malformed.block)?);
                if !passes_tip((&self.signature, own), (&signature, distances.or(Err(malformed))?), leeways) {
                    continue;
                }
            }
            let Some(points) = points(item)? else { continue };
            let distance = self.scheme.distance((&self.signature, self.points), (&signature, points));
            let distance = distance.ok_or(malformed)?;
            if distance <= self.reach {
                found.push((item, distance));
            }
        }
        Ok(found)
    }

    /// The items whose point may be near the query's for any of the query's best seeds.
    fn prune<'b, E: From<MalformedBlock>>(
        &self,
        items: Range<u32>,
        block: &mut impl FnMut(Column, u32) -> Result<&'b [u8], E>,
    ) -> Result<Vec<u32>, E> {
        let mut kept = Vec::new();
        for (number, page) in pages(items).enumerate() {
            let mut passed = vec![false; page.len()];
            for seed in self.signature.best_seeds() {
                let (column, number) = (Column::Projections, (number * SEED_COUNT + seed) as u32);
                let bytes = block(column, number)?;
                if bytes.len() != page.len() * PROJECTED_LEN {
                    return Err(MalformedBlock { column, block: number }.into());
                }
                mark_near(
                    self.projected[seed],
                    self.lambda_squared_steps,
                    bytemuck::cast_slice(bytes),
                    &mut passed,
                );
            }
            kept.extend(page.zip(passed).filter_map(|(item, passed)| passed.then_some(item)));
        }
        Ok(kept)
    }
}
