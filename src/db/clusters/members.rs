//! From a cluster's contents to its items: which one to keep, and what is to be gained.

use std::collections::BTreeSet;

use super::keep::{Merits, choose};
use super::origin::Age;
use super::protected::Protected;
use super::roster::Roster;
use super::standing::Standing;
use super::{Cluster, ClusterOptions, Member};
use crate::copy::Relation;
use crate::db::{Drives, Filter, Item, Result, Snapshot};

/// A member that is yet to be compared with the copy to keep.
struct Entrant<'a> {
    standing: &'a Standing,
    member: Member,
    file_id: Option<(u64, u64)>,
}

impl Snapshot {
    /// `None` unless the roster's contents have two or more names, of which the filter admits one.
    pub(super) fn cluster(
        &self,
        roster: &Roster,
        options: &ClusterOptions,
        protected: &Protected,
        drives: &mut Drives,
    ) -> Result<Option<Cluster>> {
        if !self.is_selected(roster, &options.filter)? {
            return Ok(None);
        }
        let standings = self.standings(roster)?;
        let mut entrants = Vec::new();
        for standing in &standings {
            let items = self.items_of(standing.node.id)?.into_iter();
            entrants.extend(items.map(|item| Entrant::new(standing, item, protected, drives)));
        }
        entrants.sort_by(|a, b| a.member.item.name.cmp(&b.member.item.name));
        if entrants.len() < 2 {
            return Ok(None);
        }
        let merits: Vec<Merits> = entrants.iter().map(Entrant::merits).collect();
        let (place, reason) = choose(&merits, options.keep);
        entrants[..=place].rotate_right(1);

        let kept = entrants[0].standing;
        // Deleting one path to a file frees nothing while a protected path to it stays.
        let protected_files: BTreeSet<_> =
            entrants.iter().filter(|it| it.member.is_protected).filter_map(|it| it.file_id).collect();
        let (mut files, mut members) = (BTreeSet::new(), Vec::new());
        for Entrant { standing, mut member, file_id } in entrants {
            member.relation = self.relation(standing, kept)?;
            member.is_link = file_id.is_some_and(|file_id| !files.insert(file_id));
            member.is_selected = options.filter.admits(&member.item);
            let stays = members.is_empty()
                || !member.is_selected
                || member.is_protected
                || file_id.is_some_and(|id| protected_files.contains(&id));
            let frees_space = member.presence.is_available() && member.item.is_loose() && !member.is_link;
            if !stays && frees_space && matches!(member.relation, Relation::Same | Relation::PartOf) {
                member.gain_bytes = member.item.facts.as_ref().map_or(0, |facts| facts.size_bytes);
            }
            members.push(member);
        }
        Ok(Some(Cluster { id: roster.core[0].hash, density: roster.density, members, reason }))
    }

    fn is_selected(&self, roster: &Roster, filter: &Filter) -> Result<bool> {
        for node in roster.nodes() {
            if filter.is_empty() || self.items_of(node.id)?.iter().any(|item| filter.admits(item)) {
                return Ok(true);
            }
        }
        Ok(false)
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

impl<'a> Entrant<'a> {
    fn new(standing: &'a Standing, item: Item, protected: &Protected, drives: &mut Drives) -> Entrant<'a> {
        let ((presence, file_id), is_protected) = (drives.look_at(&item), protected.covers(&item));
        let member = Member {
            item,
            relation: Relation::Same,
            presence,
            is_protected,
            is_link: false,
            is_selected: true,
            gain_bytes: 0,
        };
        Entrant { standing, member, file_id }
    }

    fn merits(&self) -> Merits<'_> {
        let item = &self.member.item;
        Merits {
            is_available: self.member.presence.is_available() && !item.is_revisit(),
            choice: self.standing.choice.as_ref().map(|(rank, name)| (*rank, *name == item.name)),
            is_protected: self.member.is_protected,
            age: Age::of(item),
            standing: self.standing,
            point_count: item.point_count,
            facts: item.facts.as_ref(),
        }
    }
}
