//! The search among videos.

use std::collections::btree_map::Entry;

use rayon::prelude::*;

use super::{Hit, Search};
use crate::copy::{Comparison, compare};
use crate::db::candidates::{Compared, Finder};
use crate::db::content::ContentId;
use crate::db::tables::HASHES;
use crate::db::{Error, Result, Verdict};
use crate::index::Effort;
use crate::picture::{Footage, Region};

impl Search<'_> {
    /// The hits of all stores, best first.
    pub(super) fn videos(&self, query: &Footage) -> Result<Vec<Hit>> {
        if query.is_blank() {
            return Err(Error::BlankQuery);
        }
        self.judge(query.hash(), |leg| leg.comparisons(query))
    }

    /// With the videos of the store at hand that may be hits.
    fn comparisons(&self, query: &Footage) -> Result<Compared> {
        let verdicts = self.verdicts_of(query.hash())?;
        let mut compared = self.compare_candidates(query, verdicts.is_empty() && self.within.is_none())?;
        // The index cannot tell the very same file from a close copy.
        let identical = self.snapshot.view.get(HASHES, &query.hash())?;
        let marked =
            verdicts.iter().filter(|(_, verdict)| *verdict == Verdict::Same).map(|(node, _)| node.id);
        for id in marked.chain(identical) {
            if let Entry::Vacant(unknown) = compared.entry(id)
                && (Some(id) != identical || !self.admitted(id)?.is_empty())
            {
                unknown.insert(compare(query, &self.snapshot.footage(id)?));
            }
        }
        Ok(compared)
    }

    /// With `may_end_early`, every copy will be listed, so enough plain ones end the search.
    fn compare_candidates(&self, query: &Footage, may_end_early: bool) -> Result<Compared> {
        let of_cut_out =
            |cut_out: &Footage, place| Ok((self.compare_candidates(cut_out, may_end_early)?, place));
        if let Some(of_each) = query.each_cut_out(of_cut_out) {
            return best_of_cut_outs(of_each);
        }
        let end = ContentId(self.snapshot.totals()?.next_content);
        let is_wanted = |id| Ok(!self.admitted(id)?.is_empty());
        if !self.exhaustive && self.recall < 1.0 {
            let (effort, mut compared) = (Effort::search(self.top, self.recall), Compared::new());
            let mut effort = if self.filters.is_empty() { effort } else { effort.selective() };
            effort.shortcut = effort.shortcut.filter(|_| may_end_early);
            Finder::new(self.snapshot, end, self.stages.clone())?.compare(
                query,
                end,
                effort,
                is_wanted,
                &mut compared,
            )?;
            return Ok(compared);
        }
        let compare_with = |id| {
            let footage = if is_wanted(id)? { Some(self.snapshot.footage(id)?) } else { None };
            Ok(footage.map(|item| (id, compare(query, &item))).filter(|(_, found)| found.score() > 0.0))
        };
        let stage = self.stages.begin("compare", "items");
        let all = (0..end.0).into_par_iter().filter_map(|number| compare_with(ContentId(number)).transpose());
        let compared: Compared = all.collect::<Result<_>>()?;
        stage.end(end.0 as usize, compared.len());
        Ok(compared)
    }
}

/// Each cut-out of a picture asks the index alone, so that the page around a player takes none of its votes.
fn best_of_cut_outs(of_each: Vec<Result<(Compared, Region)>>) -> Result<Compared> {
    let mut best = Compared::new();
    for found in of_each {
        let (compared, place) = found?;
        for (id, comparison) in compared {
            let both = best.remove(&id).into_iter().chain([comparison.of_cut_out(place)]);
            best.extend(both.reduce(Comparison::or_better).map(|better| (id, better)));
        }
    }
    Ok(best)
}
