//! The sliced Wasserstein distance: how far points must move to turn one set into the other, as seen along
//! fixed directions.

use serde::{Deserialize, Serialize};

use super::Sketch;
use crate::points::{Floats, Metric, Random, vectorized};

/// Directions are taken this many at a time, one in each lane of a vector.
const LANES: usize = 16;
/// Directions times slices. Twice as many rank real recordings no better.
const SHAPE_NUMBERS: usize = 512;
/// What a shift of the whole set counts for, against a change of its shape. Recordings of one thing drift
/// more than they deform, so it is less than 1.
const PLACE_WEIGHT: f64 = 0.5;

type Lanes = [f32; LANES];

/// A sketch is a set's mean, and for each direction the mean of each equal slice of its sorted, centred points.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Sliced {
    metric: Metric,
    /// For each group of directions, their numbers for each column.
    directions: Vec<Vec<Lanes>>,
}

impl Sliced {
    pub(crate) fn new(metric: Metric, dimension: usize) -> Sliced {
        // Few dimensions have few directions to look from, and get finer slices instead.
        let count = (8 * dimension).next_power_of_two().clamp(LANES, 4 * LANES);
        let lanes =
            |group: &[Vec<f64>], column: usize| std::array::from_fn(|lane| group[lane][column] as f32);
        let directions = directions(count, dimension);
        let groups =
            directions.chunks(LANES).map(|group| (0..dimension).map(|at| lanes(group, at)).collect());
        Sliced { metric, directions: groups.collect() }
    }

    pub(crate) fn sketch(&self, set: Floats) -> Sketch {
        let mut set = set.into_coordinates(self.metric);
        let mean = set.mean();
        for point in set.points_mut() {
            point
                .iter_mut()
                .zip(&mean)
                .for_each(|(number, mean)| *number = (f64::from(*number) - mean) as f32);
        }
        let direction_count = self.directions.len() * LANES;
        let slice_count = SHAPE_NUMBERS / direction_count;
        // With this, stretching a set along any line by δ on average moves its sketch by about δ.
        let scale = (set.dimension() as f64 / SHAPE_NUMBERS as f64).sqrt();
        let mut numbers = Vec::with_capacity(SHAPE_NUMBERS + set.dimension());
        let mut places = vec![[0.0; LANES]; set.point_count()];
        for group in &self.directions {
            vectorized(
                #[inline(always)]
                || {
                    project(&set, group, &mut places);
                    sort_lanes(&mut places);
                    for slice in 0..slice_count {
                        numbers.extend(slice_mean(&places, slice, slice_count).map(|it| (it * scale) as f32));
                    }
                },
            );
        }
        numbers.extend(mean.iter().map(|mean| (mean * PLACE_WEIGHT) as f32));
        Sketch(numbers)
    }
}

/// Random unit vectors, each run of `dimension` at right angles to each other, so that no line is overlooked.
fn directions(count: usize, dimension: usize) -> Vec<Vec<f64>> {
    const STEPS: usize = 1 << 20;
    let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
    let (mut random, mut directions) = (Random::new(0), Vec::<Vec<f64>>::new());
    while directions.len() < count {
        let mut draw = || random.below(STEPS) as f64 - random.below(STEPS) as f64 + 0.5;
        let mut direction: Vec<_> = (0..dimension).map(|_| draw()).collect();
        for earlier in &directions[directions.len() / dimension * dimension..] {
            let shared = dot(&direction, earlier);
            direction.iter_mut().zip(earlier).for_each(|(number, earlier)| *number -= shared * earlier);
        }
        let length = dot(&direction, &direction).sqrt();
        directions.push(direction.iter().map(|number| number / length).collect());
    }
    directions
}

/// Each point's place along each direction. The sums have one order, so every CPU gives the same bits.
#[inline(always)]
fn project(set: &Floats, directions: &[Lanes], places: &mut [Lanes]) {
    /// Enough sums at once to hide the time that an addition takes.
    const POINTS: usize = 4;
    for (block, places) in places.chunks_mut(POINTS).enumerate() {
        let last = places.len() - 1;
        let points: [_; POINTS] = std::array::from_fn(|at| set.point(block * POINTS + at.min(last)));
        let mut sums = [[0.0; LANES]; POINTS];
        for (column, weights) in directions.iter().enumerate() {
            for at in 0..POINTS {
                let number = points[at][column];
                for lane in 0..LANES {
                    sums[at][lane] += number * weights[lane];
                }
            }
        }
        places.copy_from_slice(&sums[..places.len()]);
    }
}

