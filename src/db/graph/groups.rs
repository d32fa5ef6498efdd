//! Keeps the groups of whole copies current, without reading the core of a crowd.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::{Disturbance, Node, Seat};
use crate::cluster::{CROWD_NODES, Patch, Quota, Rules, holds_together, regroup_near};
use crate::db::content::ContentId;
use crate::db::{Result, Snapshot};
use crate::index::{CROWD_LINKS, LINKS_PER_ITEM};

pub(in crate::db) const QUOTA: Quota = Quota { to_all: LINKS_PER_ITEM, beyond: CROWD_LINKS };

/// The repair of a core reads this many of a video's links. They include those of its own insertion, which lead
/// towards the crowd's first members, where all ways meet.
const REPAIR_LINKS: usize = 2 * LINKS_PER_ITEM;

impl Snapshot {
    pub(super) fn settle_groups(&mut self, disturbance: &mut Disturbance) -> Result<()> {
        for id in self.take_live(&mut disturbance.judged)? {
            let seat = self.seat(id)?;
            disturbance.dissolved.extend(seat.is_core.then_some(seat.head));
            disturbance.relinked.insert(id);
        }
        self.repair_cores(disturbance)?;
        self.regroup(disturbance)?;

        // Only now is it known whether each crowd is still large and dense.
        for &head in &disturbance.retallied {
            let tally = self.tally(head)?;
            let (copies, links) = (tally.copies as usize, tally.links as usize);
            if tally.in_core > 0 && (copies < CROWD_NODES || !QUOTA.is_dense(copies, links)) {
                disturbance.dissolved.insert(head);
                disturbance.relinked.insert(head);
            }
        }
        self.regroup(disturbance)
    }

    /// Takes out of each core what hangs on it by one link or none, and makes sure that the rest holds together.
    fn repair_cores(&mut self, disturbance: &mut Disturbance) -> Result<()> {
        let mut pending = self.take_live(&mut disturbance.frayed)?;
        let mut frayed: BTreeMap<ContentId, BTreeSet<ContentId>> = BTreeMap::new();
        while let Some(id) = pending.pop() {
            let seat = self.seat(id)?;
            if !seat.is_core || disturbance.dissolved.contains(&seat.head) {
                continue;
            }
            disturbance.relinked.insert(id);
            let holders =
                self.neighbours_in_core(id, seat.head, usize::MAX).take(2).collect::<Result<Vec<_>>>()?;
            if holders.len() > 1 {
                frayed.entry(seat.head).or_default().insert(id);
            } else {
                frayed.entry(seat.head).or_default().remove(&id);
                self.reseat(id, Seat { is_core: false, ..seat }, disturbance)?;
                pending.extend(holders);
            }
        }
        for (head, frayed) in frayed {
            if !holds_together(&frayed, |id| self.neighbours_in_core(id, head, REPAIR_LINKS).collect())? {
                disturbance.dissolved.insert(head);
            }
        }
        Ok(())
    }

    /// Among the first `limit` of its links.
    fn neighbours_in_core(
        &self,
        id: ContentId,
        head: ContentId,
        limit: usize,
    ) -> impl Iterator<Item = Result<ContentId>> {
        let in_core = move |other| Ok((self.core_of(other)? == Some(head)).then_some(other));
        self.copies_of(id).take(limit).filter_map(move |other| other.and_then(in_core).transpose())
    }

    /// The head of the crowd in whose core it is.
    fn core_of(&self, id: ContentId) -> Result<Option<ContentId>> {
        self.seat(id).map(|seat| seat.is_core.then_some(seat.head))
    }

    fn regroup(&mut self, disturbance: &mut Disturbance) -> Result<()> {
        let nodes =
            |ids: Vec<ContentId>| ids.into_iter().map(|id| self.node(id)).collect::<Result<BTreeSet<_>>>();
        let touched = nodes(self.take_live(&mut disturbance.relinked)?)?;
        let mut dissolved = nodes(mem::take(&mut disturbance.dissolved).into_iter().collect())?;
        let patches = loop {
            let patches = regroup_near(
                touched.iter().copied(),
                |node| self.bonds_of(node),
                |node| self.core_of(node.id)?.map(|head| self.node(head)).transpose(),
                &mut dissolved,
                Rules { quota: QUOTA, max_distance: f32::INFINITY },
            )?;
            let count = dissolved.len();
            for patch in &patches {
                dissolved.extend(self.deposed_by(patch)?);
            }
            if dissolved.len() == count {
                break patches;
            }
        };
        patches.iter().try_for_each(|patch| self.seat_patch(patch, disturbance))
    }

    /// The heads of crowds that this shows to be heads no longer. Hashes are as good as random, so that befalls a
    /// crowd of n members once in n changes.
    fn deposed_by(&self, patch: &Patch<Node>) -> Result<Vec<Node>> {
        let outranked = patch.crowd.filter(|head| patch.members.first().is_some_and(|first| first < head));
        let mut deposed = Vec::from_iter(outranked);
        for &member in patch.members.iter().filter(|&&member| Some(member) != patch.crowd) {
            if self.tally(member.id)?.in_core > 0 {
                deposed.push(member);
            }
        }
        Ok(deposed)
    }

    fn seat_patch(&mut self, patch: &Patch<Node>, disturbance: &mut Disturbance) -> Result<()> {
        let is_alone = patch.crowd.is_none() && patch.members.len() == 1;
        for member in &patch.members {
            let seat = self.seat(member.id)?;
            if !is_alone || seat.guest.is_none() {
                let (head, is_core) =
                    (patch.crowd.unwrap_or(patch.members[0]), patch.core.binary_search(member));
                let seat = Seat { head: head.id, guest: None, is_core: is_core.is_ok(), ..seat };
                self.reseat(member.id, seat, disturbance)?;
            }
            // Claims depend on the size of a group, which may have changed even if this seat has not.
            self.unsettle_claims_on(member.id, disturbance)?;
        }
        Ok(())
    }
}
