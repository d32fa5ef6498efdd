//! A basic signature, built in one pass.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};

use super::Signer;
use crate::points::{ContentHash, Floats, PointsError, Row};

/// A set's nearest point to each seed of a [`Signer`], which compares it with others. It can be serialised.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BasicSignature {
    pub(super) signer: ContentHash,
    /// The chosen points end to end, each once: a short set has few.
    numbers: Vec<f32>,
    /// For each seed, which of them it chose.
    rows: Vec<u32>,
}

impl BasicSignature {
    pub(super) fn point(&self, seed: usize, dimension: usize) -> Option<&[f32]> {
        self.numbers.chunks_exact(dimension).nth(*self.rows.get(seed)? as usize)
    }
}

/// A signature in the making, from [`Signer::stream`]. Its memory is constant, and the order of the points
/// does not matter.
#[derive(Clone, Debug)]
pub struct SignatureStream<'a> {
    signer: &'a Signer,
    seeds: Vec<Row<'a>>,
    /// For each seed, the best point so far, and whether that is blank and how far it is.
    chosen: Floats,
    ranks: Vec<(bool, f32)>,
    distances: Vec<f32>,
    point_count: usize,
}

impl<'a> SignatureStream<'a> {
    pub(super) fn new(signer: &'a Signer) -> SignatureStream<'a> {
        let seeds: Vec<_> = signer.seeds.rows().iter().collect();
        let (chosen, ranks) = (signer.seeds.clone(), vec![(true, f32::INFINITY); seeds.len()]);
        SignatureStream { signer, seeds, chosen, ranks, distances: Vec::new(), point_count: 0 }
    }

    /// Adds a point. One with NaN or of another dimension than the seeds is refused, and changes nothing.
    pub fn push(&mut self, point: &[f32]) -> Result<(), PointsError> {
        PointsError::check(point, self.point_count, self.chosen.dimension())?;
        self.point_count += 1;
        let (metric, row) = (self.signer.metric, Row::F32(point));
        metric.distances(row, &self.seeds, &mut self.distances);
        // A blank point says nothing, so it is chosen only for want of any other.
        let is_blank = metric.is_blank(row);
        for ((chosen, best), &distance) in self.chosen.points_mut().zip(&mut self.ranks).zip(&self.distances)
        {
            let rank = (is_blank, distance);
            if rank < *best || rank == *best && Floats::order(point, chosen).is_lt() {
                chosen.copy_from_slice(point);
                *best = rank;
            }
        }
        Ok(())
    }

    /// The signature of the points so far, of which there must be one. More may follow.
    pub fn finish(&self) -> Result<BasicSignature, PointsError> {
        if self.point_count == 0 {
            return Err(PointsError::Empty);
        }
        let (mut numbers, mut known) = (Vec::new(), HashMap::new());
        let rows = self.chosen.points().map(|point| {
            let next = known.len() as u32;
            *known.entry(bytemuck::cast_slice::<f32, u8>(point)).or_insert_with(|| {
                numbers.extend_from_slice(point);
                next
            })
        });
        Ok(BasicSignature { signer: self.signer.hash, rows: rows.collect(), numbers })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Random, fixtures::noise};
    use crate::{Metric, PointSet};

    #[test]
    fn a_stream_in_any_order_gives_the_nearest_points_of_the_whole_set() {
        let mut random = Random::new(1);
        for metric in [Metric::L1, Metric::L2, Metric::Cosine] {
            // On a grid, so that many points are equally near.
            let [seeds, set] = [20, 50].map(|len| {
                let numbers: Vec<_> =
                    noise(&mut random, 3 * len).iter().map(|it| (it * 2.0 + 2.0).round()).collect();
                PointSet::from_rows(&Vec::from_iter(numbers.chunks(3))).unwrap()
            });
            let (signer, points) = (Signer::new(&seeds, metric, 0.1), set.floats());
            let mut stream = signer.stream();
            random.sample(points.points(), 50).into_iter().try_for_each(|point| stream.push(point)).unwrap();
            let signature = stream.finish().unwrap();
            assert_eq!(signature, signer.sign(&set).unwrap());
            for (number, seed) in seeds.rows().iter().enumerate() {
                let telling = set.rows().iter().filter(|&point| !metric.is_blank(point));
                let least = telling.map(|point| metric.distance(seed, point)).fold(f32::INFINITY, f32::min);
                assert_eq!(metric.distance(seed, Row::F32(signature.point(number, 3).unwrap())), least);
            }
        }
    }

    #[test]
    fn bad_points_are_refused_and_change_nothing() {
        let signer = Signer::new(&PointSet::from_rows(&[[0.0, 0.0]]).unwrap(), Metric::L2, 0.1);
        let mut stream = signer.stream();
        assert_eq!(stream.push(&[1.0]), Err(PointsError::Ragged { row: 0, found: 1, expected: 2 }));
        assert!(matches!(stream.push(&[1.0, f32::NAN]), Err(PointsError::OutOfRange { column: 1, .. })));
        assert_eq!(stream.finish(), Err(PointsError::Empty));
    }
}
