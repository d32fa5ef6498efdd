//! The search in a store of quadrant histograms, where the ranked distance is the verdict.

use std::ops::Range;

use super::build::Signed;
use super::chosen;
use super::sieve::{Candidate, Sieve, likeliest_first};
use crate::index::{Column, MalformedBlock, Model, Stages};
use crate::points::{Row, Rows};
use crate::signature::Palette;

/// A candidate's points are asked for this many before its turn, and their offsets twice as many.
const LOOK_AHEAD: usize = 3;

/// The signature of a set that no segment covers.
pub(crate) type SignedColours = Signed<Palette>;

/// A query's signature. It serves every segment of one model.
pub(crate) struct ColourQuery<'a>(Sieve<'a, Palette>);

impl<'a> ColourQuery<'a> {
    /// A search that is to find the share `recall` of the items within `reach`; at 1, all.
    /// `None` if the query is blank, or the model is not of histograms.
    pub(crate) fn new(
        model: &'a Model,
        points: Rows<'a>,
        reach: f32,
        recall: f32,
        stages: Stages,
    ) -> Option<ColourQuery<'a>> {
        Sieve::new(model.colours.as_ref()?, points, reach, recall, stages).map(ColourQuery)
    }

    /// The wanted items within reach and their ranked distances, the likeliest first, until `most` are found.
    /// `segments` are in order, each with its items and its blocks.
    pub(crate) fn search<'b, E: From<MalformedBlock>>(
        &self,
        segments: &mut [(Range<u32>, impl FnMut(Column, u32) -> Result<&'b [u8], E>)],
        most: usize,
        is_wanted: impl Fn(u32) -> Result<bool, E>,
    ) -> Result<Vec<(u32, f32)>, E> {
        let (sieve, mut candidates) = (&self.0, Vec::new());
        for (items, block) in &mut *segments {
            sieve.sift(items.clone(), block, &mut candidates)?;
        }
        let (stage, mut examined) = (sieve.stages.begin("compare signatures", "items"), 0);
        let (mut found, mut point) = (Vec::new(), vec![0.0; sieve.points.dimension()]);
        let (candidates, mut blocks) = (likeliest_first(candidates), Vec::new());
        for (at, &candidate) in candidates.iter().enumerate() {
            for later in candidates.iter().take(at + 2 * LOOK_AHEAD + 1).skip(blocks.len()) {
                let (items, block) = &mut segments[segments.partition_point(|it| it.0.end <= later.item)];
                let (number, column) = (later.item - items.start, Column::Signatures);
                let block = block(column, number)?;
                chosen::prefetch_offsets(block);
                blocks.push((block, MalformedBlock { column, block: number }));
            }
            if let Some((&later, (block, _))) =
                candidates.get(at + LOOK_AHEAD).zip(blocks.get(at + LOOK_AHEAD))
            {
                // The fewer of its own seeds are near, the sooner it tends to be ruled out.
                let seeds = sieve.seeds(later);
                let likely = seeds.as_flattened().iter().take(2 * usize::from(later.near_count));
                likely.for_each(|&seed| chosen::prefetch_point(block, seed));
            }
            let (block, malformed) = blocks[at];
            let distance = self.measure(candidate, block, &mut point).ok_or(malformed)?;
            if distance.is_finite() && is_wanted(candidate.item)? {
                found.push((candidate.item, distance));
            }
            examined += 1;
            if found.len() >= most {
                break;
            }
        }
        stage.end(examined, found.len());
        Ok(found)
    }

    /// What [`ColourQuery::distance`] takes of a set, for any query of this model. `None` if the set is blank.
    pub(crate) fn sign(&self, set: Rows<'_>) -> Option<SignedColours> {
        Signed::new(self.0.scheme, set, true)
    }

    /// The ranked distance to a set that no segment covers, if it is within reach.
    pub(crate) fn distance(&self, signed: &SignedColours) -> Option<f32> {
        let distance =
            self.measure(self.0.sift_one(signed)?, &signed.points, &mut vec![0.0; self.0.points.dimension()]);
        distance.filter(|distance| distance.is_finite())
    }

    /// `None` if the block is malformed. `point` is room for one point.
    fn measure(&self, candidate: Candidate, block: &[u8], point: &mut [f32]) -> Option<f32> {
        self.0.distance(candidate, |seed, own| {
            chosen::read(block, seed, point)?;
            Some(self.0.scheme.seeds.metric.distance(own, Row::F32(point)))
        })
    }
}
