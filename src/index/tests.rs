//! The index of whole items against the exhaustive searches that it stands in for.

use std::{collections::BTreeMap, ops::Range};

use super::*;
use crate::points::{
    Random, Rows,
    fixtures::{DIMENSION, bytes, edited, walk},
};
use crate::signature::{Signature, ranked_distance};

/// Segments need not start at item 0.
const FIRST_ITEM: u32 = 1000;

type Blocks = BTreeMap<Column, Vec<Vec<u8>>>;

/// Made-up clips and one segment over them. An empty clip stands for an item that is gone.
struct Store {
    clips: Vec<Vec<i8>>,
    model: Model,
    blocks: Blocks,
}

fn rows(codes: &[i8]) -> Rows<'_> {
    Rows::from_codes(codes, DIMENSION).unwrap()
}

/// Clips that move quickly, slowly or not at all, then a blank one and one that is gone.
fn clips(count: usize, points: usize) -> Vec<Vec<i8>> {
    let mut random = Random::new(1);
    let moving = (0..count).map(|clip| walk(&mut random, points, [0.7, 0.9, 0.95, 0.999][clip % 4]));
    moving.chain([vec![0; DIMENSION], Vec::new()]).collect()
}

fn keep(blocks: &mut Blocks) -> impl FnMut(Column, &[u8]) -> Result<(), MalformedBlock> {
    |column, block| {
        blocks.entry(column).or_default().push(block.to_vec());
        Ok(())
    }
}

impl Store {
    fn new(clips: Vec<Vec<i8>>) -> Store {
        let sample: Vec<_> = clips.iter().map(|clip| rows(clip)).collect();
        let model = Model::learn(&sample, sample.iter().map(|clip| clip.len() as u64).sum()).unwrap();
        let (store, mut blocks) = (Store { clips, model, blocks: Blocks::new() }, Blocks::new());
        build_segment(&store.model, store.items(), |item| store.points(item), keep(&mut blocks)).unwrap();
        Store { blocks, ..store }
    }

    fn items(&self) -> Range<u32> {
        FIRST_ITEM..FIRST_ITEM + self.clips.len() as u32
    }

    fn points(&self, item: u32) -> Result<Option<Rows<'_>>, MalformedBlock> {
        Ok(Some(rows(&self.clips[(item - FIRST_ITEM) as usize])).filter(|clip| clip.len() > 0))
    }

    fn block(&self, column: Column, number: u32) -> Result<&[u8], MalformedBlock> {
        Ok(&self.blocks[&column][number as usize])
    }

    /// What is found, and how many items' points were read for it.
    fn wholes(&self, codes: &[i8]) -> Result<(Vec<(u32, f32)>, usize), MalformedBlock> {
        let mut refined = 0;
        let points = |item| {
            refined += 1;
            self.points(item)
        };
        let query = WholeQuery::new(&self.model, rows(codes), Stages::default()).unwrap();
        Ok((query.search(self.items(), |c, n| self.block(c, n), points)?, refined))
    }
}

#[test]
fn pruning_keeps_what_refining_everything_finds_and_reads_few_items() {
    let (store, mut random) = (Store::new(clips(300, 20)), Random::new(2));
    let seeds = store.model.seeds().unwrap();
    let signed: Vec<_> = store.clips.iter().map(|clip| Signature::new(seeds, rows(clip))).collect();
    let (mut found_count, mut exact_count, mut refined_count) = (0, 0, 0);
    for clip in &store.clips[..200] {
        let copy = edited(&mut random, clip, 0.95);
        let signature = Signature::new(seeds, rows(&copy)).unwrap();
        let distance = |(item, (clip, signed)): (u32, (&Vec<i8>, &Option<_>))| {
            Some((
                item,
                ranked_distance(seeds.metric, (&signature, rows(&copy)), (signed.as_ref()?, rows(clip)))?,
            ))
        };
        let all = store.items().zip(store.clips.iter().zip(&signed)).filter_map(distance);
        let exact: Vec<_> = all.filter(|&(_, distance)| distance <= seeds.radius).collect();
        let (found, refined) = store.wholes(&copy).unwrap();
        assert!(found.iter().all(|hit| exact.contains(hit)));
        found_count += found.len();
        exact_count += exact.len();
        refined_count += refined;
    }
    assert!((170..=200).contains(&exact_count), "{exact_count} matches for 200 copies");
    assert!(found_count * 100 >= exact_count * 99, "{found_count} of {exact_count}");
    assert!(refined_count <= 2 * 200, "{refined_count} of {} pairs were refined", 200 * 300);
}

