//! The scan of all signatures that the index of `hsv712` is measured against.

use rayon::prelude::*;

use crate::points::{Row, Rows};
use crate::signature::{BestSeeds, SEED_COUNT, Seeds, Signature, distance_within};
use crate::{ContentHash, PointSet, Result, Snapshot};

/// The signatures of a store, in memory and in the order in which a scan reads them.
pub struct SignatureScan<'a> {
    seeds: Seeds,
    items: Vec<Signed<'a>>,
    /// For each seed, the points of the items that have it among their best.
    lists: Vec<SeedList>,
}

struct Signed<'a> {
    hash: ContentHash,
    signature: Signature,
    points: Rows<'a>,
}

#[derive(Clone, Default)]
struct SeedList {
    /// Each point's item, and the place of the seed among that item's best.
    owners: Vec<(usize, usize)>,
    points: Vec<f32>,
}

/// A query that is signed.
pub struct ScanQuery<'a>(Signed<'a>);

/// For each of a query's best seeds, every item's point end to end. A scan would hold that for all seeds.
#[derive(Default)]
pub struct SeedColumns([Vec<f32>; size_of::<BestSeeds>()]);

impl<'a> SignatureScan<'a> {
    /// `None` unless the store has an index of signatures.
    pub fn new(snapshot: &'a Snapshot) -> Result<Option<SignatureScan<'a>>> {
        let Some(seeds) = snapshot.model_seeds()? else { return Ok(None) };
        let sign = |(hash, points)| Some(Signed { hash, signature: Signature::new(&seeds, points)?, points });
        let items: Vec<_> = snapshot.live_rows()?.into_par_iter().filter_map(sign).collect();
        let mut lists = vec![SeedList::default(); SEED_COUNT];
        for (number, item) in items.iter().enumerate() {
            for (place, seed) in item.signature.best_seeds().into_iter().enumerate() {
                lists[usize::from(seed)].owners.push((number, place));
                lists[usize::from(seed)].points.extend_from_slice(&item.point(seed).widened());
            }
        }
        Ok(Some(SignatureScan { seeds, items, lists }))
    }

    /// `None` if it is blank.
    pub fn sign<'q>(&self, query: &'q PointSet) -> Option<ScanQuery<'q>> {
        let signature = Signature::new(&self.seeds, query.rows())?;
        Some(ScanQuery(Signed { hash: query.hash(), signature, points: query.rows() }))
    }

    /// Lays out what [`SignatureScan::scan`] reads for this query.
    pub fn gather(&self, query: &ScanQuery, columns: &mut SeedColumns) {
        for (column, seed) in columns.0.iter_mut().zip(query.0.signature.best_seeds()) {
            column.clear();
            self.items.iter().for_each(|item| column.extend_from_slice(&item.point(seed).widened()));
        }
    }

    /// The items within reach, by all six distances of each.
    pub fn scan(&self, ScanQuery(query): &ScanQuery, columns: &SeedColumns, reach: f32) -> Vec<ContentHash> {
        let (theirs, best) = (self.at_items_seeds(query), query.signature.best_seeds());
        let own: Vec<_> =
            best.iter().zip(&columns.0).map(|(&seed, column)| self.run(query, seed, column)).collect();
        let is_near = |&number: &usize| {
            let mut distances = own.iter().map(|column| column[number]).chain(theirs[number]);
            distance_within([best; 2], reach, 0, |_| distances.next()).is_some_and(f32::is_finite)
        };
        (0..self.items.len()).filter(is_near).map(|number| self.items[number].hash).collect()
    }

    /// The same items, by three distances of each, and the other three only where those leave a chance.
    pub fn scan_halves(&self, ScanQuery(query): &ScanQuery, reach: f32) -> Vec<ContentHash> {
        let is_near = |(item, theirs): &(&Signed, [f32; 3])| {
            let mut known = theirs.iter().copied();
            let measure = |seed| self.seeds.metric.distance(query.point(seed), item.point(seed));
            let apart = |seed| Some(known.next().unwrap_or_else(|| measure(seed)));
            let best = [item.signature.best_seeds(), query.signature.best_seeds()];
            distance_within(best, reach, 0, apart).is_some_and(f32::is_finite)
        };
        self.items.iter().zip(self.at_items_seeds(query)).filter(is_near).map(|(item, _)| item.hash).collect()
    }

    /// For each item, the distances at its own best seeds.
    fn at_items_seeds(&self, query: &Signed) -> Vec<[f32; 3]> {
        let mut distances = vec![[0.0; 3]; self.items.len()];
        for (seed, list) in (0..).zip(&self.lists) {
            for (&(item, place), distance) in list.owners.iter().zip(self.run(query, seed, &list.points)) {
                distances[item][place] = distance;
            }
        }
        distances
    }

    /// From the query's point for a seed to each of some points that lie end to end.
    fn run(&self, query: &Signed, seed: u8, points: &[f32]) -> Vec<f32> {
        let points: Vec<_> = points.chunks_exact(query.points.dimension()).map(Row::F32).collect();
        let mut distances = Vec::new();
        self.seeds.metric.distances(query.point(seed), &points, &mut distances);
        distances
    }
}

impl Signed<'_> {
    fn point(&self, seed: u8) -> Row<'_> {
        self.points.row(self.signature.row(seed))
    }
}
