//! Clusters that are not stored, because they are of point sets or of another threshold.
//!
//! Making them takes all the edges, so an open store keeps the last few.

use std::collections::{BTreeMap, HashMap};
use std::sync::{Arc, Mutex};

use super::roster::Roster;
use crate::db::content::ContentId;
use crate::db::graph::{Rank, Stakes};
use crate::db::records::POINTS;
use crate::db::tables::REMATCH;
use crate::db::workers::Workers;
use crate::db::{Result, Snapshot};
use crate::store::{Offset, held};

/// Enough for readers whose snapshots are a commit apart, or for a second threshold.
const KEPT_GROUPINGS: usize = 3;

#[derive(Default)]
pub(in crate::db) struct GroupingCache {
    /// The latest first.
    kept: Mutex<Vec<Arc<Grouping>>>,
    /// Many readers of one state make its grouping once, and readers of many states do not hold all edges each.
    making: Mutex<()>,
    workers: Workers,
}

/// All that a grouping depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Basis {
    threshold_bits: Option<u32>,
    generation: u32,
    end: Offset,
    /// How far maintenance has come: the contents matched, those indexed, and those to be matched again.
    progress: (u32, u32, usize),
}

pub(super) struct Grouping {
    pub(super) basis: Basis,
    /// By their heads.
    pub(super) clusters: HashMap<ContentId, (Roster, Stakes)>,
    /// The head of each content that is in a cluster.
    pub(super) heads: HashMap<ContentId, ContentId>,
    pub(super) ranks: BTreeMap<Rank, ContentId>,
    /// How many clusters have each number of items.
    pub(super) sizes: BTreeMap<u32, u64>,
}

impl Snapshot {
    pub(super) fn grouping(&self, threshold: Option<f32>) -> Result<Arc<Grouping>> {
        let index = self.index_state()?;
        let basis = Basis {
            threshold_bits: threshold.map(f32::to_bits),
            generation: self.view.generation(),
            end: self.view.end(POINTS),
            progress: (index.matched, index.indexed(), self.view.scan(REMATCH, &())?.len()),
        };
        if self.is_draft {
            return self.group(threshold, basis).map(Arc::new);
        }
        let cache = &self.shared.groupings;
        let kept = || held(&cache.kept);
        let find = || kept().iter().find(|it| it.basis == basis).cloned();
        if let Some(known) = find() {
            return Ok(known);
        }
        let _making = held(&cache.making);
        if let Some(known) = find() {
            return Ok(known);
        }
        let grouping = Arc::new(cache.workers.run(|| self.group(threshold, basis))?);
        let mut kept = kept();
        kept.insert(0, grouping.clone());
        kept.truncate(KEPT_GROUPINGS);
        Ok(grouping)
    }

    fn group(&self, threshold: Option<f32>, basis: Basis) -> Result<Grouping> {
        let (clusters, heads, ranks, sizes) = Default::default();
        let mut grouping = Grouping { basis, clusters, heads, ranks, sizes };
        for roster in self.fresh_rosters(threshold)? {
            let weights = roster.nodes().map(|node| self.weight_of(node.id)).collect::<Result<Vec<_>>>()?;
            let (head, Some(stakes)) = (roster.core[0], Stakes::of(&weights)) else { continue };
            grouping.heads.extend(roster.nodes().map(|node| (node.id, head.id)));
            grouping.ranks.extend(stakes.ranks(head.hash).map(|rank| (rank, head.id)));
            *grouping.sizes.entry(stakes.items).or_default() += 1;
            grouping.clusters.insert(head.id, (roster, stakes));
        }
        Ok(grouping)
    }
}
