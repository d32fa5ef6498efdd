//! The stored matches, and what is derived from them: common footage and groups.

use std::collections::BTreeSet;

use super::content::ContentId;
use super::tables::{COMMON, GROUPS, GroupEntry, MATCHES, REMATCH};
use super::{Result, Snapshot};
use crate::align::Spans;
use crate::cluster::{Bond, Group, Rules, regroup};
use crate::copy::{Comparison, Link, common_footage, compare, link};
use crate::index::LINKS_PER_ITEM;
use crate::points::ContentHash;

/// The most comparisons that are made afresh to find one video's common footage. One is usually enough.
const MAX_FRESH_COMPARISONS: usize = 8;

/// Content, ordered by its hash, so that ties do not depend on the order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    pub(super) hash: ContentHash,
    pub(super) id: ContentId,
}

/// The videos whose derived data a commit has made stale.
#[derive(Default)]
pub(super) struct Disturbance {
    /// Those that gained or lost a match.
    pub(super) rematched: BTreeSet<ContentId>,
    /// Those whose group may change for another reason.
    pub(super) rebonded: BTreeSet<ContentId>,
}

impl Snapshot {
    pub(super) fn node(&self, id: ContentId) -> Result<Node> {
        Ok(Node { hash: self.record(id)?.hash, id })
    }

    pub(super) fn common_of(&self, id: ContentId) -> Result<Spans> {
        Ok(self.view.get(COMMON, &id)?.unwrap_or_default())
    }

    pub(super) fn stored_match(&self, query: ContentId, item: ContentId) -> Result<Option<Comparison>> {
        let stored = self.view.get(MATCHES, &(query.max(item), query.min(item)))?.flatten();
        Ok(if query > item { stored } else { stored.map(Comparison::flipped) })
    }

    /// A video's matches, with it as the query.
    pub(super) fn matches_of(&self, id: ContentId) -> Result<Vec<(Node, Comparison)>> {
        let mut matches = Vec::new();
        for ((_, other), stored) in self.view.scan(MATCHES, &id)? {
            let comparison = if stored.is_some() { stored } else { self.stored_match(id, other)? };
            matches.extend(Some(self.node(other)?).zip(comparison));
        }
        Ok(matches)
    }

    /// The common stretches of a video, stored or not, that has these matches.
    pub(super) fn common_from(&self, matches: &[(Node, Comparison)]) -> Result<Spans> {
        // Only in a crowd can two videos share footage without having been compared.
        let mut fresh_left = if matches.len() >= LINKS_PER_ITEM { MAX_FRESH_COMPARISONS } else { 0 };
        common_footage(matches, |a, b| match self.stored_match(a.id, b.id)? {
            None if fresh_left > 0 => {
                fresh_left -= 1;
                Ok(Some(compare(&self.footage(a.id)?, &self.footage(b.id)?)))
            }
            stored => Ok(stored),
        })
    }

    /// The groups of the components that these nodes are in.
    pub(super) fn groups_around(&self, nodes: Vec<Node>, max_distance: f32) -> Result<Vec<Group<Node>>> {
        regroup(nodes, |node| self.bonds_of(node), Rules { edges_per_node: LINKS_PER_ITEM, max_distance })
    }

    fn bonds_of(&self, node: Node) -> Result<Vec<(Node, Bond)>> {
        let (common, mut bonds) = (self.common_of(node.id)?, Vec::new());
        for (other, comparison) in self.matches_of(node.id)? {
            if let Some(Link::Same { distance }) = link(&comparison, &common, &self.common_of(other.id)?) {
                bonds.push((other, Bond::Match { distance }));
            }
        }
        bonds
            .extend(self.verdicts_of(node.hash)?.into_iter().map(|(other, verdict)| (other, verdict.into())));
        Ok(bonds)
    }

    /// Stores a match, in which the later content is the query.
    pub(super) fn connect(
        &mut self,
        [later, earlier]: [ContentId; 2],
        comparison: Comparison,
        disturbance: &mut Disturbance,
    ) -> Result<()> {
        self.view.put(MATCHES, &(later, earlier), &Some(comparison))?;
        self.view.put(MATCHES, &(earlier, later), &None)?;
        disturbance.rematched.extend([later, earlier]);
        Ok(())
    }

    /// Takes content that is about to die out of the graph.
    pub(super) fn disconnect(&mut self, id: ContentId, disturbance: &mut Disturbance) -> Result<()> {
        for other in self.neighbours(id)? {
            // An insertion stops looking once it has enough matches, so a crowd hangs on a few of its members.
            if other > id && self.has_enough_matches(other)? {
                self.view.put(REMATCH, &other, &())?;
            }
            self.view.remove(MATCHES, &(id, other));
            self.view.remove(MATCHES, &(other, id));
            disturbance.rematched.insert(other);
        }
        disturbance.rebonded.extend(self.verdicts_of(self.node(id)?.hash)?.iter().map(|(other, _)| other.id));
        self.view.remove(COMMON, &id);
        self.view.remove(GROUPS, &id);
        self.view.remove(REMATCH, &id);
        Ok(())
    }

    /// Brings common footage and groups up to date. Every commit that changes an edge ends with this.
    pub(super) fn settle(&mut self, disturbance: Disturbance) -> Result<()> {
        // Point sets are grouped when they are read, since their threshold moves with the data.
        if !self.holds_video() {
            return Ok(());
        }
        let Disturbance { rematched, mut rebonded } = disturbance;
        for id in rematched {
            let common = self.common_from(&self.matches_of(id)?)?;
            if common != self.common_of(id)? {
                // Any of its matches may now make another kind of link.
                rebonded.extend(self.neighbours(id)?);
                if common.is_empty() {
                    self.view.remove(COMMON, &id);
                } else {
                    self.view.put(COMMON, &id, &common)?;
                }
            }
            rebonded.insert(id);
        }

        let mut touched = Vec::new();
        for id in rebonded {
            if self.entry(id)?.is_live {
                touched.push(self.node(id)?);
            }
        }
        self.groups_around(touched, f32::INFINITY)?.iter().try_for_each(|group| self.store_group(group))
    }

    /// Writes only what differs, so that an unchanged group costs the commit nothing.
    fn store_group(&mut self, group: &Group<Node>) -> Result<()> {
        let entry = GroupEntry {
            members: group.members.iter().map(|node| node.id).collect(),
            density: group.density,
            branches: group.branches.iter().map(|&(a, b, distance)| (a.id, b.id, distance)).collect(),
        };
        for (place, id) in entry.members.iter().enumerate() {
            let wanted = (place == 0 && entry.members.len() > 1).then_some(&entry);
            match wanted {
                _ if self.view.get(GROUPS, id)?.as_ref() == wanted => {}
                Some(entry) => self.view.put(GROUPS, id, entry)?,
                None => self.view.remove(GROUPS, id),
            }
        }
        Ok(())
    }

    fn has_enough_matches(&self, id: ContentId) -> Result<bool> {
        Ok(self.neighbours(id)?.partition_point(|&other| other < id) >= LINKS_PER_ITEM)
    }

    fn neighbours(&self, id: ContentId) -> Result<Vec<ContentId>> {
        Ok(self.view.scan(MATCHES, &id)?.into_iter().map(|((_, other), _)| other).collect())
    }
}
