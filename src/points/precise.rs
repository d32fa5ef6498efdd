//! Sums in `f64` over two slices of one length, a vector at a time.

use super::vectorized;

/// The sums that run side by side. Their order is the same on every CPU.
const LANES: usize = 8;

/// Of a term for each two numbers in the same place.
pub(crate) fn sum<A, B>(a: &[A], b: &[B], term: impl Fn(f64, f64) -> f64) -> f64
where
    A: Copy + Into<f64>,
    B: Copy + Into<f64>,
{
    let ((a, a_rest), (b, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    let sums = vectorized(
        #[inline(always)]
        || {
            let mut sums = [0.0; LANES];
            for (a, b) in a.iter().zip(b) {
                for lane in 0..LANES {
                    sums[lane] += term(a[lane].into(), b[lane].into());
                }
            }
            sums
        },
    );
    a_rest.iter().zip(b_rest).map(|(&a, &b)| term(a.into(), b.into())).chain(sums).sum()
}

pub(crate) fn total(numbers: &[f64]) -> f64 {
    sum(numbers, numbers, |number, _| number)
}

pub(crate) fn dot<N: Copy + Into<f64>>(a: &[N], b: &[N]) -> f64 {
    sum(a, b, |a, b| a * b)
}

pub(crate) fn squared_distance<N: Copy + Into<f64>>(a: &[N], b: &[N]) -> f64 {
    sum(a, b, |a, b| (a - b) * (a - b))
}

pub(crate) fn length<N: Copy + Into<f64>>(vector: &[N]) -> f64 {
    dot(vector, vector).sqrt()
}
