//! Principal component analysis.

use std::cmp::Ordering;

use nalgebra::{DMatrix, SymmetricEigen};

use super::{Floats, vectorized};

/// A variance below this share of the largest is the solver's rounding, and its axis is arbitrary.
const NOISE_SHARE: f64 = 1e-12;

/// So many points stay in the cache while their products are summed.
const BLOCK_ROWS: usize = 32;

/// The mean of some points, and the directions in which they vary.
///
/// It has the same bits on every CPU and for every order of the points. With k the lesser of the counts of
/// points and of columns, it takes time in k² for each of the greater, and in k³.
pub(crate) struct Axes {
    pub(crate) mean: Vec<f64>,
    /// Widest first. There are fewer than points, and none in which the points do not vary.
    pub(crate) axes: Vec<Axis>,
}

pub(crate) struct Axis {
    /// The sample variance along it, above 0.
    pub(crate) variance: f64,
    /// Of length 1. An axis has no sign, so its largest number is made positive.
    pub(crate) direction: Vec<f64>,
}

impl Axes {
    pub(crate) fn of(set: &Floats) -> Axes {
        Axes::of_points(set.points().collect())
    }

    /// Takes one or more points of one dimension, whose numbers are finite.
    pub(crate) fn of_points<N: Copy + PartialOrd + Into<f64>>(mut points: Vec<&[N]>) -> Axes {
        points.sort_by(|a, b| a.partial_cmp(b).unwrap_or(Ordering::Equal));
        let (count, first) = (points.len(), points[0]);
        // Summed from the first point, so that a constant column's mean is exact.
        let mut mean = vec![0.0; first.len()];
        let mut varies = vec![false; first.len()];
        for point in &points {
            for (((sum, varies), &number), &anchor) in mean.iter_mut().zip(&mut varies).zip(*point).zip(first)
            {
                *sum += number.into() - anchor.into();
                *varies |= number != anchor;
            }
        }
        mean.iter_mut().zip(first).for_each(|(mean, &anchor)| *mean = anchor.into() + *mean / count as f64);

        // Most columns of a histogram are empty, and leaving them out saves much of the work.
        let columns: Vec<_> = (0..first.len()).filter(|&column| varies[column]).collect();
        let centre = |point: &&[N], column: usize| point[column].into() - mean[column];
        let centred = points.iter().flat_map(|point| columns.iter().map(|&column| centre(point, column)));
        let axis = |(scatter, weights): (f64, Vec<f64>)| {
            let length = weights.iter().map(|weight| weight * weight).sum::<f64>().sqrt();
            let largest = weights.iter().fold(0.0f64, |a, &b| if b.abs() > a.abs() { b } else { a });
            let mut direction = vec![0.0; first.len()];
            for (&column, weight) in columns.iter().zip(weights) {
                direction[column] = weight / length.copysign(largest);
            }
            Axis { variance: scatter / (count - 1) as f64, direction }
        };
        let axes = components(&centred.collect::<Vec<_>>(), columns.len()).into_iter().map(axis).collect();
        Axes { mean, axes }
    }

    /// How far from the mean a point lies along an axis; 0 if there are not so many.
    pub(crate) fn coordinate(&self, point: &[f32], axis: usize) -> f64 {
        let direction = self.axes.get(axis).map_or(&[][..], |axis| &axis.direction);
        let centred = point.iter().zip(&self.mean).map(|(&number, mean)| f64::from(number) - mean);
        centred.zip(direction).fold(0.0, |sum, (number, weight)| sum + number * weight)
    }
}

/// The sum of squares along each principal axis of centred rows, and that axis at some length.
fn components(rows: &[f64], width: usize) -> Vec<(f64, Vec<f64>)> {
    let Some(count) = rows.len().checked_div(width) else { return Vec::new() };
    if count > width {
        return eigenpairs(scatter(rows, width));
    }
    // The products of the rows with each other make a smaller matrix with the same eigenvalues.
    let transposed: Vec<_> = (0..width).flat_map(|at| rows[at..].iter().step_by(width)).copied().collect();
    let mut pairs = eigenpairs(scatter(&transposed, count));
    for (_, vector) in &mut pairs {
        let mut axis = vec![0.0; width];
        add_rows(&mut axis, vector.iter().copied().zip(rows.chunks_exact(width)));
        *vector = axis;
    }
    pairs
}

