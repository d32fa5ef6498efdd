//! Each set's nearest earlier sets, and the groups that those edges make.

use std::collections::{BTreeMap, HashMap, hash_map::Entry};

use rayon::prelude::*;

use super::{Reach, Wanted};
use crate::cluster::{Bond, Group, Quota, Rules, natural_threshold, regroup};
use crate::db::content::ContentId;
use crate::db::graph::Node;
use crate::db::tables::{CONTENTS, NEAREST};
use crate::db::{Cancellation, Error, Result, Snapshot};
use crate::index::{LINKS_PER_ITEM, Stages};
use crate::measure::Measure;

/// An insertion looks at 4,096 places at most, and compares twice as many sets as it links to. So its
/// cost does not grow with the store. A near copy has a near place, and is among the first.
const INSERTION: Reach = Reach::Bounded { leaves: 64, comparisons: 2 * LINKS_PER_ITEM };

/// Two live contents, the later first, and their distance.
pub(in crate::db) type SetEdge = ([ContentId; 2], f32);

impl Snapshot {
    /// The live sets before this one that are nearest to it, with their distances by the store's own method.
    pub(in crate::db) fn nearest_earlier(&self, id: ContentId) -> Result<Vec<(ContentId, f32)>> {
        let (rows, profile) = (self.points_of(id.0)?, &self.shared.profile);
        if !profile.is_telling(rows) || self.is_recording(id)? {
            return Ok(Vec::new());
        }
        let is_telling = |id: ContentId| {
            Ok::<_, Error>(if profile.has_histograms() {
                profile.is_telling(self.points_of(id.0)?)
            } else {
                !self.is_recording(id)?
            })
        };
        let are_all_live = self.are_all_live()?;
        let hit_count = |id| Ok(((are_all_live || self.entry(id)?.is_live) && is_telling(id)?).into());
        let (top, within) = (profile.links_per_item(), f32::INFINITY);
        let wanted = Wanted {
            end: id,
            hit_count: &hit_count,
            is_selective: false,
            top,
            within,
            cancellation: &Cancellation::NEVER,
        };
        if let Some(radii) = profile.radii.filter(|_| profile.is_by_signatures()) {
            return self.signature_edges(rows, &Wanted { within: radii.of_edge, ..wanted });
        }
        let (sliced, method) = (self.shelf(&Measure::Sliced.into(), rows)?, &profile.method);
        let mut nearest =
            sliced.nearest(self, &*sliced.get(self, id)?, &wanted, INSERTION, &Stages::default())?;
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

    /// The same, as maintenance stored them unless one has died since.
    pub(in crate::db) fn live_nearest_earlier(&self, id: ContentId) -> Result<Vec<(ContentId, f32)>> {
        let stored = self.view.get(NEAREST, &id)?.unwrap_or_default();
        for &(other, _) in &stored {
            if !self.entry(other)?.is_live {
                return self.in_parallel(|| self.nearest_earlier(id));
            }
        }
        Ok(stored)
    }

    /// Whether no content has ever died, which spares a look-up for each.
    pub(in crate::db) fn are_all_live(&self) -> Result<bool> {
        let totals = self.totals()?;
        Ok(totals.contents == u64::from(totals.next_content))
    }

    /// The edges between live sets as of the last maintenance, in the order of their later ends.
    pub(in crate::db) fn set_edges(&self) -> Result<Vec<SetEdge>> {
        let live =
            self.view.stream(CONTENTS, &()).map(|entry| Ok(entry?.1.is_live)).collect::<Result<Vec<_>>>()?;
        let is_live = |id: ContentId| live.get(id.0 as usize) == Some(&true);
        let edges_of =
            |id, nearest: Vec<_>| nearest.into_iter().map(move |(other, length)| ([id, other], length));

        let (mut edges, mut bereft) = (Vec::new(), Vec::new());
        for entry in self.view.stream(NEAREST, &()) {
            let (id, nearest) = entry?;
            match is_live(id) {
                true if nearest.iter().all(|&(other, _)| is_live(other)) => {
                    edges.extend(edges_of(id, nearest))
                }
                // A crowd of copies may have hung on the sets that were removed.
                true => bereft.push(id),
                false => {}
            }
        }
        if !bereft.is_empty() {
            let again = bereft.into_par_iter().map(|id| Ok(edges_of(id, self.nearest_earlier(id)?)));
            edges.extend(self.in_parallel(|| again.collect::<Result<Vec<_>>>())?.into_iter().flatten());
            edges.sort_by_key(|([later, _], _)| *later);
        }
        Ok(edges)
    }

    /// The threshold that the sets are grouped at unless another is given.
    pub(in crate::db) fn set_threshold(&self, edges: &[SetEdge]) -> f32 {
        self.shared.profile.radii.map(|radii| radii.of_match).unwrap_or_else(|| {
            let ends = || edges.iter().flat_map(|(ends, _)| ends.map(|id| id.0 as usize));
            let mut numbers = vec![0; ends().max().map_or(0, |last| last + 1)];
            ends().for_each(|end| numbers[end] = 1);
            // The contents that have an edge are numbered in their order.
            let mut count = 0;
            numbers.iter_mut().for_each(|number| (*number, count) = (count, count + *number));
            let number = |id: ContentId| numbers[id.0 as usize];
            natural_threshold(count, edges.iter().map(|&(ends, length)| (ends.map(number), length)).collect())
        })
    }

    /// The groups that the edges up to `max_distance` make, under people's verdicts.
    pub(in crate::db) fn set_groups(&self, edges: &[SetEdge], max_distance: f32) -> Result<Vec<Group<Node>>> {
        let mut bonds: BTreeMap<Node, Vec<(Node, Bond)>> = BTreeMap::new();
        let mut known = HashMap::new();
        let mut node = |id| match known.entry(id) {
            Entry::Occupied(entry) => Ok(*entry.get()),
            Entry::Vacant(entry) => self.node(id).map(|node| *entry.insert(node)),
        };
        for &([a, b], distance) in edges.iter().filter(|(_, distance)| *distance <= max_distance) {
            let (a, b) = (node(a)?, node(b)?);
            bonds.entry(a).or_default().push((b, Bond::Match { distance }));
            bonds.entry(b).or_default().push((a, Bond::Match { distance }));
        }
        for (node, other, verdict) in self.all_verdicts()? {
            bonds.entry(node).or_default().push((other, verdict.into()));
        }
        let nodes: Vec<_> = bonds.keys().copied().collect();
        let bonds_of = |node| Ok(bonds.remove(&node).unwrap_or_default());
        let links = self.shared.profile.links_per_item();
        regroup(nodes, bonds_of, Rules { quota: Quota { to_all: links, beyond: links }, max_distance })
    }
}
