//! The stored basis of a store of plain point sets: the directions in which their sketches differ most.
//!
//! A set's place is its sketch's shadow in their span, so two sets are at least as far apart as their places.

use serde::{Deserialize, Serialize};

use super::frame::{Probe, clamp};
use crate::measure::{Sketch, Sliced};
use crate::points::precise::{dot, length};
use crate::points::{Axes, Metric, Random, Rows, signed_median, vectorized};

/// With half as many, a search compares five times as many sets. More would save less than they cost to read.
const PLACE_LEN: usize = 64;
/// The sketches that it learns from, and how often it goes over them. More of either hardly tightens the bound.
const SAMPLE_SETS: usize = 512;
const ROUNDS: usize = 2;
/// A direction of which less than this share is new would be mostly rounding.
const MIN_NEW_SHARE: f64 = 1e-4;

type Place = [f32; PLACE_LEN];

/// Places sets under the sliced distance.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Basis {
    sliced: Sliced,
    origin: Vec<f32>,
    directions: Directions,
}

impl Basis {
    /// `None` without any sets.
    pub(super) fn learn(metric: Metric, sample: &[Rows<'_>]) -> Option<Basis> {
        let sliced = Sliced::new(metric, sample.first()?.dimension());
        let sets = Random::new(0).sample(sample, SAMPLE_SETS);
        let sketches: Vec<_> = sets.into_iter().map(|&set| sliced.sketch(set.into())).collect();
        let middle = |at: usize| signed_median(sketches.iter().map(|it| it.numbers()[at]));
        let origin: Vec<_> = (0..sketches.first()?.numbers().len()).map(middle).collect::<Option<_>>()?;
        // At length 1, so that no outlier outweighs the rest.
        let unit = |sketch| {
            let offsets = offsets(sketch, &origin);
            let length = length(&offsets).max(f64::MIN_POSITIVE);
            offsets.iter().map(|&offset| (f64::from(offset) / length) as f32).collect()
        };
        let directions = Directions::widest(&Vec::from_iter(sketches.iter().map(unit)));
        Some(Basis { sliced, origin, directions })
    }

    pub(super) fn place(&self, set: Rows<'_>) -> Place {
        self.directions.along(&offsets(&self.sliced.sketch(set.into()), &self.origin))
    }

    pub(crate) fn probe(&self, query: &Sketch) -> Probe {
        let offsets = offsets(query, &self.origin);
        Probe::in_line(self.directions.along(&offsets).to_vec(), length(&offsets))
    }
}

fn offsets(sketch: &Sketch, origin: &[f32]) -> Vec<f32> {
    sketch.numbers().iter().zip(origin).map(|(number, origin)| number - origin).collect()
}

/// Unit vectors at right angles, and zeros for the rest: for each number of a sketch, a [`Place`] of weights.
/// As bytes, they are decoded by one copy.
#[derive(Clone, Serialize, Deserialize)]
struct Directions(#[serde(with = "serde_bytes")] Vec<u8>);

impl Directions {
    /// Nearly the principal axes of vectors of one length, by subspace iteration. Solving for all axes would take
    /// a hundred times as long, and any directions give a true bound.
    fn widest(vectors: &[Vec<f32>]) -> Directions {
        let len = vectors.first().map_or(0, Vec::len);
        let widened = |vector: &Vec<f32>| vector.iter().copied().map(f64::from).collect();
        let mut axes = orthonormal(vectors.iter().map(widened));
        for _ in 0..ROUNDS {
            let (directions, mut sums) = (Directions::of(&axes, len), vec![[0.0; PLACE_LEN]; len]);
            for vector in vectors {
                let place = directions.along(vector);
                vectorized(
                    #[inline(always)]
                    || sums.iter_mut().zip(vector).for_each(|(sum, &number)| add(sum, number, &place)),
                );
            }
            axes = orthonormal((0..axes.len()).map(|axis| sums.iter().map(|sum| sum[axis].into()).collect()));
        }

        // Boxes are tightest along the principal axes within that span.
        let directions = Directions::of(&axes, len);
        let places: Vec<_> = vectors.iter().map(|vector| directions.along(vector)).collect();
        let turned = Axes::of_points(places.iter().map(|place| &place[..]).collect()).axes;
        let mix =
            |weights: &[f64], at: usize| weights.iter().zip(&axes).map(|(it, axis)| it * axis[at]).sum();
        let turned = turned.iter().map(|axis| (0..len).map(|at| mix(&axis.direction, at)).collect());
        Directions::of(&orthonormal(turned), len)
    }

    fn of(axes: &[Vec<f64>], len: usize) -> Directions {
        let weights = |at: usize| std::array::from_fn(|axis| axes.get(axis).map_or(0.0, |it| it[at] as f32));
        Directions(bytemuck::cast_slice::<Place, _>(&Vec::from_iter((0..len).map(weights))).to_vec())
    }

    /// The sums have one order, so every CPU gives the same bits.
    fn along(&self, vector: &[f32]) -> Place {
        let (rows, _) = self.0.as_chunks::<{ size_of::<Place>() }>();
        vectorized(
            #[inline(always)]
            || {
                let mut place = [0.0; PLACE_LEN];
                for (row, &number) in rows.iter().zip(vector) {
                    add(&mut place, number, &bytemuck::cast(*row));
                    // Keeps the compiler from putting the rows, and not the axes, into the lanes.
                    std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
                }
                place
            },
        )
        .map(|coordinate| clamp(coordinate.into()))
    }
}

#[inline(always)]
fn add(sum: &mut Place, factor: f32, other: &Place) {
    for axis in 0..PLACE_LEN {
        sum[axis] += factor * other[axis];
    }
}

/// What each vector adds to those before it, at length 1, until there are [`PLACE_LEN`].
fn orthonormal(vectors: impl Iterator<Item = Vec<f64>>) -> Vec<Vec<f64>> {
    let mut axes: Vec<Vec<f64>> = Vec::new();
    for mut vector in vectors {
        let whole = length(&vector);
        for axis in &axes {
            let shared = dot(&vector, axis);
            vector.iter_mut().zip(axis).for_each(|(number, axis)| *number -= shared * axis);
        }
        let new = length(&vector);
        if new > MIN_NEW_SHARE * whole {
            axes.push(vector.iter().map(|number| number / new).collect());
        }
        if axes.len() == PLACE_LEN {
            break;
        }
    }
    axes
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{PointSet, fixtures::noise};

    #[test]
    fn places_are_never_farther_apart_than_their_sets_and_seldom_much_nearer() {
        let mut random = Random::new(1);
        let ordinary = [1.0].as_slice();
        for (count, scales) in [(100, ordinary), (1, ordinary), (3, &[0.0]), (40, &[0.0, 1e-9, 1.0, 1e12])] {
            let mut set = || {
                let (scale, len) = (scales[random.below(scales.len())], 3 * (1 + random.below(9)));
                PointSet::from_flat(noise(&mut random, len).iter().map(|it| it * scale).collect(), 3).unwrap()
            };
            let sets: Vec<_> = (0..count + 30).map(|_| set()).collect();
            let rows: Vec<_> = sets.iter().map(PointSet::rows).collect();
            let basis = Basis::learn(Metric::L2, &rows[..count]).unwrap();
            for pair in rows[count - 1..].windows(2) {
                let [a, b] = [pair[0], pair[1]].map(|set| basis.sliced.sketch(set.into()));
                let (probe, distance) = (basis.probe(&a), a.distance(&b));
                let gaps = probe.place.iter().zip(basis.place(pair[1])).map(|(a, b)| a - b);
                let apart = length(&Vec::from_iter(gaps));
                assert!(apart <= probe.reach(distance), "{apart} {distance}");
                assert!(count < 100 || apart > 0.8 * distance, "{apart} {distance}");
            }
        }
    }
}
