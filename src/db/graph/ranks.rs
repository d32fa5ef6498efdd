//! The clusters in order, and counted by size, so that a page of them or their statistics needs no others read.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::seats::ROLES;
use super::{Tally, Weight};
use crate::db::content::ContentId;
use crate::db::records::POINTS;
use crate::db::tables::{RANKS, SIZES, TALLIES};
use crate::db::{Result, Snapshot};
use crate::points::{ContentHash, named_choice};
use crate::store::Key;

/// The largest file is sought among this many of each role, the smallest first. Among more, one file matters little.
const WEIGHED_MEMBERS: usize = 64;

named_choice! {
    /// Which clusters come first. Equals go by their ids.
    #[derive(Default, PartialOrd, Ord)]
    pub enum ClusterOrder as "order" {
        /// Those with the most space to gain, and then the largest.
        #[default]
        Gain = "gain",
        /// Those with the most items.
        Size = "size",
    }
}

impl ClusterOrder {
    /// The ladder on which no cluster comes later than it truly does.
    pub(in crate::db) fn by_bound(self) -> Ladder {
        if self == ClusterOrder::Gain { Ladder::MostGain } else { Ladder::Size }
    }

    /// The ladder that is nearest to the true order.
    pub(in crate::db) fn by_estimate(self) -> Ladder {
        if self == ClusterOrder::Gain { Ladder::LikelyGain } else { Ladder::Size }
    }
}

/// An order that the clusters are stored in.
// The order of the variants is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::db) enum Ladder {
    MostGain,
    Size,
    LikelyGain,
}

const LADDERS: [Ladder; 3] = [Ladder::MostGain, Ladder::Size, Ladder::LikelyGain];

/// What is known of a cluster of two or more items without choosing the copy to keep.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::db) struct Stakes {
    /// The gain if the smallest file is kept.
    most_bytes: u64,
    /// The gain if the largest is.
    likely_bytes: u64,
    pub(in crate::db) items: u32,
}

impl Stakes {
    /// Of a cluster with these members.
    pub(in crate::db) fn of(weights: &[Weight]) -> Option<Stakes> {
        let items = weights.iter().map(|weight| weight.items).sum();
        let bytes = weights.iter().fold(0, |sum, weight| weight.bytes.wrapping_add(sum));
        Stakes::new(items, bytes, &Vec::from_iter(weights.iter().map(|weight| weight.least_bytes)))
    }

    fn new(items: u32, bytes: u64, sizes_bytes: &[u64]) -> Option<Stakes> {
        let without = |kept: Option<&u64>| bytes.saturating_sub(kept.copied().unwrap_or(0));
        let (most_bytes, likely_bytes) =
            (without(sizes_bytes.iter().min()), without(sizes_bytes.iter().max()));
        (items > 1).then_some(Stakes { most_bytes, likely_bytes, items })
    }

    pub(in crate::db) fn rank(self, by: Ladder, id: ContentHash) -> Rank {
        let gain_bytes = if by == Ladder::MostGain { self.most_bytes } else { self.likely_bytes };
        Rank::new(by, Footing { gain_bytes, items: self.items, id })
    }

    pub(in crate::db) fn ranks(self, id: ContentHash) -> [Rank; 3] {
        LADDERS.map(|by| self.rank(by, id))
    }
}

/// What a cluster is ranked by.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::db) struct Footing {
    pub(in crate::db) gain_bytes: u64,
    pub(in crate::db) items: u32,
    pub(in crate::db) id: ContentHash,
}

/// A cluster's place on one ladder: the less, the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::db) struct Rank {
    pub(in crate::db) by: Ladder,
    gain_and_items: Reverse<(u64, u32)>,
    id: ContentHash,
}

impl Rank {
    pub(in crate::db) fn new(by: Ladder, Footing { gain_bytes, items, id }: Footing) -> Rank {
        let gain_bytes = if by == Ladder::Size { 0 } else { gain_bytes };
        Rank { by, gain_and_items: Reverse((gain_bytes, items)), id }
    }

    /// Before any cluster's.
    pub(in crate::db) fn first(by: Ladder) -> Rank {
        Rank::new(by, Footing { gain_bytes: u64::MAX, items: u32::MAX, id: [0; 32].into() })
    }

    pub(in crate::db) fn footing(self) -> Footing {
        let Reverse((gain_bytes, items)) = self.gain_and_items;
        Footing { gain_bytes, items, id: self.id }
    }
}

impl Snapshot {
    pub(super) fn stakes(&self, head: ContentId, tally: &Tally) -> Result<Option<Stakes>> {
        if tally.items < 2 {
            return Ok(None);
        }
        let members = ROLES.into_iter().flat_map(|role| self.seated(head, role).take(WEIGHED_MEMBERS));
        let sizes_bytes = members.map(|member| Ok(member?.least_bytes)).collect::<Result<Vec<_>>>()?;
        Ok(Stakes::new(tally.items, tally.bytes, &sizes_bytes))
    }

    /// Follows a change to a cluster.
    pub(super) fn rerank(&mut self, head: ContentId) -> Result<()> {
        let tally = self.tally(head)?;
        let ranked_as = self.stakes(head, &tally)?;
        if ranked_as != tally.ranked_as {
            let hash = self.node(head)?.hash;
            if let Some(former) = tally.ranked_as {
                former.ranks(hash).iter().for_each(|rank| self.view.remove(RANKS, rank));
                self.count_size(former.items, -1)?;
            }
            if let Some(new) = ranked_as {
                new.ranks(hash).iter().try_for_each(|rank| self.view.put(RANKS, rank, &head))?;
                self.count_size(new.items, 1)?;
            }
        }
        if tally.items == 0 {
            self.view.remove(TALLIES, &head);
            return Ok(());
        }
        let changed_at = self.view.end(POINTS).bytes();
        Ok(self.view.put(TALLIES, &head, &Tally { ranked_as, changed_at, ..tally })?)
    }

    fn count_size(&mut self, items: u32, more: i64) -> Result<()> {
        match self.view.get(SIZES, &items)?.unwrap_or(0).saturating_add_signed(more) {
            0 => self.view.remove(SIZES, &items),
            count => self.view.put(SIZES, &items, &count)?,
        }
        Ok(())
    }
}

impl Key for Ladder {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(*self as u8);
    }

    fn read(bytes: &mut &[u8]) -> Option<Ladder> {
        LADDERS.get(usize::from(*bytes.split_off_first()?)).copied()
    }
}

impl Key for Rank {
    fn write(&self, bytes: &mut Vec<u8>) {
        let Reverse((gain_bytes, items)) = self.gain_and_items;
        ((self.by, (!gain_bytes).to_be_bytes()), (!items, self.id)).write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Rank> {
        let ((by, gain_bytes), (items, id)): (_, (u32, _)) = Key::read(bytes)?;
        Some(Rank { by, gain_and_items: Reverse((!u64::from_be_bytes(gain_bytes), !items)), id })
    }
}
