//! Products of small matrices, which give the same bits on every CPU.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x8, f32x16};

use super::plane::{Row, SIDE};

/// The matrix product, into `out`, which has as many rows as `left`: a multiple of 8. `N` is 8 or [`SIDE`].
pub(crate) fn multiply<const N: usize>(left: &[Row], right: &[[f32; N]; SIDE], out: &mut [[f32; N]]) {
    multiply_within(left, right, out, [SIDE; 2]);
}

/// The same, where `left` and `right` hold only zeros beyond their `reaches` from the diagonal. Leaving those out
/// changes no bit.
pub(super) fn multiply_within<const N: usize>(
    left: &[Row],
    right: &[[f32; N]; SIDE],
    out: &mut [[f32; N]],
    reaches: [usize; 2],
) {
    dispatch!(Level::new(), simd => if N == SIDE {
        multiply_in::<_, f32x16<_>, 2, N>(simd, left, right, out, reaches);
    } else {
        multiply_in::<_, f32x8<_>, 1, N>(simd, left, right, out, reaches);
    });
}

/// A row of `N` numbers is `PARTS` vectors. The loops use indexes, since iterator adapters are not always
/// inlined into SIMD code.
#[inline(always)]
fn multiply_in<S: Simd, V: SimdFloat<S, Element = f32>, const PARTS: usize, const N: usize>(
    simd: S,
    left: &[Row],
    right: &[[f32; N]; SIDE],
    out: &mut [[f32; N]],
    [left_reach, right_reach]: [usize; 2],
) {
    // Eight rows at once give the adders enough independent work.
    const ROWS: usize = 8;
    let (left, out) = (left.as_chunks::<ROWS>().0, out.as_chunks_mut::<ROWS>().0);
    for block in 0..left.len().min(out.len()) {
        for part in 0..PARTS {
            let (top, side) = (block * ROWS, part * V::LEN);
            let first = top.saturating_sub(left_reach).max(side.saturating_sub(right_reach));
            let end = (top + ROWS + left_reach).min(side + V::LEN + right_reach).min(SIDE);
            let mut sums = [V::splat(simd, 0.0); ROWS];
            for k in first..end {
                let right = V::from_slice(simd, &right[k][side..][..V::LEN]);
                for row in 0..ROWS {
                    sums[row] += right * left[block][row][k];
                }
            }
            for row in 0..ROWS {
                sums[row].store_slice(&mut out[block][row][side..][..V::LEN]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::array::from_fn;

    use super::*;
    use crate::picture::plane::{Plane, tests::pattern};

    #[test]
    fn products_equal_plain_loops_to_the_bit() {
        let (left, right, mut wide) = (pattern(1), pattern(2), Plane::ZERO);
        let mut narrow = [[0.0; 8]; SIDE];
        multiply(&left.0, &right.0, &mut wide.0);
        multiply(&left.0, &right.0.map(|row| from_fn(|x| row[x])), &mut narrow);
        for (y, x) in (0..SIDE * SIDE).map(|at| (at / SIDE, at % SIDE)) {
            let expected = (0..SIDE).fold(0.0, |sum, k| sum + left.0[y][k] * right.0[k][x]);
            assert_eq!([wide.0[y][x], *narrow[y].get(x).unwrap_or(&expected)], [expected; 2]);
        }
    }
}
