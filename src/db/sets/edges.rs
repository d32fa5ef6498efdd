//! Each set's nearest earlier sets, and the groups that those edges make.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::{Reach, Wanted};
use crate::cluster::{Bond, Group, Rules, natural_threshold, regroup};
use crate::db::content::ContentId;
use crate::db::graph::Node;
use crate::db::tables::{HASHES, NEAREST};
use crate::db::{Error, Result, Snapshot};
use crate::index::LINKS_PER_ITEM;
use crate::measure::Measure;

/// An insertion looks at 4,096 places at most, and compares three times as many sets as it links to. So its
/// cost does not grow with the store. A near copy has a near place, and is among the first.
const INSERTION: Reach = Reach::Bounded { leaves: 64, comparisons: 3 * LINKS_PER_ITEM };

/// Two live contents, the later first, and their distance.
pub(in crate::db) type SetEdge = ([Node; 2], f32);

impl Snapshot {
    /// The live sets before this one that are nearest to it, with their distances by the store's own method.
    pub(in crate::db) fn nearest_earlier(&self, id: ContentId) -> Result<Vec<(ContentId, f32)>> {
        let (rows, profile) = (self.points_of(id.0)?, &self.shared.profile);
        if !profile.is_telling(rows) {
            return Ok(Vec::new());
        }
        let is_telling = |id: ContentId| {
            Ok::<_, Error>(profile.radii.is_none() || profile.is_telling(self.points_of(id.0)?))
        };
        let hit_count = |id| Ok((self.entry(id)?.is_live && is_telling(id)?).into());
        let (top, within) = (profile.links_per_item(), f32::INFINITY);
        let wanted = Wanted { end: id, hit_count: &hit_count, is_selective: false, top, within };
        if let Some(radii) = profile.radii.filter(|_| profile.is_by_signatures()) {
            let near = self.within_reach(rows, &Wanted { within: radii.of_edge, ..wanted })?;
            return Ok(near.into_iter().take(top).collect());
        }
        let (sliced, method) = (self.shelf(&Measure::Sliced.into(), rows)?, &profile.method);
        let mut nearest = sliced.nearest(self, &*sliced.get(self, id)?, &wanted, INSERTION)?;
        nearest.truncate(top);
        if *method != sliced.fitted.method {
            let shelf = self.shelf(method, rows)?;
            let own = shelf.get(self, id)?;
            for (other, distance) in &mut nearest {
                *distance = shelf.comparer().distance(&own, &*shelf.get(self, *other)?) as f32;
            }
        }
        Ok(nearest)
    }

    /// The edges between live sets, as of the last maintenance.
    pub(in crate::db) fn set_edges(&self) -> Result<Vec<SetEdge>> {
        let live: BTreeMap<_, _> =
            self.view.scan(HASHES, &())?.into_iter().map(|(hash, id)| (id, Node { hash, id })).collect();
        let edges_of = |(id, mut nearest): (ContentId, Vec<(ContentId, f32)>)| {
            let Some(&node) = live.get(&id) else { return Ok(Vec::new()) };
            // A crowd of copies may have hung on the sets that were removed.
            if nearest.iter().any(|(other, _)| !live.contains_key(other)) {
                nearest = self.nearest_earlier(id)?;
            }
            Ok(nearest
                .into_iter()
                .filter_map(|(other, length)| Some(([node, *live.get(&other)?], length)))
                .collect())
        };
        let edges = self.view.scan(NEAREST, &())?.into_par_iter().map(edges_of);
        Ok(self.in_parallel(|| edges.collect::<Result<Vec<Vec<_>>>>())?.concat())
    }

    /// The threshold that the sets are grouped at unless another is given.
    pub(in crate::db) fn set_threshold(&self, edges: &[SetEdge]) -> f32 {
        self.shared.profile.radii.map(|radii| radii.of_edge).unwrap_or_else(|| {
            let mut nodes: Vec<_> = edges.iter().flat_map(|(ends, _)| ends.map(|node| node.id)).collect();
            nodes.sort_unstable();
            nodes.dedup();
            let number = |node: Node| nodes.partition_point(|&id| id < node.id);
            natural_threshold(
                nodes.len(),
                edges.iter().map(|&(ends, length)| (ends.map(number), length)).collect(),
            )
        })
    }

    /// The groups that the edges up to `max_distance` make, under people's verdicts.
    pub(in crate::db) fn set_groups(&self, edges: &[SetEdge], max_distance: f32) -> Result<Vec<Group<Node>>> {
        let mut bonds: BTreeMap<Node, Vec<(Node, Bond)>> = BTreeMap::new();
        for &([a, b], distance) in edges.iter().filter(|(_, distance)| *distance <= max_distance) {
            bonds.entry(a).or_default().push((b, Bond::Match { distance }));
            bonds.entry(b).or_default().push((a, Bond::Match { distance }));
        }
        for (node, other, verdict) in self.all_verdicts()? {
            bonds.entry(node).or_default().push((other, verdict.into()));
        }
        let nodes: Vec<_> = bonds.keys().copied().collect();
        let bonds_of = |node| Ok(bonds.remove(&node).unwrap_or_default());
        regroup(nodes, bonds_of, Rules { edges_per_node: self.shared.profile.links_per_item(), max_distance })
    }
}