#[test]
fn items_on_every_page_are_found() {
    let store = Store::new(clips(1100, 1));
    for clip in [0, 1023, 1024, 1099] {
        assert_eq!(store.wholes(&store.clips[clip]).unwrap().0, [(FIRST_ITEM + clip as u32, 0.0)]);
    }
}

#[test]
fn a_crowd_of_copies_proposes_few_and_the_nearest_among_them() {
    let (mut random, mut clips) = (Random::new(3), clips(50, 4));
    let original = clips[0].clone();
    clips.splice(0..0, (0..300).map(|_| edited(&mut random, &original, 0.99)));
    let (found, refined) = Store::new(clips).wholes(&original).unwrap();
    assert_eq!((found.len(), refined, found[0]), (32, 32, (FIRST_ITEM + 300, 0.0)));
}

#[test]
fn threads_change_no_byte() {
    let build = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Store::new(clips(40, 20)))
    };
    let (store, other) = (build(1), build(3));
    assert_eq!(serde_json::to_string(&store.model).unwrap(), serde_json::to_string(&other.model).unwrap());
    assert!(store.blocks == other.blocks);
}

#[test]
fn a_stored_model_gives_the_same_answers() {
    let mut store = Store::new(clips(40, 20));
    let copy = edited(&mut Random::new(2), &store.clips[3], 0.97);
    let answers = |store: &Store| store.wholes(&copy);
    let before = answers(&store);
    store.model = serde_json::from_value(serde_json::to_value(&store.model).unwrap()).unwrap();
    assert_eq!(answers(&store), before);
}

#[test]
fn malformed_blocks_give_errors() {
    let (mut store, mut random) = (Store::new(clips(12, 20)), Random::new(2));
    let (sound, query) = (store.blocks.clone(), store.clips[0].clone());
    let mut search = |column, damage: &mut dyn FnMut(&mut Vec<u8>)| {
        store.blocks = sound.clone();
        store.blocks.get_mut(&column).unwrap().iter_mut().for_each(damage);
        store.wholes(&query).map(drop)
    };
    let column = Column::Keys;
    for damage in [Vec::clear, |block: &mut Vec<u8>| block.push(0), |block: &mut Vec<u8>| _ = block.pop()] {
        assert_eq!(search(column, &mut |block| damage(block)).unwrap_err().column, column);
    }
    // Wrong numbers of the right size are for checksums to find. Here they must only do no harm.
    for _ in 0..100 {
        let result = search(column, &mut |block| {
            let at = random.below(block.len());
            block[at] = bytes(&mut random, 1)[0].cast_unsigned();
        });
        assert!(result.err().is_none_or(|error| error.column == column));
    }
}

#[test]
fn learning_is_due_at_8192_points_and_at_each_fourfold_growth() {
    assert!(!Model::is_due(None, 8191) && Model::is_due(None, 8192));
    let model = Model::learn(&[rows(&clips(1, 5)[0])], 9000);
    assert!(!Model::is_due(model.as_ref(), 35_999) && Model::is_due(model.as_ref(), 36_000));
    assert!(Model::learn(&[rows(&[0; DIMENSION])], 9000).is_none());
    assert_eq!(Model::sample(3, 9000, true), [0, 1, 2]);
    assert_eq!(Model::sample(1_000_000, 100_000_000, false).len(), 6400);
}
