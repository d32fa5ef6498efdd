//! The search for timed sets that share a stretch with the query.

use std::collections::BTreeSet;

use super::{Hit, Query, Search};
use crate::copy::{Background, MATCH_SCORE, Trace};
use crate::db::Result;
use crate::db::candidates::{Alignments, Compared};
use crate::db::content::ContentId;
use crate::db::sets::Sample;
use crate::measure::{Measure, MeasureError, Method};
use crate::points::PointSet;

/// Besides one for each hit that is wanted, this many more of the sets with the most votes are aligned.
const SPARE_CANDIDATES: usize = 32;

impl Search<'_> {
    /// For a query with times: under `copy` the sets that align with it, and by default those and then the
    /// nearest. `None` if the search is only for the nearest.
    pub(super) fn timed(&self, method: &Method) -> Result<Option<Vec<Hit>>> {
        let (snapshot, is_by_copy) = (self.snapshot, method.measure() == Some(Measure::Copy));
        let is_usual = self.method == Method::default() && *method == Measure::Sliced.into();
        if snapshot.holds_video() || !(is_by_copy || (is_usual && self.within.is_none())) {
            return Ok(None);
        }
        let set = match &self.query {
            Query::Points(set) if set.times().is_some() => Some(snapshot.as_query(set)?),
            Query::Points(_) => None,
            Query::Video(video) => snapshot.check_video(video).map(|()| video.histograms().cloned())?,
            Query::Item(name) => snapshot.timed_set(snapshot.named(name)?.content)?.map(|(set, _)| set),
        };
        let Some((query, set)) = set.and_then(|set| Some((Trace::new(snapshot.space().metric, &set)?, set)))
        else {
            return if is_by_copy { Err(MeasureError::Untimed.into()) } else { Ok(None) };
        };

        let mut sample = Sample::of(&self.stores)?.rows()?;
        sample.push(set.rows());
        let background = Background::of(snapshot.space().metric, sample);
        let mut hits = self.judge(set.hash(), |leg| leg.alignments(&set, &query, background))?;
        if !is_by_copy {
            hits.retain(|hit| hit.is_match);
            let aligned: BTreeSet<_> = hits.iter().map(|hit| (hit.store, hit.name.clone())).collect();
            let nearest = self.sets(method, set.rows(), set.hash())?.into_iter();
            let others = nearest.filter(|hit| !aligned.contains(&(hit.store, hit.name.clone())));
            hits.extend(others.map(|hit| Hit { score: hit.score * MATCH_SCORE, ..hit }));
            hits.truncate(self.top);
        }
        Ok(Some(hits))
    }

    /// With the sets of the store at hand that may be hits.
    fn alignments(&self, set: &PointSet, trace: &Trace, background: Background) -> Result<Compared> {
        let (snapshot, stages) = (self.snapshot, &self.stages);
        // No true bound says that two sets share no stretch.
        let count =
            (!self.exhaustive && self.recall < 1.0).then(|| self.top.saturating_add(SPARE_CANDIDATES));
        // A filter might leave none of those that the inverted file proposes.
        let recall = self.filters.is_empty().then_some(self.recall);
        let end = ContentId(snapshot.totals()?.next_content);
        let alignments = Alignments { snapshot, set, trace, background, end, count, recall, stages };
        alignments.run(|id| Ok(!self.admitted(id)?.is_empty()))
    }
}
