//! The search for timed sets that share a stretch with the query.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::{Hit, Query, Search};
use crate::copy::{Background, MATCH_SCORE, Trace, align};
use crate::db::Result;
use crate::db::sets::Sample;
use crate::db::verdict::verdict_on;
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
            Query::Item(name) => match snapshot.named(name)?.content {
                id if snapshot.record(id)?.times_at.is_some() => snapshot.load(id)?.points().cloned(),
                _ => None,
            },
        };
        let Some((query, set)) = set.and_then(|set| Some((Trace::new(snapshot.space().metric, &set)?, set)))
        else {
            return if is_by_copy { Err(MeasureError::Untimed.into()) } else { Ok(None) };
        };

        let mut sample = Sample::of(&self.stores)?.rows()?;
        sample.push(set.rows());
        let background = Background::of(snapshot.space().metric, sample);
        let mut hits = self.across(|leg, _| leg.aligned(&query, &set, background))?;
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

    fn aligned(&self, query: &Trace, set: &PointSet, background: Background) -> Result<Vec<Hit>> {
        let (snapshot, metric) = (self.snapshot, self.snapshot.space().metric);
        // No true bound says that two sets share no stretch.
        let is_exact = self.exhaustive || self.recall >= 1.0;
        let voter = background.voter(metric, query);
        let vote = |id| {
            let record = snapshot.record(id)?;
            let votes = if record.times_at.is_some() { voter(snapshot.rows(&record)?) } else { 0.0 };
            Ok(((is_exact || votes > 0.0) && !self.admitted(id)?.is_empty()).then_some((id, votes)))
        };
        let count = if is_exact { usize::MAX } else { self.top.saturating_add(SPARE_CANDIDATES) };
        let sharers = self.sharers(set, count)?;
        let stage = self.stages.begin("vote", "items");
        let voted = sharers.par_iter().filter_map(|&id| vote(id).transpose());
        let mut candidates = voted.collect::<Result<Vec<_>>>()?;
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(count);
        stage.end(sharers.len(), candidates.len());

        let verdicts = self.verdicts_of(set.hash())?;
        let hits_of = |(id, _)| {
            let Some(item) = snapshot.load(id)?.points().and_then(|set| Trace::new(metric, set)) else {
                return Ok(Vec::new());
            };
            let verdict = verdict_on(&verdicts, id);
            self.hits_of(id, align(query, &item, background), verdict, false)
        };
        let stage = self.stages.begin("align", "items");
        let hits = candidates.par_iter().copied().map(hits_of).collect::<Result<Vec<_>>>()?.concat();
        stage.end(candidates.len(), hits.len());
        Ok(hits)
    }
}
