//! The inverted file against the exact scan that it stands in for.

use std::ops::Range;

use super::*;
use crate::index::MalformedBlock;
use crate::points::fixtures::{DIMENSION, Gathered, bytes, edited, walk};
use crate::points::{CodeList, CutCode, Random, Rows, Sink, Sweep, cosine_of_dot, dot_of_cosine};

/// Segments need not start at item 0.
const FIRST_ITEM: u32 = 1000;

const MIN_DOT: i32 = dot_of_cosine(0.45);

type Hit = (u32, u32, i32);

/// Made-up clips, and two segments over them. An empty clip stands for an item that is gone.
struct Store {
    clips: Vec<Vec<i8>>,
    reach: Reach,
    segments: Vec<(Range<u32>, Vec<Vec<u8>>)>,
}

fn rows(codes: &[i8]) -> Rows<'_> {
    Rows::from_codes(codes, DIMENSION).unwrap()
}

/// Clips that move quickly, slowly or not at all, then a blank one and one that is gone.
fn clips(count: usize, points: usize) -> Vec<Vec<i8>> {
    let mut random = Random::new(1);
    let moving = (0..count).map(|clip| walk(&mut random, points, [0.5, 0.8, 0.9, 0.999][clip % 4]));
    moving.chain([vec![0; DIMENSION], Vec::new()]).collect()
}

fn hits<T>(probes: &[i8], scan: impl FnOnce(Sweep, &mut Gathered) -> T) -> (Vec<Hit>, T) {
    let (codes, mut hits) = (&CodeList::new(DIMENSION, probes.chunks(DIMENSION)), Gathered::from(MIN_DOT));
    let outcome = scan(codes.all(), &mut hits);
    (hits.sorted(), outcome)
}

impl Store {
    /// With as many cells as a store of `total_points` would have.
    fn new(clips: Vec<Vec<i8>>, total_points: u64) -> Store {
        let reach = Reach::learn(&Vec::from_iter(clips.iter().map(|clip| rows(clip))), total_points).unwrap();
        let mut store = Store { clips, reach, segments: Vec::new() };
        let [middle, end] = [store.clips.len() * 7 / 8, store.clips.len()].map(|it| FIRST_ITEM + it as u32);
        for items in [FIRST_ITEM..middle, middle..end] {
            let mut blocks = Vec::new();
            let mut keep = |_, block: &[u8]| {
                blocks.push(block.to_vec());
                Ok(())
            };
            write_lists(&store.reach, items.clone(), &|item| store.points(item), &mut keep).unwrap();
            store.segments.push((items, blocks));
        }
        store
    }

    fn points(&self, item: u32) -> Result<Option<Rows<'_>>, MalformedBlock> {
        Ok(Some(rows(&self.clips[(item - FIRST_ITEM) as usize])).filter(|clip| clip.len() > 0))
    }

    fn scan(&self, probes: Sweep, margin: i32, sink: &mut impl Sink) -> Result<usize, MalformedBlock> {
        let segments = self.segments.iter().map(|(items, blocks)| {
            Lists::new(items.clone(), |number| Ok(&blocks.get(number as usize).unwrap_or(&blocks[0])[..]))
        });
        Lists::search(
            &segments.collect::<Result<Vec<_>, MalformedBlock>>()?,
            &self.reach,
            probes,
            margin,
            sink,
        )
    }

    fn exact(&self, probes: &[i8]) -> (Vec<Hit>, usize) {
        let mut tail = Tail::starting_at(FIRST_ITEM);
        self.clips.iter().for_each(|clip| tail.push(rows(clip)));
        hits(probes, |probes, sink| tail.search(probes, u32::MAX, sink))
    }
}

#[test]
fn the_tail_holds_a_run_once_and_no_blank_point() {
    let mut random = Random::new(2);
    let (still, other) = (walk(&mut random, 5, 0.999), walk(&mut random, 1, 0.0));
    let mut tail = Tail::starting_at(7);
    tail.push(rows(&[&[0; DIMENSION], &still[..], &other, &still[DIMENSION..]].concat()));
    tail.push(rows(&still));
    let probes = [&[0; DIMENSION], &still[..DIMENSION]].concat();
    let hit = |row: usize| (1, 7, CutCode::new(&still.as_chunks().0[row], 0).dot(&still[..DIMENSION]));
    let mut expected = [0, 1].map(hit);
    expected.sort_unstable();
    assert_eq!(hits(&probes, |probes, sink| tail.search(probes, 8, sink)), (expected.to_vec(), 2 * 3));
}

#[test]
fn visiting_every_cell_equals_the_exact_scan() {
    for (count, total_points) in [(1, 30), (9, 8192), (100, 8192), (100, 1 << 20)] {
        let store = Store::new(clips(count, 30), total_points);
        let probes = edited(&mut Random::new(2), &store.clips[..count.min(20)].concat(), 0.6);
        let (found, pairs) = hits(&probes, |probes, sink| store.scan(probes, i32::MAX, sink));
        assert!(found.len() >= count.min(20) * 25);
        assert_eq!((found, pairs.unwrap()), store.exact(&probes));
    }
}

#[test]
fn a_blank_probe_visits_no_cell() {
    let store = Store::new(clips(40, 20), 8192);
    assert_eq!(hits(&[0; DIMENSION], |probes, sink| store.scan(probes, 0, sink)), (Vec::new(), Ok(0)));
}