/// The lower triangle of the sum of each row's outer product. A library's matrix product would round
/// differently on CPUs with fused multiply-add.
fn scatter(rows: &[f64], width: usize) -> DMatrix<f64> {
    let mut sums = vec![0.0; width * width];
    for block in rows.chunks(BLOCK_ROWS * width) {
        for (at, column) in sums.chunks_exact_mut(width).enumerate() {
            add_rows(&mut column[at..], block.chunks_exact(width).map(|row| (row[at], &row[at..])));
        }
    }
    DMatrix::from_vec(width, width, sums)
}

fn add_rows<'a>(sums: &mut [f64], weighted_rows: impl Iterator<Item = (f64, &'a [f64])>) {
    vectorized(
        #[inline(always)]
        || {
            for (weight, row) in weighted_rows {
                for (sum, number) in sums.iter_mut().zip(row) {
                    *sum += weight * number;
                }
            }
        },
    );
}

/// Those above the noise, largest first.
fn eigenpairs(mut scatter: DMatrix<f64>) -> Vec<(f64, Vec<f64>)> {
    // The solver chases eigenvalues of 0 until they underflow, so all are moved away from it.
    let shift = scatter.diagonal().max();
    scatter.set_diagonal(&scatter.diagonal().add_scalar(shift));
    let eigen = SymmetricEigen::new(scatter);
    let noise = NOISE_SHARE * eigen.eigenvalues.max();
    let pairs = eigen.eigenvalues.iter().map(|value| value - shift).zip(eigen.eigenvectors.column_iter());
    let real = pairs.filter(|&(value, _)| value > noise);
    let mut pairs: Vec<_> = real.map(|(value, vector)| (value, vector.iter().copied().collect())).collect();
    pairs.sort_by(|a, b| b.0.total_cmp(&a.0));
    pairs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::{Random, fixtures::noise};

    #[test]
    fn axes_come_widest_first_with_their_largest_number_positive() {
        let numbers = [[3.0, -4.0, 0.0], [-3.0, 4.0, 0.0], [0.0, 0.0, 1.0], [0.0, 0.0, -1.0]];
        let Axes { mean, axes } = Axes::of(&Floats::new(numbers.concat(), 3));
        assert_eq!((mean, axes.len()), (vec![0.0; 3], 2));
        for (axis, (squares, direction)) in
            axes.iter().zip([(50.0, [-0.6, 0.8, 0.0]), (2.0, [0.0, 0.0, 1.0])])
        {
            assert!((axis.variance - squares / 3.0).abs() < 1e-9);
            assert!(axis.direction.iter().zip(direction).all(|(a, b)| (a - b).abs() < 1e-9));
        }
    }

    #[test]
    fn equal_points_have_no_axes() {
        for count in [1, 7] {
            let Axes { mean, axes } = Axes::of(&Floats::new([0.1, -3.0].repeat(count), 2));
            assert_eq!((mean, axes.len()), (vec![f64::from(0.1f32), -3.0], 0));
        }
    }

    #[test]
    fn the_axes_add_up_to_the_covariance_at_any_shape_and_with_ties() {
        let mut random = Random::new(1);
        for trial in 0..600 {
            let (count, dimension) = (2 + random.below(14), 1 + random.below(14));
            let coarsen = |number: f32| [number, number.round(), (number * 0.6).round()][trial % 3];
            let numbers = noise(&mut random, count * dimension).into_iter().map(coarsen);
            let set = Floats::new(numbers.collect(), dimension);
            let Axes { mean, axes } = Axes::of(&set);
            assert!(axes.len() < count && axes.is_sorted_by(|a, b| a.variance >= b.variance));
            for (i, j) in (0..dimension).flat_map(|i| (0..=i).map(move |j| (i, j))) {
                let product =
                    |point: &[f32]| (f64::from(point[i]) - mean[i]) * (f64::from(point[j]) - mean[j]);
                let expected = set.points().map(product).sum::<f64>() / (count - 1) as f64;
                let found: f64 = axes.iter().map(|it| it.variance * it.direction[i] * it.direction[j]).sum();
                assert!((found - expected).abs() < 1e-8, "trial {trial}: {found} {expected}");
            }
        }
    }
}
