//! A tree of boxes around items' places, as numbered blocks: its [cut-offs](super::cutoffs), and then its nodes.

use super::node::{WIDTH, encode};

pub(super) const CUTOFFS_BLOCK: u32 = 0;
pub(super) const ROOT_BLOCK: u32 = 1;

/// The widest coordinate is judged by about this many items.
const SPREAD_SAMPLE: usize = 256;

/// The blocks of a tree over these items, without cut-offs.
pub(crate) fn build_tree<const N: usize>(items: &mut [(u32, [f32; N])]) -> Vec<Vec<u8>> {
    let mut blocks = vec![Vec::new()];
    add_node(items, &mut blocks);
    blocks
}

/// Gives the node's number, and the corners of its box.
fn add_node<const N: usize>(
    items: &mut [(u32, [f32; N])],
    blocks: &mut Vec<Vec<u8>>,
) -> (u32, [f32; N], [f32; N]) {
    let number = blocks.len();
    blocks.push(Vec::new());
    let child_len = WIDTH.pow(items.len().saturating_sub(1).max(1).ilog(WIDTH));
    arrange(items, child_len);
    let entry = |child: &mut [(u32, [f32; N])]| match child_len {
        1 => (child[0].0, child[0].1, child[0].1),
        _ => add_node(child, blocks),
    };
    let (numbers, low, high): (Vec<_>, Vec<_>, Vec<_>) = items.chunks_mut(child_len).map(entry).collect();
    blocks[number] = encode(&numbers, &low, if child_len == 1 { &[] } else { &high });
    (number as u32, extreme(low, f32::min), extreme(high, f32::max))
}

fn extreme<const N: usize>(corners: Vec<[f32; N]>, pick: impl Fn(f32, f32) -> f32) -> [f32; N] {
    corners.into_iter().reduce(|a, b| std::array::from_fn(|axis| pick(a[axis], b[axis]))).unwrap_or([0.0; N])
}

/// Halves the items across their widest coordinate, until each run of `run_len` lies together.
fn arrange<const N: usize>(items: &mut [(u32, [f32; N])], run_len: usize) {
    if run_len == 1 || items.len() <= run_len {
        return;
    }
    let sample = items.iter().step_by(items.len().div_ceil(SPREAD_SAMPLE));
    let (count, mut sums, mut squares) = (sample.len() as f64, [0.0; N], [0.0; N]);
    for (_, place) in sample {
        for axis in 0..N {
            let offset = f64::from(place[axis]) - f64::from(items[0].1[axis]);
            (sums[axis], squares[axis]) = (sums[axis] + offset, squares[axis] + offset * offset);
        }
    }
    let spread = |&axis: &usize| squares[axis] - sums[axis] * sums[axis] / count;
    let axis = (0..N).max_by(|a, b| spread(a).total_cmp(&spread(b))).unwrap_or_default();
    let middle = items.len().div_ceil(run_len) / 2 * run_len;
    items.select_nth_unstable_by(middle, |a, b| a.1[axis].total_cmp(&b.1[axis]).then(a.0.cmp(&b.0)));
    let (first, second) = items.split_at_mut(middle);
    arrange(first, run_len);
    arrange(second, run_len);
}
