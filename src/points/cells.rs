//! A partition of codes into Voronoi cells, so that a probe need visit only a few.
//!
//! Nothing here starts rayon tasks: callers fill lazy caches with it, which a stolen task could re-enter.

use serde::{Deserialize, Serialize};

use super::{CodeList, PackedBuf, Random, code::encode, is_blank};

/// Cell numbers have 16 bits, with one value to spare for "none".
const MAX_CELLS: usize = u16::MAX as usize;

/// The sample for k-means. More points for each cell hardly move the centres.
const SAMPLE_PER_CELL: usize = 64;

/// Rounds of k-means. Later ones change few points' cells.
const ROUNDS: usize = 8;

/// The codes that are packed and assigned at a time: 64 KiB of video points, which stay in the cache.
const CODES_PER_STEP: usize = 1024;

/// The centres of the cells, which are codes themselves. There is at least one.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Centres", into = "Centres")]
pub(crate) struct Cells {
    centres: Centres,
    list: CodeList,
}

/// What is stored of [`Cells`].
#[derive(Clone, Serialize, Deserialize)]
struct Centres {
    dimension: usize,
    codes: Vec<i8>,
}

impl Cells {
    /// The points that [`Cells::learn`] can use when `total_points` are to be partitioned.
    pub(crate) fn sample_size(total_points: u64) -> usize {
        cell_count(total_points) * SAMPLE_PER_CELL
    }

    /// Spherical k-means on a sample of `total_points` codes. `None` if all of the sample is blank.
    ///
    /// Dot products and sums are exact, so every CPU gives the same centres.
    pub(crate) fn learn<'a>(sample: impl IntoIterator<Item = &'a [i8]>, total_points: u64) -> Option<Cells> {
        let usable = sample.into_iter().filter(|code| !is_blank(code));
        let sample = Random::new(total_points).sample(usable, Cells::sample_size(total_points));
        let dimension = sample.first()?.len();
        let codes = sample[..cell_count(total_points).min(sample.len())].concat();
        let mut centres = Centres { dimension, codes };
        for _ in 0..ROUNDS {
            let mut sums = vec![0i64; centres.codes.len()];
            for (code, cell) in sample.iter().zip(Cells::new(centres.clone()).assign(&sample)) {
                for (sum, &number) in sums[usize::from(cell) * dimension..].iter_mut().zip(*code) {
                    *sum += i64::from(number);
                }
            }
            let sums: Vec<f32> = sums.into_iter().map(|sum| sum as f32).collect();
            for (sum, centre) in sums.chunks(dimension).zip(centres.codes.chunks_mut(dimension)) {
                encode(sum, centre);
            }
        }
        Some(Cells::new(centres))
    }

    fn new(centres: Centres) -> Cells {
        Cells { list: CodeList::new(centres.dimension, centres.codes.chunks(centres.dimension)), centres }
    }

    pub(crate) fn count(&self) -> usize {
        self.centres.codes.len() / self.centres.dimension
    }

    pub(crate) fn dimension(&self) -> usize {
        self.centres.dimension
    }

    /// The cell of each code.
    pub(crate) fn assign(&self, codes: &[&[i8]]) -> Vec<u16> {
        let best =
            |codes: &[&[i8]]| PackedBuf::new(self.dimension(), codes.iter().copied()).view().best(&self.list);
        codes.chunks(CODES_PER_STEP).flat_map(best).map(|(cell, _)| cell as u16).collect()
    }

    /// For each cell, the probes that have it among their `K` nearest. Blank probes visit none.
    pub(crate) fn visitors<const K: usize>(&self, probes: &[i8]) -> Vec<Vec<u32>> {
        let (probes, count) = (probes.chunks_exact(self.dimension()), self.count());
        let nearest = PackedBuf::new(self.dimension(), probes.clone()).view().top::<K>(&self.list);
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

impl From<Cells> for Centres {
    fn from(cells: Cells) -> Centres {
        cells.centres
    }
}

impl TryFrom<Centres> for Cells {
    type Error = &'static str;

    fn try_from(centres: Centres) -> Result<Cells, &'static str> {
        match super::Rows::from_codes(&centres.codes, centres.dimension) {
            Some(rows) if (1..=MAX_CELLS).contains(&rows.len()) => Ok(Cells::new(centres)),
            _ => Err("the centres of the cells are not whole codes"),
        }
    }
}
