//! The index of histograms against the scan that it stands in for.

use std::collections::BTreeMap;

use super::ColourQuery;
use crate::PointSet;
use crate::index::{Column, MalformedBlock, Model, Stages, build_segment};
use crate::points::fixtures::{awkward_histograms, bytes, histograms};
use crate::points::{Metric, Random};
use crate::signature::{Signature, ranked_distance};

const DIMENSION: usize = 96;
const REACH: f32 = 3.0;

/// Two segments of half of the sets each.
struct Store {
    sets: Vec<(PointSet, Option<Signature>)>,
    model: Model,
    blocks: [BTreeMap<Column, Vec<Vec<u8>>>; 2],
}

impl Store {
    /// It learns from the first sets only.
    fn new(sets: Vec<PointSet>, learned: usize) -> Store {
        let rows = Vec::from_iter(sets.iter().map(PointSet::rows));
        let model = Model::learn_signatures(&[REACH], &rows[..learned], 4 * rows.len() as u64).unwrap();
        let blocks = halves(sets.len()).map(|items| {
            let mut blocks = BTreeMap::<_, Vec<_>>::new();
            let write = |column, block: &[u8]| {
                blocks.entry(column).or_default().push(block.to_vec());
                Ok::<_, MalformedBlock>(())
            };
            build_segment(&model, items, |item| Ok(Some(rows[item as usize])), write).unwrap();
            blocks
        });
        let sign = |set: &PointSet| (set.clone(), Signature::new(model.seeds().unwrap(), set.rows()));
        Store { sets: sets.iter().map(sign).collect(), model, blocks }
    }

    fn search(&self, query: &ColourQuery, most: usize) -> Result<Vec<(u32, f32)>, MalformedBlock> {
        let segments = halves(self.sets.len()).into_iter().zip(&self.blocks);
        let mut segments = Vec::from_iter(segments.map(|(items, blocks)| {
            (items, move |column, number: u32| Ok(&blocks[&column][number as usize][..]))
        }));
        let mut found = query.search(&mut segments, most, |_| Ok(true))?;
        found.sort_by_key(|&(item, _)| item);
        Ok(found)
    }

    fn query<'a>(&'a self, set: &'a PointSet, reach: f32, recall: f32, stages: &Stages) -> ColourQuery<'a> {
        ColourQuery::new(&self.model, set.rows(), reach, recall, stages.clone()).unwrap()
    }

    fn scan(&self, query: &PointSet) -> Vec<(u32, f32)> {
        let own = Signature::new(self.model.seeds().unwrap(), query.rows()).unwrap();
        let distance = |(item, (set, signature)): (u32, &(PointSet, Option<Signature>))| {
            Some((
                item,
                ranked_distance(
                    Metric::L1NoDominant,
                    (&own, query.rows()),
                    (signature.as_ref()?, set.rows()),
                )?,
            ))
        };
        (0..).zip(&self.sets).filter_map(distance).collect()
    }
}

fn halves(count: usize) -> [std::ops::Range<u32>; 2] {
    [0..count as u32 / 2, count as u32 / 2..count as u32]
}

fn within(all: &[(u32, f32)], reach: f32) -> Vec<(u32, f32)> {
    all.iter().copied().filter(|&(_, distance)| distance <= reach).collect()
}

#[test]
fn recall_1_gives_the_scans_hits_even_just_at_the_reach() {
    let mut random = Random::new(1);
    let mut set = |number: usize| awkward_histograms(&mut random, DIMENSION, 1 + number % 5);
    let store = Store::new((0..300).map(&mut set).collect(), 40);
    for query in (0..40).map(set) {
        let all = store.scan(&query);
        let nearest = all.iter().map(|&(_, distance)| distance).fold(f32::INFINITY, f32::min);
        for reach in [nearest, nearest.next_down(), all[0].1, REACH, f32::INFINITY] {
            let query = store.query(&query, reach, 1.0, &Stages::default());
            assert_eq!(store.search(&query, usize::MAX).unwrap(), within(&all, reach));
            let alone = |(item, (set, _)): (u32, &(PointSet, _))| {
                Some((item, query.distance(&query.sign(set.rows())?)?))
            };
            assert_eq!(Vec::from_iter((0..5).zip(&store.sets).filter_map(alone)), within(&all[..5], reach));
        }
    }
}

/// A sample of strangers is all that a model of a large store sees, and one of a few items all that a young one does.
#[test]
fn the_stated_recall_holds_for_copies_though_the_sample_had_none() {
    let mut random = Random::new(2);
    let groups =
        Vec::from_iter((0..800).map(|number| histograms(&mut random, DIMENSION, 1 + number % 2, 14)));
    for learned in [3, 800] {
        let store = Store::new(groups.iter().map(|copies| copies[0].clone()).collect(), learned);
        let queries = Vec::from_iter(groups.iter().step_by(4).map(|copies| &copies[13]));
        let all: usize = queries.iter().map(|query| within(&store.scan(query), REACH).len()).sum();
        assert!(all >= 100, "{all}");
        let examined = [0.8, 0.99, 1.0].map(|recall| {
            let stages = Stages::gathering();
            let search =
                |query: &&PointSet| store.search(&store.query(query, REACH, recall, &stages), usize::MAX);
            let found: usize = queries.iter().map(|query| search(query).unwrap().len()).sum();
            assert!(found as f32 >= recall * all as f32, "{found} of {all} at {recall}");
            stages.into_vec().iter().find(|stage| stage.name == "scan short keys").unwrap().kept
        });
        assert!(
            if learned == 3 { examined[1] == examined[2] } else { examined[0] < examined[2] },
            "{examined:?}"
        );
    }
}

#[test]
fn malformed_blocks_give_errors() {
    let mut random = Random::new(3);
    let mut store = Store::new((0..60).map(|_| awkward_histograms(&mut random, DIMENSION, 3)).collect(), 20);
    let (sound, query) = (store.blocks[0].clone(), store.sets[0].0.clone());
    let mut search = |column, damage: &mut dyn FnMut(&mut Vec<u8>)| {
        store.blocks[0] = sound.clone();
        store.blocks[0].get_mut(&column).unwrap().iter_mut().for_each(damage);
        store.search(&store.query(&query, 8.0, 1.0, &Stages::default()), usize::MAX)
    };
    for column in [Column::Signatures, Column::Keys] {
        assert_eq!(search(column, &mut Vec::clear).unwrap_err().column, column);
        // Wrong numbers of the right size are for checksums to find. Here they must only do no harm.
        for _ in 0..30 {
            let mut damage = |block: &mut Vec<u8>| {
                let at = random.below(block.len());
                block[at] = bytes(&mut random, 1)[0].cast_unsigned();
            };
            assert!(search(column, &mut damage).err().is_none_or(|error| error.column == column));
        }
    }
}
