//! The clusters in order, and counted by size, so that a page of them or their statistics needs no others read.

use std::cmp::Reverse;

use super::Tally;
use super::seats::ROLES;
use crate::db::content::ContentId;
use crate::db::tables::{RANKS, SIZES, TALLIES};
use crate::db::{Result, Snapshot};
use crate::points::ContentHash;
use crate::store::Key;

/// Which clusters come first. Equals go by their ids.
// The order of the variants is part of the file format.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClusterOrder {
    /// Those with the most space to gain, and then the largest.
    #[default]
    Gain,
    /// Those with the most items.
    Size,
}

pub(super) const ORDERS: [ClusterOrder; 2] = [ClusterOrder::Gain, ClusterOrder::Size];

/// A cluster's place in one order: the less, the earlier.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::db) struct Rank {
    order: ClusterOrder,
    gain_and_items: Reverse<(u64, u32)>,
    id: ContentHash,
}

impl Rank {
    pub(in crate::db) fn new(order: ClusterOrder, (gain_bytes, items): (u64, u32), id: ContentHash) -> Rank {
        let gain_bytes = if order == ClusterOrder::Gain { gain_bytes } else { 0 };
        Rank { order, gain_and_items: Reverse((gain_bytes, items)), id }
    }
}

impl Snapshot {
    /// The most that a cluster could gain, whichever copy is kept, and its items; `None` unless it has two.
    pub(super) fn stakes(&self, head: ContentId, tally: &Tally) -> Result<Option<(u64, u32)>> {
        if tally.items < 2 {
            return Ok(None);
        }
        let mut least_bytes = tally.bytes;
        for smallest in ROLES.into_iter().filter_map(|role| self.seated(head, role).next()) {
            least_bytes = least_bytes.min(smallest?.least_bytes);
        }
        Ok(Some((tally.bytes - least_bytes, tally.items)))
    }

    /// Follows a change of a cluster's tally.
    pub(super) fn rerank(&mut self, head: ContentId) -> Result<()> {
        let tally = self.tally(head)?;
        let ranked_as = self.stakes(head, &tally)?;
        if ranked_as != tally.ranked_as {
            let hash = self.node(head)?.hash;
            if let Some(former @ (_, items)) = tally.ranked_as {
                ORDERS.iter().for_each(|&order| self.view.remove(RANKS, &Rank::new(order, former, hash)));
                self.count_size(items, -1)?;
            }
            if let Some(new @ (_, items)) = ranked_as {
                ORDERS
                    .iter()
                    .try_for_each(|&order| self.view.put(RANKS, &Rank::new(order, new, hash), &head))?;
                self.count_size(items, 1)?;
            }
            self.view.put(TALLIES, &head, &Tally { ranked_as, ..tally })?;
        }
        if tally.items == 0 {
            self.view.remove(TALLIES, &head);
        }
        Ok(())
    }

    fn count_size(&mut self, items: u32, more: i64) -> Result<()> {
        match self.view.get(SIZES, &items)?.unwrap_or(0).saturating_add_signed(more) {
            0 => self.view.remove(SIZES, &items),
            count => self.view.put(SIZES, &items, &count)?,
        }
        Ok(())
    }
}

impl Key for ClusterOrder {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(*self as u8);
    }

    fn read(bytes: &mut &[u8]) -> Option<ClusterOrder> {
        ORDERS.get(usize::from(*bytes.split_off_first()?)).copied()
    }
}

impl Key for Rank {
    fn write(&self, bytes: &mut Vec<u8>) {
        let Reverse((gain_bytes, items)) = self.gain_and_items;
        ((self.order, (!gain_bytes).to_be_bytes()), (!items, self.id)).write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Rank> {
        let ((order, gain_bytes), (items, id)): (_, (u32, _)) = Key::read(bytes)?;
        Some(Rank { order, gain_and_items: Reverse((!u64::from_be_bytes(gain_bytes), !items)), id })
    }
}