#[test]
fn a_margin_finds_the_share_that_it_was_calibrated_for_in_a_small_part_of_the_store() {
    let mut random = Random::new(3);
    let store = Store::new((0..9000).map(|_| walk(&mut random, 8, 0.5)).collect(), 72_000);
    let originals =
        Vec::from_iter(store.clips.iter().skip(7).step_by(16).flat_map(|it| it[..DIMENSION].to_vec()));
    for (cosine, share) in [(0.75, 0.8), (0.9, 0.6), (0.9, 0.95)] {
        let (probes, margin) = (edited(&mut random, &originals, cosine), store.reach.margin(cosine, share));
        let (found, pairs) = hits(&probes, |probes, sink| store.scan(probes, margin, sink));
        let is_original =
            |hit: &&Hit| hit.1 == FIRST_ITEM + 7 + 16 * hit.0 && cosine_of_dot(hit.2) > cosine - 0.1;
        let count = probes.len() / DIMENSION;
        let found = found.iter().filter(is_original).count() as f32 / count as f32;
        assert!((found - share).abs() < 0.08, "{found} found for {share} at {cosine}");
        assert!(pairs.unwrap() * 5 < count * 72_000);
    }
}

#[test]
fn a_glance_finds_originals_alone_or_in_a_batch_and_ends_sooner_for_a_closer_copy() {
    let (store, mut random) = (Store::new(clips(600, 30), 70_000), Random::new(2));
    let glance = |queries: &[Rows], is_greedy, unwanted| {
        let (look, mut pairs) =
            (Look { wanted: 1, recall: 0.99, cosines: [0.55, 1.0], least_hits: 1, is_greedy }, 0);
        let found = look.take(
            queries,
            Some(&store.reach),
            |probes, margin, round| store.scan(probes, margin, round).map(|scanned| pairs += scanned),
            |item| Ok(item != unwanted),
        );
        (found.unwrap(), pairs)
    };
    let pairs = [0.98, 0.8].map(|cosine| {
        let excerpt = |clip: &Vec<i8>| edited(&mut random, &clip[9 * DIMENSION..21 * DIMENSION], cosine);
        let excerpts = Vec::from_iter(store.clips[..100].iter().map(excerpt));
        let queries = Vec::from_iter(excerpts.iter().map(|excerpt| rows(excerpt)));
        let (found, pairs) = glance(&queries, true, 0);
        let is_right = |(item, found): &(u32, &Vec<Likeness>)| {
            matches!(found[..], [it] if it.item == *item && (it.cosine - cosine).abs() < 0.12)
        };
        assert!((FIRST_ITEM..).zip(&found).filter(is_right).count() >= 98, "{found:?} at {cosine}");
        assert!(queries.iter().zip(&found).all(|(&query, found)| glance(&[query], true, 0).0[0] == *found));
        assert!(glance(&queries[..1], false, FIRST_ITEM).0[0].iter().all(|it| it.item != FIRST_ITEM));
        pairs
    });
    assert!(pairs[0] * 2 < pairs[1], "{pairs:?}");
    assert_eq!(glance(&[rows(&[0; 3 * DIMENSION]), rows(&[])], true, 0).0, [[], []]);
}

#[test]
fn threads_change_no_byte_and_a_stored_reach_no_answer() {
    let build = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| Store::new(clips(300, 10), 1 << 17))
    };
    let (mut store, other) = (build(1), build(3));
    let stored = crate::store::encode(&store.reach).unwrap();
    assert!(stored == crate::store::encode(&other.reach).unwrap() && store.segments == other.segments);

    store.reach = crate::store::decode(&stored).unwrap();
    let answer =
        |it: &Store| hits(&it.clips[1], |probes, sink| it.scan(probes, it.reach.thorough_margin(0.99), sink));
    assert_eq!(answer(&store), answer(&other));
}

#[test]
fn malformed_blocks_give_errors() {
    let (mut store, mut random) = (Store::new(clips(40, 20), 8192), Random::new(2));
    let (sound, query) = (store.segments.clone(), store.clips[0].clone());
    let mut search = |first: usize, damage: &mut dyn FnMut(&mut Vec<u8>)| {
        store.segments = sound.clone();
        store.segments[0].1[first..].iter_mut().for_each(damage);
        let (found, outcome) = hits(&query, |probes, sink| store.scan(probes, i32::MAX, sink));
        assert!(found.iter().all(|hit| (FIRST_ITEM..FIRST_ITEM + 42).contains(&hit.1)));
        outcome
    };
    for first in [0, 1] {
        for damage in [Vec::clear, |block: &mut Vec<u8>| block.push(0), |block: &mut Vec<u8>| _ = block.pop()]
        {
            assert!(search(first, &mut |block| damage(block)).is_err());
        }
        // Wrong numbers of the right size are for checksums to find. Here they must only do no harm.
        for _ in 0..100 {
            _ = search(first, &mut |block| {
                let at = random.below(block.len());
                block[at] = bytes(&mut random, 1)[0].cast_unsigned();
            });
        }
    }
    let last_sheaf = |block: &Vec<u8>| block.len() - size_of::<crate::points::Sheaf>();
    let mut strays = |block: &mut Vec<u8>| (last_sheaf(block)..block.len()).for_each(|at| block[at] = 100);
    assert!(search(1, &mut strays).is_err(), "items of no segment");
}
