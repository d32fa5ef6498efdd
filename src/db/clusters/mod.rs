//! Clusters as a caller sees them: the stored groups, with excerpts attached and a copy to keep.

mod keep;
mod members;
mod origin;
mod protected;
mod roster;
mod standing;
mod statistics;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use self::keep::{Keep, KeepReason};
pub use self::statistics::{ClusterStatistics, LargeCluster};
use super::graph::Rank;
use super::tables::SEATS;
use super::{ClusterOrder, Drives, Filter, Item, Name, Presence, Result, Snapshot};
use crate::copy::{MATCH_SCORE, Relation};
use crate::points::ContentHash;

/// Two or more items that are copies of one video or of parts of it, or point sets that lie close together.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Cluster {
    /// The least hash among its whole copies, so it does not change when files move.
    pub id: ContentHash,
    /// From 0 if matches only just connect the whole copies, to 1 if all that were compared match.
    pub density: f32,
    /// The copy to keep, and then the others by name.
    pub members: Vec<Member>,
    /// Why that copy is the one to keep.
    pub reason: KeepReason,
}

impl Cluster {
    /// The copy to keep.
    pub fn keep(&self) -> &Member {
        &self.members[0]
    }

    /// The space that deleting the lesser copies would free.
    pub fn gain_bytes(&self) -> u64 {
        self.members.iter().map(|member| member.gain_bytes).sum()
    }
}

/// One item of a cluster.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Member {
    /// Its name, facts and metadata.
    pub item: Item,
    /// How it stands to the copy to keep.
    pub relation: Relation,
    /// Whether its file is still as it was stored.
    pub presence: Presence,
    /// Whether it lies under one of [`ClusterOptions::protect`].
    pub is_protected: bool,
    /// Whether it is another path to the file of an earlier member, such as a hard link.
    pub is_link: bool,
    /// Whether [`ClusterOptions::filter`] admits it. If not, it is there only to complete the cluster.
    pub is_selected: bool,
    /// Its size, if it is a selected lesser copy and deleting it would free that. Otherwise 0.
    pub gain_bytes: u64,
}

/// How to form clusters and choose the copies to keep.
#[derive(Clone, Debug, Default)]
pub struct ClusterOptions {
    /// Which copy to keep, where no person has chosen one and none is protected.
    pub keep: Keep,
    /// Files under these paths are kept before others, and never count as space to gain.
    pub protect: Vec<PathBuf>,
    /// Regroups by the stored [edges](Snapshot::edges) up to this distance, without comparing again. The
    /// default is [`Snapshot::threshold`].
    pub threshold: Option<f32>,
    /// Only the clusters with a member that this admits. Each is whole, and keeps the same copy as without it.
    pub filter: Filter,
    /// Which clusters come first.
    pub order: ClusterOrder,
    /// Only so many. For video without a `threshold`, no others are read but those that might have been among them.
    pub top: Option<usize>,
}

impl Snapshot {
    /// The clusters as of the last maintenance, those with the most space to gain first, and then the largest.
    ///
    /// It looks at each member's file, to tell whether it is still there.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db) -> simdb::Result<()> {
    /// for cluster in db.read()?.clusters()? {
    ///     println!("keep {} ({}) and gain {} bytes", cluster.keep().item.name, cluster.reason, cluster.gain_bytes());
    /// }
    /// # Ok(()) }
    /// ```
    pub fn clusters(&self) -> Result<Vec<Cluster>> {
        self.clusters_with(&ClusterOptions::default())
    }

    /// ε₀, the longest edge that clusters are made from unless another is given. For plain point sets it is
    /// the length at which the most of them lie in groups that stand apart, or 0 if none do.
    pub fn threshold(&self) -> Result<f32> {
        Ok(if self.holds_video() { 1.0 - MATCH_SCORE } else { self.set_threshold(&self.set_edges()?) })
    }

    /// Like [`Snapshot::clusters`], with options.
    pub fn clusters_with(&self, options: &ClusterOptions) -> Result<Vec<Cluster>> {
        let (protected, mut drives) = (protected::Protected::new(&options.protect), Drives::new());
        let mut read = |roster| self.cluster(&roster, options, &protected, &mut drives);
        let mut page = Page { options, clusters: BTreeMap::new() };
        if self.stores_clusters(options.threshold) {
            for ranked in self.ranked_heads(options.order) {
                let (at_best, head) = ranked?;
                if page.ends_before(at_best) {
                    break;
                }
                page.add(read(self.stored_roster(head)?)?);
            }
        } else {
            for roster in self.fresh_rosters(options.threshold)? {
                page.add(read(roster)?);
            }
        }
        Ok(page.clusters.into_values().collect())
    }

    /// The cluster that an item is in, if any. For video without a `threshold`, it reads no other.
    pub fn cluster_of(&self, name: impl Into<Name>, options: &ClusterOptions) -> Result<Option<Cluster>> {
        let id = self.named(&name.into())?.content;
        let roster = if !self.stores_clusters(options.threshold) {
            self.fresh_rosters(options.threshold)?.into_iter().find(|it| it.nodes().any(|node| node.id == id))
        } else {
            // What a batch has only just inserted has no seat yet.
            self.view.get(SEATS, &id)?.map(|seat| self.stored_roster(seat.head)).transpose()?
        };
        let (protected, mut drives) = (protected::Protected::new(&options.protect), Drives::new());
        roster.map_or(Ok(None), |roster| self.cluster(&roster, options, &protected, &mut drives))
    }
}

/// The first clusters among those read so far.
struct Page<'a> {
    options: &'a ClusterOptions,
    clusters: BTreeMap<Rank, Cluster>,
}

impl Page<'_> {
    fn add(&mut self, cluster: Option<Cluster>) {
        let rank =
            |it: &Cluster| Rank::new(self.options.order, (it.gain_bytes(), it.members.len() as u32), it.id);
        self.clusters.extend(cluster.map(|cluster| (rank(&cluster), cluster)));
        if self.options.top.is_some_and(|top| self.clusters.len() > top) {
            self.clusters.pop_last();
        }
    }

    fn ends_before(&self, rank: Rank) -> bool {
        self.options.top == Some(self.clusters.len()) && self.clusters.keys().next_back() < Some(&rank)
    }
}
