//! Which contents each cluster has.

use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::{Group, Part, attach};
use crate::copy::{Link, link};
use crate::db::content::ContentId;
use crate::db::graph::Node;
use crate::db::tables::{GROUPS, HASHES, MATCHES, OCCURRENCES, VERDICTS};
use crate::db::{Result, Snapshot, Verdict};

/// The contents of one cluster.
pub(super) struct Roster {
    /// The whole copies, in order.
    pub(super) core: Vec<Node>,
    /// Excerpts, and videos that add something to a copy.
    pub(super) attached: Vec<Node>,
    pub(super) density: f32,
}

impl Roster {
    fn new(core: Vec<Node>, density: f32) -> Roster {
        Roster { core, attached: Vec::new(), density }
    }

    pub(super) fn nodes(&self) -> impl Iterator<Item = Node> + '_ {
        self.core.iter().chain(&self.attached).copied()
    }
}

impl Snapshot {
    pub(super) fn rosters(&self, threshold: Option<f32>) -> Result<Vec<Roster>> {
        let mut rosters = if self.holds_video() {
            self.video_rosters(threshold)?
        } else {
            let edges = self.set_edges()?;
            of_several(self.set_groups(&edges, threshold.unwrap_or_else(|| self.set_threshold(&edges)))?)
        };
        let listed: BTreeSet<ContentId> =
            rosters.iter().flat_map(Roster::nodes).map(|node| node.id).collect();
        for names in self.view.scan(OCCURRENCES, &())?.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let ((id, _), _) = names[0];
            if names.len() > 1 && !listed.contains(&id) {
                rosters.push(Roster::new(vec![self.node(id)?], 1.0));
            }
        }
        Ok(rosters)
    }

    fn video_rosters(&self, threshold: Option<f32>) -> Result<Vec<Roster>> {
        let groups =
            threshold.map_or_else(|| self.stored_groups(), |threshold| self.groups_within(threshold))?;
        let parts = self.parts(threshold.unwrap_or(f32::INFINITY))?;
        let are_matched = |a: Node, b: Node| self.stored_match(a.id, b.id).map(|stored| stored.is_some());
        let attached = attach(groups.iter().map(|group| &group.core[..]), &parts, are_matched)?;

        let mut rosters: BTreeMap<Node, Roster> =
            groups.into_iter().map(|group| (group.core[0], group)).collect();
        for (node, host) in attached {
            let roster = rosters.entry(host).or_insert_with(|| Roster::new(vec![host], 1.0));
            let verdicts = self.verdicts_of(node.hash)?;
            let mut kept_apart = verdicts.iter().filter(|(_, verdict)| *verdict == Verdict::Different);
            if !kept_apart.any(|(other, _)| roster.nodes().any(|member| member == *other)) {
                roster.attached.push(node);
            }
        }

        Ok(rosters.into_values().collect())
    }

    fn stored_groups(&self) -> Result<Vec<Roster>> {
        let mut rosters = Vec::new();
        for (_, group) in self.view.scan(GROUPS, &())? {
            let core = group.members.into_iter().map(|id| self.node(id)).collect::<Result<_>>()?;
            rosters.push(Roster::new(core, group.density));
        }
        Ok(rosters)
    }

    fn groups_within(&self, max_distance: f32) -> Result<Vec<Roster>> {
        let nodes = self.view.scan(HASHES, &())?.into_iter().map(|(hash, id)| Node { hash, id });
        Ok(of_several(self.groups_around(nodes.collect(), max_distance)?))
    }

    /// Every match in which one video lies within the other.
    fn parts(&self, max_distance: f32) -> Result<Vec<Part<Node>>> {
        let mut parts = Vec::new();
        for id in (0..self.index_state()?.matched).map(ContentId) {
            let common = self.common_of(id)?;
            for ((_, other), comparison) in self.view.scan(MATCHES, &id)? {
                let Some(comparison) = comparison.filter(|it| 1.0 - it.score() <= max_distance) else {
                    continue;
                };
                let (part, whole, inclusion) = match link(&comparison, &common, &self.common_of(other)?) {
                    Some(Link::PartOf(inclusion)) => (self.node(id)?, self.node(other)?, inclusion),
                    Some(Link::Contains(inclusion)) => (self.node(other)?, self.node(id)?, inclusion),
                    Some(Link::Same { .. }) | None => continue,
                };
                if self.view.get(VERDICTS, &(part.hash, whole.hash))?.is_none() {
                    parts.push(Part { part, whole, inclusion });
                }
            }
        }
        Ok(parts)
    }
}

fn of_several(groups: Vec<Group<Node>>) -> Vec<Roster> {
    groups
        .into_iter()
        .filter(|it| it.members.len() > 1)
        .map(|it| Roster::new(it.members, it.density))
        .collect()
}
