//! A cluster cut down to one row of a list.
//!
//! Choosing the copy to keep takes all the members. So an open store remembers the rows of the clusters that are
//! larger than a row, until they change or one of the files shown does.

use std::collections::HashMap;
use std::sync::Mutex;

use super::Cluster;
use super::members::Assembler;
use super::roll::{Revision, Roll};
use crate::db::content::ContentId;
use crate::db::{ClusterOptions, ClusterOrder, Item, Result};
use crate::store::held;

/// Those of a hundred pages, in some megabytes.
const KEPT_PREVIEWS: usize = 2048;

/// A row is kept with at least so many members, so that it serves lists of any usual width.
const KEPT_MEMBERS: usize = 12;

/// A cluster, or an item that is in none, as a [page](super::Page) lists it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Preview {
    /// With only its first members: the copy to keep, then those that the filter admits, and then the others.
    pub cluster: Cluster,
    /// The number of items in the whole cluster.
    pub size: u64,
    /// The space to gain in the whole cluster.
    pub gain_bytes: u64,
    /// The [sites](Cluster::sites) of the whole cluster.
    pub sites: Vec<String>,
    /// The [earliest](Cluster::earliest) item of the whole cluster.
    pub earliest: Option<Item>,
}

/// By their heads, and whether there was no filter: a search must not push out the rows of the plain list.
#[derive(Default)]
pub(in crate::db) struct PreviewCache(Mutex<HashMap<(ContentId, bool), (Occasion, Preview)>>);

/// The state of a cluster, and the options that bear on its row.
type Occasion = (Revision, ClusterOptions);

impl Preview {
    pub(super) fn new(mut cluster: Cluster, members: usize) -> Preview {
        let (size, gain_bytes) = (cluster.members.len() as u64, cluster.gain_bytes());
        let (sites, earliest) = (cluster.sites(), cluster.earliest().map(|member| member.item.clone()));
        cluster.members[1..].sort_by_key(|member| !member.is_selected);
        Preview { cluster, size, gain_bytes, sites, earliest }.showing(members)
    }

    fn showing(mut self, members: usize) -> Preview {
        self.cluster.members.truncate(members.max(1));
        self.cluster.members.shrink_to_fit();
        self
    }
}

impl Assembler<'_> {
    pub(super) fn preview(
        &mut self,
        roll: &Roll,
        head: ContentId,
        members: usize,
    ) -> Result<Option<Preview>> {
        let snapshot = self.snapshot;
        let kept = || held(&snapshot.shared.previews.0);
        let key = (head, self.options.filter.is_empty());
        let occasion = (roll.revision(head)?, self.options.clone().order(ClusterOrder::default()).top(None));
        let known = kept()
            .get(&key)
            .filter(|(then, row)| *then == occasion && row.cluster.members.len() >= members)
            .map(|(_, row)| row.clone().showing(members));
        if let Some(known) = known.filter(|_| !snapshot.is_draft)
            && known.cluster.members.iter().all(|it| self.drives.presence(&it.item) == it.presence)
        {
            return Ok(Some(known));
        }
        let Some(cluster) = self.assemble(&*roll.roster(head)?)? else { return Ok(None) };
        let row = Preview::new(cluster, members.max(KEPT_MEMBERS));
        if !snapshot.is_draft && row.size > row.cluster.members.len() as u64 {
            let mut kept = kept();
            if kept.len() >= KEPT_PREVIEWS {
                kept.clear();
            }
            kept.insert(key, (occasion, row.clone()));
        }
        Ok(Some(row.showing(members)))
    }
}
