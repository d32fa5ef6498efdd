//! The list of the clusters at one threshold, whether they are stored or made afresh.

use std::borrow::Cow;
use std::sync::Arc;

use super::grouping::{Basis, Grouping};
use super::roster::Roster;
use crate::db::content::ContentId;
use crate::db::graph::{Rank, Stakes, Tally};
use crate::db::tables::{MEMBERS, RANKS, SEATS, SIZES};
use crate::db::{Result, Snapshot};

type Listing<'a, T> = Box<dyn Iterator<Item = Result<T>> + 'a>;

/// Each cluster goes by its head.
pub(super) struct Roll<'a> {
    snapshot: &'a Snapshot,
    /// `None` if the clusters are the stored ones.
    fresh: Option<Arc<Grouping>>,
}

/// Changes whenever the store changes what a cluster shows.
#[derive(PartialEq)]
pub(super) enum Revision {
    /// With the generation.
    Stored(u32, Tally),
    Fresh(Basis),
}

impl Snapshot {
    pub(super) fn roll(&self, threshold: Option<f32>) -> Result<Roll<'_>> {
        let fresh = (!self.stores_clusters(threshold)).then(|| self.grouping(threshold));
        Ok(Roll { snapshot: self, fresh: fresh.transpose()? })
    }
}

impl Roll<'_> {
    /// The heads on the ladder of `first`, from there on.
    pub(super) fn ranked_from(&self, first: Rank) -> Listing<'_, (Rank, ContentId)> {
        match &self.fresh {
            Some(fresh) => {
                let ranked = fresh.ranks.range(first..).take_while(move |(rank, _)| rank.by == first.by);
                Box::new(ranked.map(|(&rank, &head)| Ok((rank, head))))
            }
            None => Box::new(self.snapshot.view.stream_from(RANKS, &first.by, &first).map(|it| Ok(it?))),
        }
    }

    /// The head of the cluster that some content is in, and its stakes.
    pub(super) fn head_of(&self, id: ContentId) -> Result<Option<(ContentId, Stakes)>> {
        if let Some(fresh) = &self.fresh {
            return Ok(fresh.heads.get(&id).map(|head| (*head, fresh.clusters[head].1)));
        }
        // What a batch has only just inserted has no seat yet.
        let Some(seat) = self.snapshot.view.get(SEATS, &id)? else { return Ok(None) };
        Ok(Some(seat.head).zip(self.snapshot.tally(seat.head)?.ranked_as))
    }

    pub(super) fn members(&self, head: ContentId) -> Listing<'_, ContentId> {
        match &self.fresh {
            Some(fresh) => Box::new(fresh.clusters[&head].0.nodes().map(|node| Ok(node.id))),
            None => Box::new(self.snapshot.view.stream(MEMBERS, &head).map(|entry| Ok(entry?.0.1.id))),
        }
    }

    pub(super) fn roster(&self, head: ContentId) -> Result<Cow<'_, Roster>> {
        match &self.fresh {
            Some(fresh) => Ok(Cow::Borrowed(&fresh.clusters[&head].0)),
            None => self.snapshot.stored_roster(head).map(Cow::Owned),
        }
    }

    /// How many clusters have each number of items.
    pub(super) fn sizes(&self) -> Result<Vec<(u32, u64)>> {
        match &self.fresh {
            Some(fresh) => Ok(Vec::from_iter(fresh.sizes.clone())),
            None => Ok(self.snapshot.view.scan(SIZES, &())?),
        }
    }

    pub(super) fn revision(&self, head: ContentId) -> Result<Revision> {
        Ok(match &self.fresh {
            Some(fresh) => Revision::Fresh(fresh.basis),
            None => Revision::Stored(self.snapshot.view.generation(), self.snapshot.tally(head)?),
        })
    }
}