/// Batcher's merge exchange. Its steps do not depend on the numbers, so it sorts all lanes at once.
#[inline(always)]
fn sort_lanes(rows: &mut [Lanes]) {
    let top = rows.len().next_power_of_two() / 2;
    let mut run = top;
    while run > 0 {
        let (mut reach, mut first, mut gap) = (top, 0, run);
        loop {
            for start in (first..rows.len().saturating_sub(gap)).step_by(2 * run) {
                for low in start..(start + run).min(rows.len() - gap) {
                    let (a, b) = (rows[low], rows[low + gap]);
                    rows[low] = std::array::from_fn(|at| if a[at] < b[at] { a[at] } else { b[at] });
                    rows[low + gap] = std::array::from_fn(|at| if a[at] < b[at] { b[at] } else { a[at] });
                }
            }
            if reach == run {
                break;
            }
            (gap, reach, first) = (reach - run, reach / 2, run);
        }
        run /= 2;
    }
}

/// A row that straddles two slices counts in each by its share, so that sets of any size compare.
#[inline(always)]
fn slice_mean(sorted: &[Lanes], slice: usize, slice_count: usize) -> [f64; LANES] {
    // A row is `slice_count` units long, and a slice as many as there are rows.
    let (start, end) = (slice * sorted.len(), (slice + 1) * sorted.len());
    let mut mean = [0.0; LANES];
    for (row, places) in sorted.iter().enumerate().take(end.div_ceil(slice_count)).skip(start / slice_count) {
        let units = end.min((row + 1) * slice_count) - start.max(row * slice_count);
        let share = units as f64 / sorted.len() as f64;
        for lane in 0..LANES {
            mean[lane] += share * f64::from(places[lane]);
        }
    }
    mean
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::fixtures::noise;

    fn distance(dimension: usize, a: Vec<f32>, b: Vec<f32>) -> f64 {
        let sliced = Sliced::new(Metric::L2, dimension);
        let [a, b] = [a, b].map(|numbers| sliced.sketch(Floats::new(numbers, dimension)));
        a.distance(&b)
    }

    #[test]
    fn the_network_sorts_every_lane_at_every_length() {
        let mut random = Random::new(1);
        for len in (1..70).chain([255, 256, 1000]) {
            let mut rows: Vec<Lanes> = noise(&mut random, len * LANES).as_chunks().0.to_vec();
            let lane = |rows: &[Lanes]| rows.iter().map(|row| row[len % LANES]).collect::<Vec<_>>();
            let mut expected = lane(&rows);
            expected.sort_by(f32::total_cmp);
            sort_lanes(&mut rows);
            assert_eq!(lane(&rows), expected);
        }
    }

    #[test]
    fn on_a_line_it_is_the_distance_that_the_points_must_move() {
        assert!((distance(1, vec![-1.0, 1.0], vec![4.0, -4.0]) - 3.0).abs() < 1e-5);
        assert!((distance(1, vec![7.0], vec![5.0, 9.0]) - 2.0).abs() < 1e-5);
    }

    #[test]
    fn order_and_repetition_do_not_count_but_place_does() {
        for dimension in [2, 3, 22, 100] {
            let set = noise(&mut Random::new(2), 37 * dimension);
            let reversed: Vec<_> = set.rchunks(dimension).flatten().copied().collect();
            assert!(distance(dimension, set.clone(), reversed.repeat(3)) < 1e-5);
            let shifted = set.iter().map(|number| number + 2.0).collect();
            assert!((distance(dimension, set, shifted) - (dimension as f64).sqrt()).abs() < 1e-4);
        }
    }

    #[test]
    fn shapes_with_one_mean_and_covariance_differ() {
        let ring = |radius: fn(usize) -> f32, phase: f32| -> Vec<f32> {
            let angle = |at: usize| (at as f32 + phase) * std::f32::consts::TAU / 200.0;
            (0..200).flat_map(|at| [radius(at) * angle(at).cos(), radius(at) * angle(at).sin()]).collect()
        };
        let with_core = ring(|at| (at % 2) as f32 * 2f32.sqrt(), 0.0);
        let turned = distance(2, ring(|_| 1.0, 0.0), ring(|_| 1.0, 0.5));
        assert!(distance(2, ring(|_| 1.0, 0.0), with_core) > 0.3 && turned < 0.01);
    }
}
