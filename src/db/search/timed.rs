//! The search for timed sets that share a stretch with the query.

use rayon::prelude::*;

use super::{Hit, Search};
use crate::copy::{Background, Trace, align};
use crate::db::content::ContentId;
use crate::db::{Content, Result, Verdict};
use crate::measure::MeasureError;
use crate::points::PointSet;

/// Besides one for each hit that is wanted, this many more of the sets with the most votes are aligned.
const SPARE_CANDIDATES: usize = 32;

impl Search<'_> {
    pub(super) fn timed(&self, set: &PointSet) -> Result<Vec<Hit>> {
        let (snapshot, metric) = (self.snapshot, self.snapshot.space().metric);
        let query = Trace::new(metric, set).ok_or(MeasureError::Untimed)?;
        let sample = snapshot.sample()?.into_iter().map(|id| snapshot.points_of(id.0));
        let background = Background::of(metric, sample.chain([Ok(set.rows())]).collect::<Result<Vec<_>>>()?);

        let voter = background.voter(metric, &query);
        let vote = |id| {
            let record = snapshot.record(id)?;
            let votes = if record.times_at.is_some() { voter(snapshot.rows(&record)?) } else { 0.0 };
            Ok(((self.exhaustive || votes > 0.0) && !self.admitted(id)?.is_empty()).then_some((id, votes)))
        };
        let ids = (0..snapshot.totals()?.next_content).into_par_iter().map(ContentId);
        let mut candidates = ids.filter_map(|id| vote(id).transpose()).collect::<Result<Vec<_>>>()?;
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        if !self.exhaustive {
            candidates.truncate(self.top.saturating_add(SPARE_CANDIDATES));
        }

        let verdicts = snapshot.verdicts_of(set.hash())?;
        let hits_of = |(id, _)| {
            let Some(item) = snapshot.load(id)?.points().and_then(|set| Trace::new(metric, set)) else {
                return Ok(Vec::new());
            };
            let verdict = verdicts.iter().find(|(node, _)| node.id == id).map(|&(_, verdict)| verdict);
            self.hits_of(id, align(&query, &item, background), verdict, false)
        };
        Ok(candidates.into_par_iter().map(hits_of).collect::<Result<Vec<_>>>()?.concat())
    }
}

impl Content {
    fn points(&self) -> Option<&PointSet> {
        match self {
            Content::Points(set) => Some(set),
            Content::Video(video) => video.histograms(),
        }
    }
}
