//! How early a search may stop opening a tree's boxes, as measured on the tree's own items.
//!
//! In many dimensions most boxes are within the distance of a neighbour, and yet nearly every neighbour lies in a box
//! that is far nearer than itself. A *cut-off* is the share of the distance beyond which boxes stay shut.

use rayon::prelude::*;

use super::frame::Probe;
use super::frontier::Entry;
use super::tree::{CUTOFFS_BLOCK, build_tree};
use super::{Column, Frontier, MalformedBlock};
use crate::points::evenly_spaced;

/// A tree of up to this many items is cheap to search in full, and is not measured.
const MAX_UNMEASURED_ITEMS: usize = 1024;
/// These give 2,000 nearest neighbours, enough to place the last hundredth, and add a twentieth to a build.
const QUERIES: usize = 128;
/// A search for more neighbours reaches farther, so each of these tops has its own tally. It serves those above the one before.
const TOPS: [usize; 8] = [1, 2, 4, 8, 16, 32, 64, 128];
const BINS: usize = 64;

/// For each top, how many neighbours had their leaf's box at each share of the least distance that a search for them reaches.
type Tallies = [[u16; BINS]; TOPS.len()];

/// The blocks of a tree over places that are apart in a straight line, with its cut-offs.
pub(super) fn build_measured_tree<const N: usize>(mut items: Vec<(u32, [f32; N])>) -> Vec<Vec<u8>> {
    let mut blocks = build_tree(&mut items);
    if items.len() > MAX_UNMEASURED_ITEMS {
        let queries = Vec::from_iter(evenly_spaced(items.len(), QUERIES));
        let nearest: Vec<_> = queries.into_par_iter().map(|at| neighbours(&blocks, &items[at])).collect();
        let tallies: Tallies = TOPS.map(|top| {
            let mut tally = [0; BINS];
            for nearest in &nearest {
                let last_wanted = nearest.get(top / 2).map_or(0.0, |last| last.bound);
                for neighbour in nearest.iter().take(top) {
                    let share =
                        neighbour.parent_bound / neighbour.bound.max(last_wanted).max(f32::MIN_POSITIVE);
                    tally[((share * BINS as f32) as usize).min(BINS - 1)] += 1;
                }
            }
            tally
        });
        blocks[CUTOFFS_BLOCK as usize] = bytemuck::bytes_of(&tallies).to_vec();
    }
    blocks
}

/// An item's nearest others. Places are nearer than their items, so the shares err on the safe side.
fn neighbours<const N: usize>(blocks: &[Vec<u8>], (own, place): &(u32, [f32; N])) -> Vec<Entry> {
    let mut frontier = Frontier::of_trees(Probe::in_line(place.to_vec(), 0.0), vec![1.0], usize::MAX);
    let block = |_, number: u32| Ok::<_, MalformedBlock>(&blocks[number as usize][..]);
    let items = std::iter::from_fn(|| frontier.next_entry(f64::INFINITY, block).ok()?);
    items.filter(|item| item.number != *own).take(TOPS[TOPS.len() - 1]).collect()
}

/// The cut-off that keeps `recall` of the `top` nearest items. It is 1 where the tallies cannot vouch for less.
pub(crate) fn cutoff<'a, E: From<MalformedBlock>>(
    top: usize,
    recall: f32,
    block: impl FnOnce(u32) -> Result<&'a [u8], E>,
) -> Result<f32, E> {
    let Some(row) = TOPS.iter().position(|&most| top <= most).filter(|_| recall < 1.0) else {
        return Ok(1.0);
    };
    let tallies: Tallies = match block(CUTOFFS_BLOCK)? {
        [] => return Ok(1.0),
        bytes => bytemuck::try_pod_read_unaligned(bytes)
            .or(Err(MalformedBlock { column: Column::Places, block: CUTOFFS_BLOCK }))?,
    };
    let counts = tallies[row].map(f32::from);
    // One more, since the next neighbour may be worse than all that were seen.
    let mut wanted = recall * (counts.iter().sum::<f32>() + 1.0);
    let last_bin = counts.iter().position(|count| {
        wanted -= count;
        wanted <= 0.0
    });
    Ok(last_bin.map_or(1.0, |bin| (bin + 1) as f32 / BINS as f32))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Random, fixtures::noise, precise::squared_distance};

    const LEN: usize = 12;
    const TOP: usize = 10;

    #[test]
    fn a_cutoff_keeps_its_share_of_the_neighbours_and_reads_less() {
        let mut random = Random::new(1);
        let mut place = || <[f32; LEN]>::try_from(noise(&mut random, LEN)).unwrap();
        let items: Vec<_> = (0..40_000).map(|number| (number, place())).collect();
        let queries: Vec<_> = (0..60).map(|_| place()).collect();
        let blocks = build_measured_tree(items.clone());
        let block = |number: u32| Ok::<_, MalformedBlock>(&blocks[number as usize][..]);
        let nearest = queries.iter().map(|query| {
            let mut all: Vec<_> = items
                .iter()
                .map(|(number, it)| (squared_distance(query, it).sqrt() as f32, *number))
                .collect();
            all.select_nth_unstable_by(TOP - 1, |a, b| a.0.total_cmp(&b.0));
            all[..TOP].to_vec()
        });
        let nearest: Vec<_> = nearest.collect();

        let [exact, high, low] = [1.0, 0.99, 0.8].map(|recall| {
            let (cutoff, mut found, mut places) = (cutoff(TOP, recall, block).unwrap(), 0, 0);
            for (query, nearest) in queries.iter().zip(&nearest) {
                let probe = Probe::in_line(query.to_vec(), 10.0);
                let mut frontier = Frontier::of_trees(probe, vec![cutoff], usize::MAX).cut_off_at_once();
                while let Some(item) = frontier.next(nearest[TOP - 1].0.into(), |_, it| block(it)).unwrap() {
                    found += usize::from(nearest.iter().any(|(_, near)| *near == item));
                }
                places += frontier.place_count();
            }
            assert!(found as f32 >= recall * (queries.len() * TOP) as f32, "{found} at {recall}");
            places
        });
        assert!(low < high && high < exact * 3 / 4, "{exact} {high} {low}");
        assert_eq!(cutoff(1000, 0.5, block), Ok(1.0));
    }
}
