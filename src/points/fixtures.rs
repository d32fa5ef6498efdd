//! Made-up points for tests.

use super::{CODE_NORM, PointSet, QUADRANTS, Random, Sink, code::encode};

/// The dimension of the codes made here, as for video.
pub(crate) const DIMENSION: usize = super::CODE_LEN;

/// Floats from -1 to 1.
pub(crate) fn noise(random: &mut Random, count: usize) -> Vec<f32> {
    (0..count).map(|_| random.below(1 << 20) as f32 / (1 << 19) as f32 - 1.0).collect()
}

/// Any bytes, with the extremes over-represented.
pub(crate) fn bytes(random: &mut Random, count: usize) -> Vec<i8> {
    (0..count).map(|_| (random.below(300) as i32 - 150).clamp(-128, 127) as i8).collect()
}

/// Codes that each have about `cosine` with their original.
pub(crate) fn edited(random: &mut Random, codes: &[i8], cosine: f32) -> Vec<i8> {
    // The noise has a variance of a third in each number.
    let spread = CODE_NORM * (3.0 * (1.0 - cosine * cosine) / DIMENSION as f32).sqrt();
    let mut edited = codes.to_vec();
    for code in edited.chunks_exact_mut(DIMENSION) {
        let mix = |(noise, &number)| noise * spread + f32::from(number) * cosine;
        encode(&noise(random, DIMENSION).into_iter().zip(&*code).map(mix).collect::<Vec<f32>>(), code);
    }
    edited
}

/// `count` codes from a random start, each with about `cosine` to the one before.
pub(crate) fn walk(random: &mut Random, count: usize, cosine: f32) -> Vec<i8> {
    let mut code = edited(random, &[0; DIMENSION], 0.0);
    let mut codes = Vec::new();
    for _ in 0..count {
        codes.extend_from_slice(&code);
        code = edited(random, &code, cosine);
    }
    codes
}

/// `copies` sets of the same quadrant histograms, each more altered than the last. One colour dominates some.
pub(crate) fn histograms(
    random: &mut Random,
    dimension: usize,
    count: usize,
    copies: usize,
) -> Vec<PointSet> {
    let (bins, mut weights) = (dimension / QUADRANTS, noise(random, count * dimension));
    let sharpness = (bins as f32 / 2.0).min(40.0);
    let mut copy = |_| {
        let mut shares: Vec<f32> = weights.iter().map(|weight| (weight * sharpness).exp()).collect();
        for histogram in shares.chunks_exact_mut(bins) {
            let total: f32 = histogram.iter().sum();
            histogram.iter_mut().for_each(|share| *share /= total);
        }
        let changes = noise(random, weights.len());
        weights.iter_mut().zip(changes).for_each(|(weight, change)| *weight += 0.5 * change / sharpness);
        PointSet::from_flat(shares, dimension).unwrap()
    };
    (0..copies).map(&mut copy).collect()
}

/// Histograms that try the edges of the dominant colour: few colours, shares about a half or nearly 1, two that
/// dominate at once, and sums a little off 1. Each is followed by one with the same rest and other dominant shares.
pub(crate) fn awkward_histograms(random: &mut Random, dimension: usize, count: usize) -> PointSet {
    let (bins, mut shares) = (dimension / QUADRANTS, Vec::new());
    for _ in 0..count.div_ceil(2) {
        let rests = [(); QUADRANTS].map(|()| {
            let (mut rest, peak) = (vec![0.0; bins], random.below(2));
            for _ in 0..8 {
                let colours = [2, 6, bins][random.below(3)].min(bins - 1);
                rest[(peak + 1 + random.below(colours)) % bins] += 0.125;
            }
            (rest, peak)
        });
        for (rest, peak) in rests.iter().chain(&rests) {
            let (top, mut histogram) =
                ([0.1, 0.5, 0.501, 0.51, 0.7, 0.99, 0.999][random.below(7)], rest.clone());
            let left = 1.0 - top + [0.0, 0.0, 0.04][random.below(3)];
            if top == 0.51 && left > top {
                histogram.fill(0.0);
                histogram[1 - peak] = 1.0;
            }
            histogram.iter_mut().for_each(|share| *share *= left);
            histogram[*peak] = top;
            shares.extend(histogram);
        }
    }
    shares.truncate(count * dimension);
    PointSet::from_flat(shares, dimension).unwrap()
}

/// The scalar twin of every dot product.
pub(crate) fn plain_dot(a: &[i8], b: &[i8]) -> i32 {
    a.iter().zip(b).map(|(&a, &b)| i32::from(a) * i32::from(b)).sum()
}

/// Every hit of a scan that reaches one floor.
pub(crate) struct Gathered {
    floor: i32,
    hits: Vec<(u32, u32, i32)>,
}

impl From<i32> for Gathered {
    fn from(floor: i32) -> Gathered {
        Gathered { floor, hits: Vec::new() }
    }
}

impl Gathered {
    pub(crate) fn sorted(mut self) -> Vec<(u32, u32, i32)> {
        self.hits.sort_unstable();
        self.hits
    }
}

impl Sink for Gathered {
    fn floor(&self, _: u32) -> i32 {
        self.floor
    }

    fn hit(&mut self, probe: u32, label: u32, dot: i32) {
        self.hits.push((probe, label, dot));
    }
}
