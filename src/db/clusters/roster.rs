//! Which contents each cluster has.

use std::collections::{BTreeMap, BTreeSet};

use crate::cluster::Group;
use crate::db::content::ContentId;
use crate::db::graph::{Node, QUOTA};
use crate::db::tables::{MATCHES, MEMBERS, OCCURRENCES};
use crate::db::{Result, Snapshot};

/// The contents of one cluster.
#[derive(Clone)]
pub(in crate::db) struct Roster {
    /// The whole copies, in order.
    pub(in crate::db) core: Vec<Node>,
    /// Excerpts, and videos that add something to a copy, in order.
    pub(super) attached: Vec<Node>,
    pub(super) density: f32,
}

impl Roster {
    fn new(core: Vec<Node>, density: f32) -> Roster {
        Roster { core, attached: Vec::new(), density }
    }

    pub(super) fn alone(node: Node) -> Roster {
        Roster::new(vec![node], 1.0)
    }

    pub(in crate::db) fn nodes(&self) -> impl Iterator<Item = Node> + '_ {
        self.core.iter().chain(&self.attached).copied()
    }
}

impl Snapshot {
    /// Whether the clusters at this threshold are the stored ones.
    pub(super) fn stores_clusters(&self, threshold: Option<f32>) -> bool {
        self.holds_video() && threshold.is_none()
    }

    pub(super) fn stored_roster(&self, head: ContentId) -> Result<Roster> {
        let tally = self.tally(head)?;
        let mut roster = Roster::new(Vec::new(), QUOTA.density(tally.copies as usize, tally.links as usize));
        for ((_, member), ()) in self.view.scan(MEMBERS, &head)? {
            let list = if member.guest.is_none() { &mut roster.core } else { &mut roster.attached };
            list.push(self.node(member.id)?);
        }
        roster.core.sort_unstable();
        roster.attached.sort_unstable();
        self.expect(!roster.core.is_empty(), "clusters").map(|()| roster)
    }

    /// Forms the clusters from all the edges.
    pub(in crate::db) fn fresh_rosters(&self, threshold: Option<f32>) -> Result<Vec<Roster>> {
        let mut rosters = if self.holds_video() {
            self.video_rosters(threshold.unwrap_or(f32::INFINITY))?
        } else {
            self.set_rosters(threshold)?
        };
        let listed: BTreeSet<ContentId> =
            rosters.iter().flat_map(Roster::nodes).map(|node| node.id).collect();
        for names in self.view.scan(OCCURRENCES, &())?.chunk_by(|(a, _), (b, _)| a.0 == b.0) {
            let ((id, _), _) = names[0];
            if names.len() > 1 && !listed.contains(&id) {
                rosters.push(Roster::alone(self.node(id)?));
            }
        }
        Ok(rosters)
    }

    /// Recordings go by their matches, and other sets by their distances. A verdict can join one of each.
    fn set_rosters(&self, threshold: Option<f32>) -> Result<Vec<Roster>> {
        let mut rosters = Vec::new();
        if self.view.stream(MATCHES, &()).next().is_some() {
            for roster in self.video_rosters(threshold.unwrap_or(f32::INFINITY))? {
                let kinds =
                    roster.nodes().map(|node| self.is_recording(node.id)).collect::<Result<Vec<_>>>()?;
                rosters.extend(kinds.contains(&true).then_some(roster));
            }
        }
        let seated: BTreeSet<Node> = rosters.iter().flat_map(Roster::nodes).collect();
        let edges = self.set_edges()?;
        let mut groups = self.set_groups(&edges, threshold.unwrap_or_else(|| self.set_threshold(&edges)))?;
        groups.iter_mut().for_each(|group| group.members.retain(|node| !seated.contains(node)));
        rosters.extend(of_several(groups));
        Ok(rosters)
    }

    fn video_rosters(&self, max_distance: f32) -> Result<Vec<Roster>> {
        let (groups, guests) = self.seating(max_distance)?;
        let mut rosters: BTreeMap<Node, Roster> =
            of_several(groups).into_iter().map(|group| (group.core[0], group)).collect();
        for (node, (host, _)) in guests {
            rosters.entry(host).or_insert_with(|| Roster::alone(host)).attached.push(node);
        }
        Ok(rosters.into_values().collect())
    }
}

fn of_several(groups: Vec<Group<Node>>) -> Vec<Roster> {
    groups
        .into_iter()
        .filter(|it| it.members.len() > 1)
        .map(|it| Roster::new(it.members, it.density))
        .collect()
}
