//! A partition of codes into Voronoi cells, so that a probe need visit only a few.
//!
//! Nothing here starts rayon tasks: callers fill lazy caches with it, which a stolen task could re-enter.

use super::{CodeList, PackedBuf, Random, code::encode, is_blank, vectorized};

/// Cell numbers have 16 bits, with one value to spare for "none".
const MAX_CELLS: usize = u16::MAX as usize;

/// The sample for k-means. More points for each cell hardly move the centres.
const SAMPLE_PER_CELL: usize = 64;

/// Rounds of k-means. Later ones change few points' cells.
const ROUNDS: usize = 8;

/// The codes that are packed and assigned at a time: 64 KiB of video points, which stay in the cache.
const CODES_PER_STEP: usize = 1024;

/// The centres of the cells, which are codes themselves. There is at least one.
#[derive(Clone)]
pub(crate) struct Cells {
    dimension: usize,
    centres: Vec<i8>,
    list: CodeList,
}

impl Cells {
    /// The points that [`Cells::learn`] can use when `total_points` are to be partitioned.
    pub(crate) fn sample_size(total_points: u64) -> usize {
        cell_count(total_points) * SAMPLE_PER_CELL
    }

    /// Cells for `total_points` codes, from a sample of them. `None` if all of the sample is blank.
    pub(crate) fn learn<'a>(sample: impl IntoIterator<Item = &'a [i8]>, total_points: u64) -> Option<Cells> {
        let usable = sample.into_iter().filter(|code| !is_blank(code));
        let sample = Random::new(total_points).sample(usable, Cells::sample_size(total_points));
        Cells::of(&sample, cell_count(total_points))
    }

    /// Spherical k-means, starting from the first `count` of the codes. `None` if there are none.
    ///
    /// Dot products and sums are exact, so every CPU gives the same centres.
    pub(crate) fn of(codes: &[&[i8]], count: usize) -> Option<Cells> {
        let dimension = codes.first()?.len();
        let mut cells = Cells::new(dimension, codes[..count.clamp(1, MAX_CELLS).min(codes.len())].concat());
        let packed = PackedBuf::new(dimension, codes.iter().copied());
        for _ in 0..ROUNDS {
            let (mut sums, homes) = (vec![0i32; cells.centres.len()], packed.view().best(&cells.list));
            vectorized(
                #[inline(always)]
                || {
                    for (code, (cell, _)) in codes.iter().zip(homes) {
                        for (sum, &number) in sums[cell as usize * dimension..].iter_mut().zip(*code) {
                            *sum = sum.wrapping_add(number.into());
                        }
                    }
                },
            );
            let sums: Vec<f32> = sums.into_iter().map(|sum| sum as f32).collect();
            for (sum, centre) in sums.chunks(dimension).zip(cells.centres.chunks_mut(dimension)) {
                encode(sum, centre);
            }
            cells = Cells::new(dimension, cells.centres);
        }
        Some(cells)
    }

    fn new(dimension: usize, centres: Vec<i8>) -> Cells {
        Cells { dimension, list: CodeList::new(dimension, centres.chunks(dimension)), centres }
    }

    pub(crate) fn count(&self) -> usize {
        self.list.len()
    }

    /// End to end.
    pub(crate) fn centres(&self) -> &[i8] {
        &self.centres
    }

    /// The cell of each code.
    pub(crate) fn assign(&self, codes: &[&[i8]]) -> Vec<u16> {
        let best =
            |codes: &[&[i8]]| PackedBuf::new(self.dimension, codes.iter().copied()).view().best(&self.list);
        codes.chunks(CODES_PER_STEP).flat_map(best).map(|(cell, _)| cell as u16).collect()
    }

    /// For each cell, the probes that have it among their `K` nearest. Blank probes visit none.
    pub(crate) fn visitors<const K: usize>(&self, probes: &[i8]) -> Vec<Vec<u32>> {
        let (probes, count) = (probes.chunks_exact(self.dimension), self.count());
        let nearest = PackedBuf::new(self.dimension, probes.clone()).view().top::<K>(&self.list);
        let mut visitors: Vec<_> =
            (0..count).map(|_| Vec::with_capacity(2 * K * nearest.len() / count)).collect();
        for ((probe, cells), code) in (0..).zip(nearest).zip(probes) {
            if !is_blank(code) {
                cells.into_iter().take(count).for_each(|cell| visitors[usize::from(cell)].push(probe));
            }
        }
        visitors
    }
}

/// With √n cells, choosing cells costs about as much as scanning one.
fn cell_count(total_points: u64) -> usize {
    (total_points.isqrt() as usize).clamp(1, MAX_CELLS)
}
