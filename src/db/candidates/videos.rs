//! From a video to the stored videos that are worth comparing with it.

use std::cell::Cell;
use std::collections::btree_map::{BTreeMap, Entry};

use super::finder::Finder;
use crate::copy::{Comparison, compare, passes_screen};
use crate::db::Result;
use crate::db::content::ContentId;
use crate::index::{Effort, Lead, Shortcut, Shortlist, Votes, WholeQuery};
use crate::picture::{CODE_LEN, Footage, Probes, Views};
use crate::points::{CodeList, Rows, Sink};

/// The shorter of two whole copies has at least this share of the other's length, unless it was retimed.
const AS_LONG_SHARE: f32 = 0.85;

/// An outsider is a hundred times less likely to be a copy than the first candidates are, and false matches are as
/// much rarer at this score than at the cut-off.
const OUTSIDER_SCORE: f32 = 0.65;

/// One query's comparisons, by the item.
pub(in crate::db) type Compared = BTreeMap<ContentId, Comparison>;

impl Finder<'_> {
    /// Compares the query with the likeliest of the contents before `end` that `is_wanted` accepts, and
    /// adds the results to `compared`. Those that it has already are not compared again.
    pub(in crate::db) fn compare(
        &self,
        query: &Footage,
        end: ContentId,
        effort: Effort,
        is_wanted: impl Fn(ContentId) -> Result<bool>,
        compared: &mut Compared,
    ) -> Result<()> {
        if let Some(shortcut) = effort.shortcut.filter(|_| self.is_ready(end))
            && self.is_settled(query, end, shortcut, &is_wanted, compared)?
        {
            return Ok(());
        }
        let unwanted = Cell::new(0);
        let is_wanted = |id| {
            let is_wanted = id < end && is_wanted(id)?;
            unwanted.set(unwanted.get() + usize::from(!is_wanted));
            Ok(is_wanted)
        };
        let mut shortlist = self.shortlist(query, end, effort)?;
        let mut match_count = self.verify(query, shortlist.clone(), is_wanted, compared)?;
        // Removed content still votes, and so much of it may have pushed out the votes of the rest.
        if unwanted.get() > effort.spare_votes / 2 {
            shortlist = self.shortlist(query, end, effort.selective())?;
            match_count = self.verify(query, shortlist.clone(), is_wanted, compared)?;
        }
        if match_count >= effort.quota {
            // Compilations and excerpts get the votes that whole copies do, and may have used up the quota.
            let own_s = query.spans().seconds();
            let is_as_long = |id| {
                let other_s = self.snapshot.entry(id)?.footage_s;
                Ok(own_s.min(other_s) >= AS_LONG_SHARE * own_s.max(other_s) && is_wanted(id)?)
            };
            self.verify(query, shortlist, is_as_long, compared)?;
        }
        Ok(())
    }

    /// Whether the query has enough plain copies.
    fn is_settled(
        &self,
        query: &Footage,
        end: ContentId,
        Shortcut { look, copies, is_mutual }: Shortcut,
        is_wanted: impl Fn(ContentId) -> Result<bool>,
        compared: &mut Compared,
    ) -> Result<bool> {
        let Some(points) = Rows::from_codes(query.codes(), CODE_LEN) else { return Ok(false) };
        let found = self.glance(&[points], end, look, is_wanted)?.concat();
        if found.len() < look.wanted {
            return Ok(false);
        }
        let mut missing = copies;
        for (place, likeness) in found.iter().enumerate() {
            if missing == 0 || missing > found.len() - place {
                break;
            }
            let comparison = self.comparison(query, ContentId(likeness.item), compared)?;
            missing -=
                usize::from(if is_mutual { comparison.is_whole_copy() } else { comparison.holds_query() });
        }
        Ok(missing == 0)
    }

    /// Gives the number of matches.
    fn verify(
        &self,
        query: &Footage,
        mut shortlist: Shortlist,
        is_wanted: impl Fn(ContentId) -> Result<bool>,
        compared: &mut Compared,
    ) -> Result<usize> {
        let mut match_count = 0;
        while let Some(Lead { item, screen_at }) = shortlist.next() {
            let id = ContentId(item);
            let screen_at = screen_at.filter(|_| !compared.contains_key(&id));
            if is_wanted(id)? && screen_at.map_or(Ok(true), |at| self.admit(query, id, &at, compared))? {
                let comparison = self.comparison(query, id, compared)?;
                shortlist.report(comparison.shared_samples());
                match_count += usize::from(comparison.is_match());
            }
        }
        Ok(match_count)
    }

    /// Whether an outsider is a clear match. Only then is its comparison kept.
    fn admit(
        &self,
        query: &Footage,
        id: ContentId,
        samples: &[usize],
        compared: &mut Compared,
    ) -> Result<bool> {
        let stage = self.stages.begin("screen", "items");
        let passes = passes_screen(query, &self.snapshot.footage(id)?, samples);
        stage.end(1, passes.into());
        let is_clear = passes && self.comparison(query, id, compared)?.score() >= OUTSIDER_SCORE;
        if !is_clear {
            compared.remove(&id);
        }
        Ok(is_clear)
    }

    fn comparison<'c>(
        &self,
        query: &Footage,
        id: ContentId,
        compared: &'c mut Compared,
    ) -> Result<&'c Comparison> {
        Ok(match compared.entry(id) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => {
                let stage = self.stages.begin("compare", "items");
                let comparison = unknown.insert(compare(query, &self.snapshot.footage(id)?));
                stage.end(1, comparison.is_match().into());
                comparison
            }
        })
    }

    fn shortlist(&self, query: &Footage, end: ContentId, effort: Effort) -> Result<Shortlist> {
        let mut votes = Votes::new(query.sample_count(), effort);
        let model_and_rows = self.model.as_deref().zip(Rows::from_codes(query.codes(), CODE_LEN));
        if let Some(whole) =
            model_and_rows.and_then(|(model, rows)| WholeQuery::new(model, rows, self.stages.clone()))
        {
            for segment in &self.state.segments {
                let points = |number| self.snapshot.points_of(number).map(Some);
                let found =
                    whole.search(segment.contents.clone(), self.snapshot.blocks_of(segment), points)?;
                found.into_iter().for_each(|(number, distance)| votes.add_whole(number, distance));
            }
        }

        let margin = self.reach().map_or(0, |reach| reach.thorough_margin(effort.recall));
        let (mut blocks, mut hits) =
            (query.probes(if effort.is_thorough { Views::All } else { Views::Likely }), 0);
        while let (stage, Some(probes)) = (self.stages.begin("make views", "points"), blocks.next()) {
            let codes = &CodeList::new(CODE_LEN, probes.codes.chunks_exact(CODE_LEN));
            stage.end(probes.moments.chunk_by(u32::eq).count(), codes.len());

            let (stage, mut voter) =
                (self.stages.begin("scan lists", "pairs"), Voter::new(&probes, &mut votes));
            let pairs = self.scan(codes.all(), margin, end, &mut voter)?;
            stage.end(pairs, voter.hits);
            hits += voter.hits;
        }
        let (stage, shortlist) = (self.stages.begin("count votes", "hits"), votes.shortlist());
        stage.end(hits, shortlist.len());
        Ok(shortlist.with_outsiders(effort.outsiders(end.0, query.sample_count())))
    }
}

/// Turns the hits of some probes into votes.
struct Voter<'a> {
    /// For each probe, its moment and what is added to its products.
    probes: Vec<(u32, i32)>,
    votes: &'a mut Votes,
    hits: usize,
}

impl<'a> Voter<'a> {
    fn new(probes: &Probes, votes: &'a mut Votes) -> Voter<'a> {
        let probes =
            probes.moments.iter().zip(&probes.views).map(|(&moment, view)| (moment, view.head_start()));
        Voter { probes: probes.collect(), votes, hits: 0 }
    }
}

impl Sink for Voter<'_> {
    #[inline(always)]
    fn floor(&self, probe: u32) -> i32 {
        let (moment, bonus) = self.probes[probe as usize];
        self.votes.floor(moment, bonus)
    }

    #[inline(always)]
    fn hit(&mut self, probe: u32, item: u32, dot: i32) {
        let (moment, bonus) = self.probes[probe as usize];
        self.hits += 1;
        self.votes.add(item, moment, dot + bonus);
    }
}
