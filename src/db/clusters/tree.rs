//! What holds a cluster together, and what of that no person has looked at.

use std::collections::BTreeMap;

use super::Cluster;
use crate::cluster::spanning_tree;
use crate::copy::Link;
use crate::db::content::ContentId;
use crate::db::tables::HASHES;
use crate::db::verdict::verdict_on;
use crate::db::{Result, Snapshot, Verdict};

/// One edge of a cluster's spanning tree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Branch {
    /// The place among [`Cluster::members`] of the end that is nearer to the copy to keep.
    pub parent: usize,
    /// That of the other end.
    pub child: usize,
    /// What joins them.
    pub kind: BranchKind,
    /// Their distance, unless nothing but a verdict joins them.
    pub distance: Option<f32>,
}

/// What joins two members of a cluster, the surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum BranchKind {
    /// They have the same bytes.
    Identical,
    /// A person said that they are the same.
    Judged,
    /// They match as whole copies, or are point sets near each other.
    Copy,
    /// One is a part of the other.
    Excerpt,
}

impl BranchKind {
    /// The name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            BranchKind::Identical => "identical",
            BranchKind::Judged => "verdict",
            BranchKind::Copy => "match",
            BranchKind::Excerpt => "excerpt",
        }
    }
}

impl Snapshot {
    /// The surest and then the shortest edges that connect a cluster, from the copy to keep outwards: each parent
    /// comes before its children.
    pub fn spanning_tree(&self, cluster: &Cluster) -> Result<Vec<Branch>> {
        let mut edges = self.edges_within(cluster)?;
        let length = |edge: &Branch| edge.distance.unwrap_or(f32::INFINITY);
        edges.sort_by(|a, b| a.kind.cmp(&b.kind).then(length(a).total_cmp(&length(b))));
        let tree = spanning_tree(cluster.members.len(), edges.iter().map(|edge| [edge.parent, edge.child]));
        Ok(tree
            .into_iter()
            .map(|(number, [parent, child])| Branch { parent, child, ..edges[number] })
            .collect())
    }

    /// The branches of the [spanning tree](Snapshot::spanning_tree) that rest on simdb's word alone, the longest
    /// first. Once none is left, a person has vouched for the whole cluster.
    pub fn unjudged_pairs(&self, cluster: &Cluster) -> Result<Vec<Branch>> {
        let mut branches = self.spanning_tree(cluster)?;
        branches.retain(|branch| matches!(branch.kind, BranchKind::Copy | BranchKind::Excerpt));
        branches.sort_by(|a, b| b.distance.unwrap_or(0.0).total_cmp(&a.distance.unwrap_or(0.0)));
        Ok(branches)
    }

    fn edges_within(&self, cluster: &Cluster) -> Result<Vec<Branch>> {
        let (mut places, mut edges) = (BTreeMap::new(), Vec::new());
        for (child, member) in cluster.members.iter().enumerate() {
            let Some(id) = self.view.get(HASHES, &member.item.hash)? else { continue };
            let parent = *places.entry(id).or_insert(child);
            if parent != child {
                edges.push(Branch { parent, child, kind: BranchKind::Identical, distance: Some(0.0) });
            }
        }
        for (&id, &child) in &places {
            let verdicts = self.verdicts_of(cluster.members[child].item.hash)?;
            let judged = verdicts.iter().map(|(other, _)| (other.id, BranchKind::Judged, None));
            for (other, kind, distance) in self.earlier_edges_of(id)?.into_iter().chain(judged) {
                let kind = match verdict_on(&verdicts, other) {
                    Some(Verdict::Different) => continue,
                    Some(Verdict::Same) => BranchKind::Judged,
                    None => kind,
                };
                edges.extend(places.get(&other).map(|&parent| Branch { parent, child, kind, distance }));
            }
        }
        Ok(edges)
    }

    fn earlier_edges_of(&self, id: ContentId) -> Result<Vec<(ContentId, BranchKind, Option<f32>)>> {
        if !self.holds_video() && !self.is_recording(id)? {
            let nearest = self.live_nearest_earlier(id)?.into_iter();
            return Ok(nearest.map(|(other, distance)| (other, BranchKind::Copy, Some(distance))).collect());
        }
        let edge = |(other, link)| match link {
            Link::Same { distance } => Ok((other, BranchKind::Copy, Some(distance))),
            _ => Ok((other, BranchKind::Excerpt, self.stored_match(id, other)?.map(|it| 1.0 - it.score()))),
        };
        self.links_of(id)?.into_iter().filter(|(other, _)| *other < id).map(edge).collect()
    }
}
