//! The search for whole items, by their signatures.
//!
//! Two signatures within reach of each other have near points for at least one of the best seeds of each. So an
//! item is filed under its three best seeds only, and a query asks every seed's list with its own point for that
//! seed, in the districts near that point.

mod build;
mod chosen;
mod colours;
mod list;
mod sieve;
#[cfg(test)]
mod tests;

use std::ops::Range;

pub(super) use self::build::write_wholes;
pub(crate) use self::colours::{ColourQuery, SignedColours};
use self::sieve::{Candidate, Sieve, likeliest_first};
use super::{Column, MalformedBlock, Model, Stages};
use crate::points::Rows;
use crate::signature::Projection;

/// The items that share lists. It is part of the file format, and bounds a build's memory to 130 MB.
const PAGE_ITEMS: u32 = if cfg!(test) { 1 << 10 } else { 1 << 17 };

/// This stage only proposes, and the inverted file finds what it loses.
const RECALL: f32 = 0.99;

/// The most items that one segment proposes. In a crowd of copies the nearest few are enough.
const MAX_PROPOSALS: usize = 32;

/// A video's signature. It serves every segment of one model.
pub(crate) struct WholeQuery<'a>(Sieve<'a, Projection>);

impl<'a> WholeQuery<'a> {
    /// A search up to the seeds' radius. `None` if the query is blank, or the model is not of videos.
    pub(crate) fn new(model: &'a Model, points: Rows<'a>, stages: Stages) -> Option<WholeQuery<'a>> {
        let scheme = model.scheme.as_ref()?;
        Sieve::new(scheme, points, scheme.seeds.radius, RECALL, stages).map(WholeQuery)
    }

    /// Some items that are alike as a whole in the segment that covers `items`, the likeliest first, each with its
    /// ranked distance.
    ///
    /// `points` gives an item's points, or `None` to leave it out. It gives at most [`MAX_PROPOSALS`] sets.
    pub(crate) fn search<'b, 'p, E: From<MalformedBlock>>(
        &self,
        items: Range<u32>,
        mut block: impl FnMut(Column, u32) -> Result<&'b [u8], E>,
        mut points: impl FnMut(u32) -> Result<Option<Rows<'p>>, E>,
    ) -> Result<Vec<(u32, f32)>, E> {
        let (sieve, seeds) = (&self.0, &self.0.scheme.seeds);
        let (mut candidates, mut found) = (Vec::new(), Vec::new());
        sieve.sift(items, &mut block, &mut candidates)?;
        let (stage, mut examined) = (sieve.stages.begin("compare signatures", "items"), 0);
        let read =
            |candidate: Candidate| Some(points(candidate.item).transpose()?.map(|set| (candidate, set)));
        for read in likeliest_first(candidates).into_iter().filter_map(read).take(MAX_PROPOSALS) {
            // Choosing six points again costs about as much as checking the set's checksum did.
            let (candidate, set) = read?;
            let distance = sieve
                .distance(candidate, |seed, own| Some(seeds.metric.distance(own, seeds.choose(seed, set)?)));
            found.extend(
                distance.filter(|distance| distance.is_finite()).map(|distance| (candidate.item, distance)),
            );
            examined += 1;
        }
        stage.end(examined, found.len());
        Ok(found)
    }
}

/// A segment's items, page by page.
fn pages(items: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let end = items.end;
    items.step_by(PAGE_ITEMS as usize).map(move |start| start..end.min(start.saturating_add(PAGE_ITEMS)))
}
