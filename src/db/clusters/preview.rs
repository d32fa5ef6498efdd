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
use crate::db::{ClusterOptions, Item, Result};
use crate::store::held;

/// Those of a hundred pages, in some megabytes.
const KEPT_PREVIEWS: usize = 2048;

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

/// The state of a cluster, the options, and the number of members shown.
type Occasion = (Revision, ClusterOptions, usize);

impl Preview {
    pub(super) fn new(mut cluster: Cluster, members: usize) -> Preview {
        let (size, gain_bytes) = (cluster.members.len() as u64, cluster.gain_bytes());
        let (sites, earliest) = (cluster.sites(), cluster.earliest().map(|member| member.item.clone()));
        cluster.members[1..].sort_by_key(|member| !member.is_selected);
        cluster.members.truncate(members.max(1));
        cluster.members.shrink_to_fit();
        Preview { cluster, size, gain_bytes, sites, earliest }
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
        let (key, occasion) =
            ((head, self.options.filter.is_empty()), (roll.revision(head)?, self.options.clone(), members));
        let known =
            kept().get(&key).filter(|it| !snapshot.is_draft && it.0 == occasion).map(|it| it.1.clone());
        if let Some(known) = known
            && known
                .cluster
                .members
                .iter()
                .all(|member| self.drives.presence(&member.item) == member.presence)
        {
            return Ok(Some(known));
        }
        let preview = self.assemble(&*roll.roster(head)?)?.map(|cluster| Preview::new(cluster, members));
        if let Some(large) = preview.as_ref().filter(|it| !snapshot.is_draft && it.size > members as u64) {
            let mut kept = kept();
            if kept.len() >= KEPT_PREVIEWS {
                kept.clear();
            }
            kept.insert(key, (occasion, large.clone()));
        }
        Ok(preview)
    }
}
