//! From a cluster's contents to its items: which one to keep, and what is to be gained.

use std::collections::BTreeSet;

use super::keep::{Merits, choose};
use super::origin::Age;
use super::protected::Protected;
use super::roster::Roster;
use super::standing::Standing;
use super::{Cluster, ClusterOptions, Member};
use crate::copy::Relation;
use crate::db::{Drives, Item, Result, Snapshot};

/// A member that is yet to be compared with the copy to keep.
struct Entrant<'a> {
    standing: &'a Standing,
    member: Member,
    file_id: Option<(u64, u64)>,
}

/// Reads clusters under one set of options, and looks at each drive once.
pub(super) struct Assembler<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) options: &'a ClusterOptions,
    protected: Protected,
    pub(super) drives: Drives,
}

impl<'a> Assembler<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, options: &'a ClusterOptions) -> Assembler<'a> {
        Assembler { snapshot, options, protected: Protected::new(&options.protect), drives: Drives::new() }
    }

    /// `None` unless the roster's contents have two or more names, of which the filter admits one.
    pub(super) fn cluster(&mut self, roster: &Roster) -> Result<Option<Cluster>> {
        for node in roster.nodes() {
            if self.snapshot.has_admitted_item(node.id, &self.options.filter)? {
                return Ok(self.assemble(roster)?.filter(|cluster| cluster.members.len() > 1));
            }
        }
        Ok(None)
    }

    /// `None` if the roster's contents have no name.
    pub(super) fn assemble(&mut self, roster: &Roster) -> Result<Option<Cluster>> {
        let Assembler { snapshot, options, protected, drives } = self;
        let standings = snapshot.standings(roster)?;
        let mut entrants = Vec::new();
        for standing in &standings {
            let items = snapshot.items_of(standing.node.id)?.into_iter();
            entrants.extend(items.map(|item| Entrant::new(standing, item, protected, drives)));
        }
        entrants.sort_by(|a, b| a.member.item.name.cmp(&b.member.item.name));
        if entrants.is_empty() {
            return Ok(None);
        }
        let merits: Vec<Merits> = entrants.iter().map(Entrant::merits).collect();
        let (place, reason) = choose(&merits, options.keep);
        let choices: Vec<_> = merits.iter().map(|merits| merits.choice).collect();
        let latest = choices.iter().flatten().max().copied();
        for (entrant, choice) in entrants.iter_mut().zip(choices) {
            entrant.member.is_chosen = choice.is_some() && choice == latest;
        }
        entrants[..=place].rotate_right(1);

        let kept = entrants[0].standing;
        // Deleting one path to a file frees nothing while a protected path to it stays.
        let protected_files: BTreeSet<_> =
            entrants.iter().filter(|it| it.member.is_protected).filter_map(|it| it.file_id).collect();
        let (mut files, mut members) = (BTreeSet::new(), Vec::new());
        for Entrant { standing, mut member, file_id } in entrants {
            member.relation = snapshot.relation(standing, kept)?;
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
}

impl Snapshot {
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
            is_chosen: false,
            is_retired: standing.is_retired,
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
