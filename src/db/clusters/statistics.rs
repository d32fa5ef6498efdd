//! How many copies a store holds, and where those of the largest clusters are.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::roster::Roster;
use crate::db::graph::{Ladder, Rank};
use crate::db::{Item, Name, Result, Snapshot};
use crate::points::ContentHash;

/// The sizes of a store's clusters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ClusterStatistics {
    /// For each size, the number of clusters with that many items. Size 1 counts the items that are in none.
    pub sizes: BTreeMap<u64, u64>,
    /// The largest first.
    pub largest: Vec<LargeCluster>,
}

/// One of the largest clusters.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LargeCluster {
    /// As in [`Cluster::id`](super::Cluster::id).
    pub id: ContentHash,
    /// The first of its names.
    pub name: Name,
    /// The number of its items.
    pub size: u64,
    /// The number of different [sites](crate::Provenance::site) that they are from. Items without one count by
    /// their folders.
    pub locations: u64,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Location {
    Site(String),
    Folder(Option<PathBuf>),
}

impl ClusterStatistics {
    /// The number of clusters, each of two or more items.
    pub fn clusters(&self) -> u64 {
        self.sizes.range(2..).map(|(_, count)| count).sum()
    }

    /// The number of items that are in one.
    pub fn clustered_items(&self) -> u64 {
        self.sizes.range(2..).map(|(size, count)| size * count).sum()
    }

    /// The items for each different video or set: 1 if none has a copy.
    pub fn mean_copies(&self) -> f64 {
        let items: u64 = self.sizes.iter().map(|(size, count)| size * count).sum();
        items.max(1) as f64 / self.sizes.values().sum::<u64>().max(1) as f64
    }
}

impl LargeCluster {
    /// Locations for each item: near 1 for a clip that has spread, and near 0 for one that a single site repeats.
    pub fn location_diversity(&self) -> f64 {
        self.locations as f64 / self.size as f64
    }
}

impl Snapshot {
    /// The sizes of all clusters, and the `top` largest.
    ///
    /// For video this reads only those. Point sets and colour descriptors are grouped from all their edges,
    /// once for each state of the store.
    pub fn cluster_statistics(&self, top: usize) -> Result<ClusterStatistics> {
        let (roll, mut largest) = (self.roll(None)?, Vec::new());
        for ranked in roll.ranked_from(Rank::first(Ladder::Size)).take(top) {
            largest.push(self.large_cluster(&*roll.roster(ranked?.1)?)?);
        }
        let sizes = roll.sizes()?.into_iter().map(|(size, count)| (size.into(), count)).collect();
        let mut statistics = ClusterStatistics { sizes, largest };
        let lone = self.totals()?.occurrences.saturating_sub(statistics.clustered_items());
        statistics.sizes.extend((lone > 0).then_some((1, lone)));
        Ok(statistics)
    }

    fn large_cluster(&self, roster: &Roster) -> Result<LargeCluster> {
        let items = roster.nodes().map(|node| self.items_of(node.id)).collect::<Result<Vec<_>>>()?.concat();
        let location = |item: &Item| match item.provenance().site {
            Some(site) => Location::Site(site),
            None => Location::Folder(item.path().parent().map(Path::to_path_buf)),
        };
        let name = items.iter().map(|item| &item.name).min();
        Ok(LargeCluster {
            id: roster.core[0].hash,
            name: name.cloned().ok_or_else(|| self.view.inconsistent("its clusters are wrong"))?,
            size: items.len() as u64,
            locations: items.iter().map(location).collect::<BTreeSet<_>>().len() as u64,
        })
    }
}
