//! Keeps the excerpts, and the videos that add a little, attached as [`attach`](crate::cluster::attach) would.
//!
//! There, lone videos choose in turn, the longest first, and each choice depends only on earlier ones. So it is
//! enough to ask again, in that order, those that a change could sway.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use super::{Disturbance, Node, Seat};
use crate::cluster::{Role, claims, is_main_part};
use crate::copy::Link;
use crate::db::content::ContentId;
use crate::db::{Result, Snapshot};

/// When a video chooses: by the bits of its length, which are in the order of lengths, and then by its hash.
type Turn = (Reverse<u32>, Node);

impl Snapshot {
    pub(super) fn settle_guests(&mut self, disturbance: &mut Disturbance) -> Result<()> {
        let mut waiting = BTreeSet::new();
        loop {
            for head in mem::take(&mut disturbance.reopened) {
                for member in self.seated(head, None) {
                    self.unsettle_claims_on(member?.id, disturbance)?;
                }
            }
            for id in self.take_live(&mut disturbance.unsure)? {
                if self.group_of(id)?.1 == 1 {
                    waiting.insert(self.turn_of(id)?);
                }
            }
            let Some(turn @ (_, Node { id, .. })) = waiting.pop_first() else { return Ok(()) };
            let (head, guest) = self.choice(turn)?.map_or((id, None), |(host, role)| (host, Some(role)));
            self.reseat(id, Seat { head, guest, ..self.seat(id)? }, disturbance)?;
        }
    }

    /// Notes those that a video's move to another cluster, or its death, could sway.
    pub(super) fn unsettle_around(
        &self,
        id: ContentId,
        former: Seat,
        new: Option<Seat>,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        self.unsettle_claims_on(id, disturbance)?;
        disturbance.unsure.extend(self.kept_apart_from(self.node(id)?)?.iter().map(|other| other.id));
        disturbance.unsure.extend([Some(former), new].into_iter().flatten().map(|seat| seat.head));
        if former.guest == Some(Role::Part) {
            disturbance.reopened.insert(former.head);
        }
        if let Some(Seat { head, guest: guest @ Some(Role::Part), .. }) = new {
            self.seated(head, guest)
                .try_for_each(|part| part.map(|it| _ = disturbance.unsure.insert(it.id)))?;
        }
        Ok(())
    }

    /// Notes a video, and those that lie within it or around it.
    pub(super) fn unsettle_claims_on(&self, id: ContentId, disturbance: &mut Disturbance) -> Result<()> {
        let links = self.links_of(id)?.into_iter().filter(|(_, link)| !matches!(link, Link::Same { .. }));
        disturbance.unsure.extend(links.map(|(other, _)| other).chain([id]));
        Ok(())
    }

    /// The head of the cluster that a lone video attaches to, and its role there.
    fn choice(&self, turn @ (_, node): Turn) -> Result<Option<(ContentId, Role)>> {
        let links = self.links_of(node.id)?;
        let may_claim = |link: &Link| match link {
            Link::Same { .. } => false,
            Link::PartOf(_) => true,
            Link::Contains(inclusion) => is_main_part(inclusion.share),
        };
        if !links.iter().any(|(_, link)| may_claim(link))
            || !self.guests_before(turn, node.id, Role::Part)?.is_empty()
            || !self.guests_before(turn, node.id, Role::Whole)?.is_empty()
        {
            return Ok(None);
        }

        let (mut parts, mut groups) = (Vec::new(), BTreeMap::new());
        for link @ (other, _) in links {
            let (head, size) = self.group_of(other)?;
            groups.insert(other, (self.node(head)?, size));
            parts.extend(self.part(node, link)?);
        }
        let group_of = |node: Node| groups.get(&node.id).copied().unwrap_or((node, 1));
        for claim in claims(group_of, &parts).into_iter().filter(|claim| claim.node == node) {
            if self.admits(claim.host.id, claim.role, turn)? {
                return Ok(Some((claim.host.id, claim.role)));
            }
        }
        Ok(None)
    }

    fn admits(&self, host: ContentId, role: Role, turn @ (_, node): Turn) -> Result<bool> {
        if self.head_at(turn, host)? != host {
            return Ok(false);
        }
        for other in self.kept_apart_from(node)? {
            if self.head_at(turn, other.id)? == host {
                return Ok(false);
            }
        }
        let taken = if role == Role::Part { self.guests_before(turn, host, role)? } else { Vec::new() };
        taken.into_iter().try_fold(true, |all, part| Ok(all && self.are_matched(node.id, part)?))
    }

    /// The head of a video's cluster, as of a turn.
    fn head_at(&self, turn: Turn, id: ContentId) -> Result<ContentId> {
        let seat = self.seat(id)?;
        Ok(if seat.guest.is_none() || self.turn_of(id)? < turn { seat.head } else { id })
    }

    fn guests_before(&self, turn: Turn, head: ContentId, role: Role) -> Result<Vec<ContentId>> {
        let earlier = |id| Ok((self.turn_of(id)? < turn).then_some(id));
        self.seated(head, Some(role)).filter_map(|it| it.and_then(|it| earlier(it.id)).transpose()).collect()
    }

    /// The head and the size of a video's group of whole copies. A guest is alone in its own.
    fn group_of(&self, id: ContentId) -> Result<(ContentId, usize)> {
        let Some(head) = self.seat(id)?.group() else { return Ok((id, 1)) };
        Ok((head, self.tally(head)?.copies as usize))
    }

    fn turn_of(&self, id: ContentId) -> Result<Turn> {
        Ok((Reverse(self.entry(id)?.footage_s.to_bits()), self.node(id)?))
    }
}
