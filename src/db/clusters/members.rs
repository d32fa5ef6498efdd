//! From a cluster's contents to its items: how they compare, which one to keep, and what is to be gained.

use std::collections::{BTreeMap, BTreeSet};

use super::file::{Protected, is_loose, look_at};
use super::keep::{Keep, Merits, choose};
use super::roster::Roster;
use super::{Cluster, Member};
use crate::copy::{Comparison, Relation};
use crate::db::content::ContentId;
use crate::db::graph::Node;
use crate::db::tables::{CHOSEN, ContentEntry, RETIRED};
use crate::db::{Item, Name, Result, Snapshot};

/// A copy is cropped if it shows less than this share of what another shows. The fit is good to a few
/// hundredths on each side.
const UNCROPPED_SHARE: f32 = 0.9;

/// A copy is framed if its picture fills less than this share of the frame.
const UNFRAMED_SHARE: f32 = 0.9;

/// One content of a cluster, as it compares with the others.
struct Standing {
    node: Node,
    is_core: bool,
    /// What it shares with the longest video counts at that one's speed, so slow motion is not more footage.
    footage_s: f32,
    is_cropped: bool,
    is_framed: bool,
    is_retired: bool,
    choice: Option<(u64, Name)>,
}

/// A member that is yet to be compared with the copy to keep.
struct Entrant<'a> {
    standing: &'a Standing,
    member: Member,
    file_id: Option<(u64, u64)>,
}

impl Snapshot {
    /// `None` unless the roster's contents have two or more names.
    pub(super) fn cluster(
        &self,
        roster: &Roster,
        keep: Keep,
        protected: &Protected,
    ) -> Result<Option<Cluster>> {
        let standings = self.standings(roster)?;
        let mut entrants = Vec::new();
        for standing in &standings {
            let items = self.items_of(standing.node.id)?.into_iter();
            entrants.extend(items.map(|item| Entrant::new(standing, item, protected)));
        }
        entrants.sort_by(|a, b| a.member.item.name.cmp(&b.member.item.name));
        let merits: Option<Vec<Merits>> = entrants.iter().map(Entrant::merits).collect();
        let Some(merits) = merits.filter(|merits| merits.len() > 1) else { return Ok(None) };
        let (place, reason) = choose(&merits, keep);
        entrants[..=place].rotate_right(1);

        let kept = entrants[0].standing;
        // Deleting one path to a file frees nothing while a protected path to it stays.
        let protected_files: BTreeSet<_> =
            entrants.iter().filter(|it| it.member.is_protected).filter_map(|it| it.file_id).collect();
        let (mut files, mut members) = (BTreeSet::new(), Vec::new());
        for Entrant { standing, mut member, file_id } in entrants {
            member.relation = self.relation(standing, kept)?;
            member.is_link = file_id.is_some_and(|file_id| !files.insert(file_id));
            let stays = members.is_empty()
                || member.is_protected
                || file_id.is_some_and(|id| protected_files.contains(&id));
            let frees_space = member.presence.is_available() && is_loose(&member.item) && !member.is_link;
            if !stays && frees_space && matches!(member.relation, Relation::Same | Relation::PartOf) {
                member.gain_bytes = member.item.facts.as_ref().map_or(0, |facts| facts.size_bytes);
            }
            members.push(member);
        }
        Ok(Some(Cluster { id: roster.core[0].hash, density: roster.density, members, reason }))
    }

    fn standings(&self, roster: &Roster) -> Result<Vec<Standing>> {
        let entry = |node: Node| Ok((node.id, self.entry(node.id)?));
        let entries = roster.nodes().map(entry).collect::<Result<BTreeMap<ContentId, ContentEntry>>>()?;
        let longest =
            roster.nodes().max_by(|a, b| entries[&a.id].footage_s.total_cmp(&entries[&b.id].footage_s));

        let mut standings = Vec::new();
        for (place, node) in roster.nodes().enumerate() {
            let own = entries[&node.id];
            let (mut footage_s, mut is_cropped) = (own.footage_s, false);
            for (other, comparison) in self.matches_of(node.id)? {
                let Some((theirs, best)) = entries.get(&other.id).zip(comparison.segments().first()) else {
                    continue;
                };
                let shared = |[.., width, height]: [f32; 4], of: &ContentEntry| {
                    (width * height / of.picture_share).min(1.0)
                };
                let transform = best.transform;
                is_cropped |= shared(transform.item_region, theirs)
                    < UNCROPPED_SHARE * shared(transform.query_region, &own);
                if Some(other) == longest {
                    footage_s = theirs.footage_s + unshared_s(&comparison);
                }
            }
            standings.push(Standing {
                node,
                is_core: place < roster.core.len(),
                footage_s,
                is_cropped,
                is_framed: own.picture_share < UNFRAMED_SHARE,
                is_retired: self.view.get(RETIRED, &node.hash)?.is_some(),
                choice: self.view.get(CHOSEN, &node.hash)?,
            });
        }
        Ok(standings)
    }

    /// By their own match if they have one, and else by their places in the cluster.
    fn relation(&self, member: &Standing, kept: &Standing) -> Result<Relation> {
        if member.node == kept.node {
            return Ok(Relation::Same);
        }
        let direct = self.stored_match(member.node.id, kept.node.id)?.and_then(|found| found.relation());
        Ok(direct.unwrap_or(match (member.is_core, kept.is_core) {
            (true, true) => Relation::Same,
            _ if member.footage_s < kept.footage_s => Relation::PartOf,
            _ => Relation::Contains,
        }))
    }
}

/// How much more footage only the query has than only the item has.
fn unshared_s(comparison: &Comparison) -> f32 {
    let only_in_query = comparison.query.footage.minus(&comparison.in_query());
    only_in_query.seconds() - comparison.item.footage.minus(&comparison.in_item()).seconds()
}

impl<'a> Entrant<'a> {
    fn new(standing: &'a Standing, item: Item, protected: &Protected) -> Entrant<'a> {
        let ((presence, file_id), is_protected) = (look_at(&item), protected.covers(&item));
        let member =
            Member { item, relation: Relation::Same, presence, is_protected, is_link: false, gain_bytes: 0 };
        Entrant { standing, member, file_id }
    }

    fn merits(&self) -> Option<Merits<'_>> {
        let Standing { footage_s, is_cropped, is_framed, is_retired, .. } = *self.standing;
        let item = &self.member.item;
        Some(Merits {
            is_available: self.member.presence.is_available(),
            is_retired,
            choice: self.standing.choice.as_ref().map(|(rank, name)| (*rank, *name == item.name)),
            is_protected: self.member.is_protected,
            modified_ns: item.stamp.map(|stamp| stamp.modified_ns),
            footage_s,
            is_cropped,
            is_framed,
            facts: item.facts.as_ref()?,
        })
    }
}
