//! The stored timed sets that share a stretch with a query: proposed by the inverted file, then by votes.

use rayon::prelude::*;

use super::Compared;
use super::finder::Finder;
use crate::copy::{Background, Trace, align};
use crate::db::content::ContentId;
use crate::db::{Result, Snapshot};
use crate::index::{Effort, Stages, Votes};
use crate::points::{CODE_LEN, CodeList, PointSet, Sink};

/// The points of a short query that ask the inverted file.
const MIN_PROBES: usize = 96;

/// One timed set's search for those that it aligns with.
pub(in crate::db) struct Alignments<'a> {
    pub(in crate::db) snapshot: &'a Snapshot,
    pub(in crate::db) set: &'a PointSet,
    pub(in crate::db) trace: &'a Trace,
    pub(in crate::db) background: Background,
    /// Among the contents before this.
    pub(in crate::db) end: ContentId,
    /// This many of the sets with the most votes are aligned. Without a number all are, whatever their votes.
    pub(in crate::db) count: Option<usize>,
    /// That of the inverted file. Without one, every set is read.
    pub(in crate::db) recall: Option<f32>,
    pub(in crate::db) stages: &'a Stages,
}

impl Alignments<'_> {
    /// Near misses too.
    pub(in crate::db) fn run(
        &self,
        is_wanted: impl Fn(ContentId) -> Result<bool> + Sync,
    ) -> Result<Compared> {
        let Alignments { snapshot, trace, background, count, .. } = *self;
        let voter = background.voter(snapshot.space().metric, trace);
        let vote = |id| {
            let record = snapshot.record(id)?;
            let votes = if record.times_at.is_some() { voter(snapshot.rows(&record)?) } else { 0.0 };
            Ok(((count.is_none() || votes > 0.0) && is_wanted(id)?).then_some((id, votes)))
        };
        let sharers = self.sharers()?;
        let stage = self.stages.begin("vote", "items");
        let voted = sharers.par_iter().filter_map(|&id| vote(id).transpose());
        let mut candidates = voted.collect::<Result<Vec<_>>>()?;
        candidates.sort_by(|a, b| b.1.total_cmp(&a.1));
        candidates.truncate(count.unwrap_or(usize::MAX));
        stage.end(sharers.len(), candidates.len());

        let aligned = |id| Ok(snapshot.timed_set(id)?.map(|(_, item)| (id, align(trace, &item, background))));
        let stage = self.stages.begin("align", "items");
        let compared = candidates.par_iter().filter_map(|&(id, _)| aligned(id).transpose());
        let compared: Compared = compared.collect::<Result<_>>()?;
        stage.end(candidates.len(), compared.values().filter(|it| it.is_match()).count());
        Ok(compared)
    }

    /// The indexed sets whose points come nearest to the query's, and all that are not indexed. Without an
    /// inverted file, that is every set.
    fn sharers(&self) -> Result<Vec<ContentId>> {
        let (state, end) = (self.snapshot.index_state()?, self.end.0);
        let (model, indexed) = (self.snapshot.model(&state)?, ContentId(state.indexed().min(end)));
        let lists = model.as_ref().and_then(|model| model.reach.as_ref());
        let lists = lists.and_then(|reach| Some((reach, reach.coder()?, self.count?, self.recall?)));
        let Some((reach, coder, count, recall)) = lists else { return Ok((0..end).map(ContentId).collect()) };

        let stage = self.stages.begin("scan lists", "pairs");
        let probes = coder.codes(self.set.rows().spread(self.trace.probe_count(MIN_PROBES)));
        let codes = &CodeList::new(CODE_LEN, probes.iter().map(|probe| &probe[..]));
        let mut votes = EachMoment(Votes::new(probes.len(), Effort::search(count, recall)));
        let finder = Finder::new(self.snapshot, indexed, self.stages.clone())?;
        let pairs = finder.scan(codes.all(), reach.thorough_margin(recall), indexed, &mut votes)?;

        let (mut shortlist, mut sharers) = (votes.0.shortlist(), Vec::new());
        while sharers.len() < count
            && let Some(id) = shortlist.next().map(|lead| ContentId(lead.item))
        {
            sharers.extend(self.snapshot.entry(id)?.is_live.then_some(id));
        }
        stage.end(pairs, sharers.len());
        sharers.sort_unstable();
        Ok(sharers.into_iter().chain((indexed.0..end).map(ContentId)).collect())
    }
}

impl Snapshot {
    /// `None` unless the content has two different times.
    pub(in crate::db) fn timed_set(&self, id: ContentId) -> Result<Option<(PointSet, Trace)>> {
        if self.record(id)?.times_at.is_none() {
            return Ok(None);
        }
        let set = self.load(id)?.points().cloned();
        Ok(set.and_then(|set| Trace::new(self.space().metric, &set).map(|trace| (set, trace))))
    }
}

/// Takes each probe for a moment of its own.
struct EachMoment(Votes);

impl Sink for EachMoment {
    fn floor(&self, probe: u32) -> i32 {
        self.0.floor(probe, 0)
    }

    fn hit(&mut self, probe: u32, item: u32, dot: i32) {
        self.0.add(item, probe, dot);
    }
}
