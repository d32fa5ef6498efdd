//! Each video's place in a cluster, and each cluster's sums. Whatever changes the one keeps the other true.

use serde::{Deserialize, Serialize};

use super::{Disturbance, Stakes};
use crate::cluster::Role;
use crate::db::content::ContentId;
use crate::db::tables::{MEMBERS, OCCURRENCES, SEATS, TALLIES};
use crate::db::{Result, Snapshot};
use crate::store::Key;

/// A video's place in a cluster.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::db) struct Seat {
    pub(in crate::db) head: ContentId,
    /// What it is to the whole copies, unless it is one of them.
    pub(super) guest: Option<Role>,
    /// Whether it is in the core of a crowd.
    pub(in crate::db) is_core: bool,
    pub(super) weight: Weight,
}

/// What a video's names add to its cluster. An item in an archive has no bytes that could be freed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::db) struct Weight {
    pub(super) items: u32,
    pub(super) bytes: u64,
    /// Of any one of them.
    pub(super) least_bytes: u64,
}

/// A count of a video's names, or a change in that.
#[derive(Clone, Copy, Default)]
pub(in crate::db) struct Names {
    pub(in crate::db) all: i32,
    /// Those that are not inside an archive.
    pub(in crate::db) loose: i32,
}

impl Weight {
    /// With more or fewer names of a file of this size.
    fn with(self, names: Names, size_bytes: u64) -> Weight {
        let items = self.items.wrapping_add_signed(names.all);
        let bytes = self.bytes.wrapping_add(size_bytes.wrapping_mul(i64::from(names.loose).cast_unsigned()));
        let are_all_loose = items > 0 && bytes == size_bytes.wrapping_mul(items.into());
        Weight { items, bytes, least_bytes: if are_all_loose { size_bytes } else { 0 } }
    }
}

/// The sums over a cluster's seats.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::db) struct Tally {
    pub(in crate::db) copies: u32,
    /// Between the whole copies.
    pub(in crate::db) links: u32,
    pub(super) in_core: u32,
    pub(super) items: u32,
    pub(super) bytes: u64,
    /// As `RANKS` has it.
    pub(in crate::db) ranked_as: Option<Stakes>,
    /// The length of the points column when the cluster last changed. It tells a reader that what it remembers is stale.
    pub(in crate::db) changed_at: u64,
}

/// A key that lists a cluster's members by their role, and then the smallest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::db) struct MemberKey {
    pub(in crate::db) guest: Option<Role>,
    pub(super) least_bytes: u64,
    pub(in crate::db) id: ContentId,
}

/// In the order of their keys.
pub(super) const ROLES: [Option<Role>; 3] = [None, Some(Role::Part), Some(Role::Whole)];

impl Seat {
    /// The head of its group of whole copies, unless it is a guest.
    pub(super) fn group(&self) -> Option<ContentId> {
        self.guest.is_none().then_some(self.head)
    }

    pub(super) fn key(&self, id: ContentId) -> (ContentId, MemberKey) {
        (self.head, MemberKey { guest: self.guest, least_bytes: self.weight.least_bytes, id })
    }
}

impl Tally {
    /// Adds a seat, or with a `sign` of -1 takes it away.
    pub(super) fn count(&mut self, seat: &Seat, sign: i32) {
        let add = |sum: &mut u32, part: u32| *sum = sum.wrapping_add(part.wrapping_mul(sign.cast_unsigned()));
        add(&mut self.copies, seat.guest.is_none().into());
        add(&mut self.in_core, seat.is_core.into());
        add(&mut self.items, seat.weight.items);
        self.bytes = self.bytes.wrapping_add(seat.weight.bytes.wrapping_mul(i64::from(sign).cast_unsigned()));
    }
}

impl Snapshot {
    pub(in crate::db) fn seat(&self, id: ContentId) -> Result<Seat> {
        Ok(self.view.require(SEATS, &id)?)
    }

    pub(in crate::db) fn tally(&self, head: ContentId) -> Result<Tally> {
        Ok(self.view.get(TALLIES, &head)?.unwrap_or_default())
    }

    /// A cluster's whole copies, or its guests of one role.
    pub(super) fn seated(
        &self,
        head: ContentId,
        guest: Option<Role>,
    ) -> impl Iterator<Item = Result<MemberKey>> {
        self.view.stream(MEMBERS, &(head, guest)).map(|entry| Ok(entry?.0.1))
    }

    /// Counts all of a content's names.
    pub(in crate::db) fn weight_of(&self, id: ContentId) -> Result<Weight> {
        let (size_bytes, mut names) = (self.size_bytes_of(id)?, Names::default());
        for (_, at) in self.view.scan(OCCURRENCES, &id)? {
            names.all += 1;
            names.loose += i32::from(size_bytes > 0 && self.occurrence_at(at)?.is_loose());
        }
        Ok(Weight::default().with(names, size_bytes))
    }

