//! Clusters as a caller sees them: the stored groups, with excerpts attached and a copy to keep.

mod common;
mod cursor;
mod edges;
mod grouping;
mod groups;
mod keep;
mod members;
mod origin;
mod page;
mod preview;
mod protected;
mod roll;
mod roster;
mod sieve;
mod standing;
mod statistics;
mod tree;

use std::collections::BTreeMap;
use std::path::PathBuf;

pub use self::common::{CommonFootage, Sighting};
pub use self::cursor::{Cursor, CursorError};
pub use self::edges::Edge;
pub(super) use self::grouping::GroupingCache;
pub use self::groups::GroupedItem;
pub use self::keep::{Keep, KeepReason};
use self::members::Assembler;
pub use self::page::{Page, PageOptions};
pub use self::preview::Preview;
pub(super) use self::preview::PreviewCache;
pub use self::statistics::{ClusterStatistics, LargeCluster};
pub use self::tree::{Branch, BranchKind};
use super::content::ContentId;
use super::graph::{Footing, Rank};
use super::tables::HASHES;
use super::{ClusterOrder, Filter, Item, Name, Presence, Result, Snapshot};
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
    /// Whether it is the one in this cluster that a person [chose](super::Batch::keep) last.
    pub is_chosen: bool,
    /// Whether a person has [retired](super::Batch::set_retired) it.
    pub is_retired: bool,
    /// Whether it is another path to the file of an earlier member, such as a hard link.
    pub is_link: bool,
    /// Whether [`ClusterOptions::filter`] admits it. If not, it is there only to complete the cluster.
    pub is_selected: bool,
    /// Its size, if it is a selected lesser copy and deleting it would free that. Otherwise 0.
    pub gain_bytes: u64,
}

/// How to form clusters and choose the copies to keep.
///
/// ```
/// use simdb::{ClusterOptions, Keep};
///
/// let options = ClusterOptions::new().keep(Keep::Earliest).protect(["/videos/masters"]).top(10);
/// assert_eq!((options.top, options.threshold), (Some(10), None));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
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

impl ClusterOptions {
    /// The options of [`Snapshot::clusters`].
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`keep`](field@Self::keep).
    pub fn keep(self, keep: Keep) -> Self {
        Self { keep, ..self }
    }

    /// Sets [`protect`](field@Self::protect).
    pub fn protect(self, protect: impl IntoIterator<Item = impl Into<PathBuf>>) -> Self {
        Self { protect: protect.into_iter().map(Into::into).collect(), ..self }
    }

    /// Sets [`threshold`](field@Self::threshold).
    pub fn threshold(self, threshold: impl Into<Option<f32>>) -> Self {
        Self { threshold: threshold.into(), ..self }
    }

    /// Sets [`filter`](field@Self::filter).
    pub fn filter(self, filter: Filter) -> Self {
        Self { filter, ..self }
    }

    /// Sets [`order`](field@Self::order).
    pub fn order(self, order: ClusterOrder) -> Self {
        Self { order, ..self }
    }

    /// Sets [`top`](field@Self::top).
    pub fn top(self, top: impl Into<Option<usize>>) -> Self {
        Self { top: top.into(), ..self }
    }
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
        let edges = if self.holds_video() { Vec::new() } else { self.set_edges()? };
        Ok(if edges.is_empty() && self.keeps_matches() {
            1.0 - MATCH_SCORE
        } else {
            self.set_threshold(&edges)
        })
    }

    /// Like [`Snapshot::clusters`], with options.
    pub fn clusters_with(&self, options: &ClusterOptions) -> Result<Vec<Cluster>> {
        let (mut assembler, mut top) =
            (Assembler::new(self, options), Top { options, clusters: BTreeMap::new() });
        if self.stores_clusters(options.threshold) {
            for ranked in self.roll(None)?.ranked_from(Rank::first(options.order.by_bound())) {
                let (at_best, head) = ranked?;
                if top.ends_before(at_best) {
                    break;
                }
                top.add(assembler.cluster(&self.stored_roster(head)?)?);
            }
        } else {
            for roster in self.fresh_rosters(options.threshold)? {
                top.add(assembler.cluster(&roster)?);
            }
        }
        Ok(top.clusters.into_values().collect())
    }

    /// The cluster that an item is in, if any. For video without a `threshold`, it reads no other.
    pub fn cluster_of(&self, name: impl Into<Name>, options: &ClusterOptions) -> Result<Option<Cluster>> {
        self.cluster_around(self.named(&name.into())?.content, options)
    }

    /// The cluster that has this content, if any. An [id](Cluster::id) is the hash of a member, so this finds a
    /// cluster also after regrouping has given it another.
    pub fn cluster_with(&self, hash: ContentHash, options: &ClusterOptions) -> Result<Option<Cluster>> {
        self.view.get(HASHES, &hash)?.map_or(Ok(None), |id| self.cluster_around(id, options))
    }

    /// The [id](Cluster::id) of the cluster that an item is in, if any, without reading its members.
    pub fn cluster_id_of(&self, name: impl Into<Name>) -> Result<Option<ContentHash>> {
        let head = self.roll(None)?.head_of(self.named(&name.into())?.content)?;
        head.map(|(head, _)| Ok(self.node(head)?.hash)).transpose()
    }

    fn cluster_around(&self, id: ContentId, options: &ClusterOptions) -> Result<Option<Cluster>> {
        let roll = self.roll(options.threshold)?;
        let Some((head, _)) = roll.head_of(id)? else { return Ok(None) };
        Assembler::new(self, options).cluster(&*roll.roster(head)?)
    }
}

/// The first clusters among those read so far.
struct Top<'a> {
    options: &'a ClusterOptions,
    clusters: BTreeMap<Rank, Cluster>,
}

impl Top<'_> {
    fn add(&mut self, cluster: Option<Cluster>) {
        let Some(cluster) = cluster else { return };
        let footing =
            Footing { gain_bytes: cluster.gain_bytes(), items: cluster.members.len() as u32, id: cluster.id };
        self.clusters.insert(Rank::new(self.options.order.by_bound(), footing), cluster);
        if self.options.top.is_some_and(|top| self.clusters.len() > top) {
            self.clusters.pop_last();
        }
    }

    fn ends_before(&self, rank: Rank) -> bool {
        self.options.top == Some(self.clusters.len()) && self.clusters.keys().next_back() < Some(&rank)
    }
}
