//! All the clusters at once, from the links alone: for another threshold, and to check the stored ones by.

use std::collections::{BTreeMap, BTreeSet};

use super::{Node, QUOTA, Seat, Tally};
use crate::cluster::{Group, Role, Rules, attach, regroup};
use crate::db::content::ContentId;
use crate::db::tables::{HASHES, MEMBERS, RANKS, SEATS, SIZES, TALLIES};
use crate::db::{Result, Snapshot};

/// The groups, lone videos too, and the head and role of each lone video that attaches.
type Seating = (Vec<Group<Node>>, BTreeMap<Node, (Node, Role)>);

impl Snapshot {
    /// By the matches up to this distance.
    pub(in crate::db) fn seating(&self, max_distance: f32) -> Result<Seating> {
        let nodes: Vec<_> =
            self.view.scan(HASHES, &())?.into_iter().map(|(hash, id)| Node { hash, id }).collect();
        let mut parts = Vec::new();
        for &node in &nodes {
            for link in self.links_of(node.id)?.into_iter().filter(|(other, _)| *other < node.id) {
                if let Some(part) = self.part(node, link)?
                    && self.stored_match(node.id, link.0)?.is_none_or(|it| 1.0 - it.score() <= max_distance)
                {
                    parts.push(part);
                }
            }
        }
        let groups = regroup(nodes, |node| self.bonds_of(node), Rules { quota: QUOTA, max_distance })?;
        let guests = attach(
            groups.iter().map(|group| &group.members[..]),
            &parts,
            |a, b| self.are_matched(a.id, b.id),
            |node| self.kept_apart_from(node),
        )?;
        Ok((groups, guests))
    }

    /// Whether a video's links are those that its matches make.
    pub(in crate::db) fn audit_links(&self, id: ContentId) -> Result<()> {
        let mut links = Vec::new();
        for (other, comparison) in self.matches_of(id)? {
            links.extend(Some(other.id).zip(self.link_of([id, other.id], &comparison)?));
        }
        self.expect(links == self.links_of(id)?, "links")
    }

    /// Whether the links give the stored seats, and those the stored sums and ranks.
    pub(in crate::db) fn audit_clusters(&self) -> Result<()> {
        let (groups, guests) = self.seating(f32::INFINITY)?;
        let mut seats = BTreeMap::new();
        for (group, node) in groups.iter().flat_map(|group| group.members.iter().map(move |it| (group, it))) {
            let (head, guest) = guests.get(node).map_or((group.members[0], None), |it| (it.0, Some(it.1)));
            let (is_core, weight) = (group.core.binary_search(node).is_ok(), self.weight_of(node.id)?);
            seats.insert(node.id, Seat { head: head.id, guest, is_core, weight });
        }
        self.expect(seats == self.view.scan(SEATS, &())?.into_iter().collect(), "clusters")?;
        let members: BTreeSet<_> = seats.iter().map(|(&id, seat)| (seat.key(id), ())).collect();
        self.expect(members.into_iter().eq(self.view.scan(MEMBERS, &())?), "clusters' members")?;

        let mut tallies: BTreeMap<ContentId, Tally> = BTreeMap::new();
        for (&id, seat) in &seats {
            let tally = tallies.entry(seat.head).or_default();
            tally.count(seat, 1);
            for other in self.copies_of(id) {
                let other = other?;
                let is_within =
                    seat.guest.is_none() && seats.get(&other).and_then(Seat::group) == seat.group();
                tally.links += u32::from(other < id && is_within);
            }
        }
        let (mut ranks, mut sizes) = (BTreeMap::new(), BTreeMap::new());
        for (&head, tally) in &mut tallies {
            tally.ranked_as = self.stakes(head, tally)?;
            tally.changed_at = self.tally(head)?.changed_at;
            if let Some(stakes) = tally.ranked_as {
                ranks.extend(stakes.ranks(self.node(head)?.hash).map(|rank| (rank, head)));
                *sizes.entry(tally.items).or_default() += 1;
            }
        }
        self.expect(tallies.into_iter().eq(self.view.scan(TALLIES, &())?), "clusters' sums")?;
        self.expect(ranks.into_iter().eq(self.view.scan(RANKS, &())?), "clusters' ranks")?;
        self.expect(
            sizes == self.view.scan(SIZES, &())?.into_iter().collect::<BTreeMap<_, u64>>(),
            "clusters' sizes",
        )
    }
}