    fn size_bytes_of(&self, id: ContentId) -> Result<u64> {
        Ok(self.record(id)?.video.facts().map_or(0, |facts| facts.size_bytes))
    }

    /// Follows the changes to a video's names. A new one starts alone.
    pub(in crate::db) fn weigh(&mut self, id: ContentId, disturbance: &mut Disturbance) -> Result<()> {
        let (former, names) =
            (self.view.get(SEATS, &id)?, disturbance.renamed.remove(&id).unwrap_or_default());
        let weight = former.map(|seat| seat.weight).unwrap_or_default().with(names, self.size_bytes_of(id)?);
        // Content that was stored before may have verdicts waiting for it.
        if former.is_none() && !self.verdicts_of(self.node(id)?.hash)?.is_empty() {
            disturbance.judged.insert(id);
        }
        let seat = former.unwrap_or(Seat { head: id, guest: None, is_core: false, weight });
        disturbance.retallied.insert(seat.head);
        self.replace_seat(id, former, Some(Seat { weight, ..seat }), disturbance)
    }

    pub(super) fn reseat(&mut self, id: ContentId, seat: Seat, disturbance: &mut Disturbance) -> Result<()> {
        self.replace_seat(id, Some(self.seat(id)?), Some(seat), disturbance)
    }

    /// It must have no links left.
    pub(super) fn unseat(&mut self, id: ContentId, disturbance: &mut Disturbance) -> Result<()> {
        // If it is a head, its crowd needs another.
        disturbance.dissolved.insert(id);
        self.replace_seat(id, self.view.get(SEATS, &id)?, None, disturbance)
    }

    pub(super) fn count_links(
        &mut self,
        head: ContentId,
        more: i32,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        self.retally(head, disturbance, |tally| tally.links = tally.links.wrapping_add_signed(more))
    }

    fn replace_seat(
        &mut self,
        id: ContentId,
        former: Option<Seat>,
        new: Option<Seat>,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        if former == new {
            return Ok(());
        }
        if let Some(seat) = former {
            self.view.remove(SEATS, &id);
            self.view.remove(MEMBERS, &seat.key(id));
            self.retally(seat.head, disturbance, |tally| tally.count(&seat, -1))?;
        }
        if let Some(seat) = new {
            self.view.put(SEATS, &id, &seat)?;
            self.view.put(MEMBERS, &seat.key(id), &())?;
            self.retally(seat.head, disturbance, |tally| tally.count(&seat, 1))?;
        }
        let Some(former) = former else { return Ok(()) };
        if new.is_none_or(|new| (new.head, new.guest) != (former.head, former.guest)) {
            self.carry_links(id, [Some(former), new].map(|seat| seat?.group()), disturbance)?;
            self.unsettle_around(id, former, new, disturbance)?;
        }
        Ok(())
    }

    /// Counts the links of a video that leaves one group for another.
    fn carry_links(
        &mut self,
        id: ContentId,
        heads: [Option<ContentId>; 2],
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        let groups =
            self.copies_of(id).map(|other| Ok(self.seat(other?)?.group())).collect::<Result<Vec<_>>>()?;
        for (head, sign) in heads.into_iter().zip([-1, 1]).filter_map(|(head, sign)| Some((head?, sign))) {
            let links = groups.iter().filter(|&&group| group == Some(head)).count();
            self.count_links(head, sign * links as i32, disturbance)?;
        }
        Ok(())
    }

    fn retally(
        &mut self,
        head: ContentId,
        disturbance: &mut Disturbance,
        change: impl FnOnce(&mut Tally),
    ) -> Result<()> {
        let mut tally = self.tally(head)?;
        change(&mut tally);
        disturbance.retallied.insert(head);
        Ok(self.view.put(TALLIES, &head, &tally)?)
    }
}

impl Key for Option<Role> {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.push(self.map_or(0, |role| 1 + role as u8));
    }

    fn read(bytes: &mut &[u8]) -> Option<Option<Role>> {
        ROLES.get(usize::from(*bytes.split_off_first()?)).copied()
    }
}

impl Key for MemberKey {
    fn write(&self, bytes: &mut Vec<u8>) {
        (self.guest, (self.least_bytes.to_be_bytes(), self.id)).write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<MemberKey> {
        let (guest, (least_bytes, id)) = Key::read(bytes)?;
        Some(MemberKey { guest, least_bytes: u64::from_be_bytes(least_bytes), id })
    }
}
