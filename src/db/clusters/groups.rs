//! Groups that no match crosses, for splitting a data set.

use std::collections::BTreeMap;

use crate::cluster::Partition;
use crate::copy::is_only_common;
use crate::db::content::ContentId;
use crate::db::tables::MATCHES;
use crate::db::{Item, Result, Snapshot, Verdict};
use crate::points::ContentHash;

/// An item with its cluster and its group; see [`Snapshot::groups`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct GroupedItem {
    /// Its name, facts and metadata.
    pub item: Item,
    /// The [id](crate::db::Cluster::id) of its cluster, or its own hash if it is in none.
    pub cluster: ContentHash,
    /// The least hash in its group.
    pub group: ContentHash,
}

impl Snapshot {
    /// Every item in the order of the names, with a group that a split of the data set should keep on one side.
    ///
    /// A cluster has only copies of one video. A group also has whatever shares footage with a member, and so on:
    /// excerpts, overlaps, and compilations with all their sources. Common footage, such as an intro, joins nothing.
    /// `threshold` is that of [`ClusterOptions`](crate::db::ClusterOptions). It goes by the last maintenance.
    pub fn groups(&self, threshold: Option<f32>) -> Result<Vec<GroupedItem>> {
        let mut partition = Partition::new(self.totals()?.next_content as usize);
        let mut join = |ids: [ContentId; 2]| _ = partition.join(ids.map(|id| id.0 as usize));
        let mut clusters = BTreeMap::new();
        for roster in self.fresh_rosters(threshold)? {
            let head = roster.core[0];
            for node in roster.nodes() {
                clusters.insert(node.id, head.hash);
                join([head.id, node.id]);
            }
        }
        self.sharing_pairs(threshold)?.into_iter().for_each(join);

        let (mut rows, mut least) = (Vec::new(), BTreeMap::new());
        for item in self.items() {
            let item = item?;
            let id = self.named(&item.name)?.content;
            let set = partition.set_of(id.0 as usize);
            least.entry(set).and_modify(|hash| *hash = item.hash.min(*hash)).or_insert(item.hash);
            rows.push((clusters.get(&id).copied().unwrap_or(item.hash), set, item));
        }
        Ok(rows
            .into_iter()
            .map(|(cluster, set, item)| GroupedItem { item, cluster, group: least[&set] })
            .collect())
    }

    /// The pairs that a search would call a match, up to this distance.
    fn sharing_pairs(&self, threshold: Option<f32>) -> Result<Vec<[ContentId; 2]>> {
        let mut pairs = Vec::new();
        for entry in self.view.stream(MATCHES, &()) {
            let ((a, b), Some(comparison)) = entry? else { continue };
            if threshold.is_none_or(|threshold| 1.0 - comparison.score() <= threshold)
                && !is_only_common(&comparison, &self.common_of(a)?, &self.common_of(b)?)
                && self.verdict_between(self.node(a)?.hash, self.node(b)?.hash)? != Some(Verdict::Different)
            {
                pairs.push([a, b]);
            }
        }
        Ok(pairs)
    }
}
