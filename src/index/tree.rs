//! A tree of boxes around items' places, as numbered blocks.
//!
//! Block 0 is the root. A leaf is [`WIDTH`] item numbers and then, a coordinate at a time, their places. Any
//! other node has block numbers, the low corners of those blocks' boxes, and then the high corners.

use bytemuck::{Pod, Zeroable};

use super::frame::{PLACE_LEN, Place, Probe};
use crate::points::vectorized;

/// The entries of a node: four vectors, and 8 KB for a leaf.
pub(super) const WIDTH: usize = 64;
/// The number of an entry that is not used.
const UNUSED: u32 = u32::MAX;

type Corners = [[f32; WIDTH]; PLACE_LEN];

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Head {
    numbers: [u32; WIDTH],
    low: Corners,
}

/// The blocks of a tree over these items, the root first.
pub(crate) fn build_tree(mut items: Vec<(u32, Place)>) -> Vec<Vec<u8>> {
    let mut blocks = Vec::new();
    add_node(&mut items, &mut blocks);
    blocks
}

fn add_node(items: &mut [(u32, Place)], blocks: &mut Vec<Vec<u8>>) -> u32 {
    let number = blocks.len();
    blocks.push(Vec::new());
    let (mut head, mut high) = (Head { numbers: [UNUSED; WIDTH], ..Head::zeroed() }, Corners::zeroed());
    let child_len = WIDTH.pow(items.len().saturating_sub(1).max(1).ilog(WIDTH));
    arrange(items, child_len);
    for (entry, child) in items.chunks_mut(child_len).enumerate() {
        for (axis, (low, high)) in head.low.iter_mut().zip(&mut high).enumerate() {
            let coordinates = child.iter().map(|(_, place)| place[axis]);
            low[entry] = coordinates.clone().fold(f32::INFINITY, f32::min);
            high[entry] = coordinates.fold(f32::NEG_INFINITY, f32::max);
        }
        head.numbers[entry] = if child_len == 1 { child[0].0 } else { add_node(child, blocks) };
    }
    let high = if child_len == 1 { &[] } else { bytemuck::bytes_of(&high) };
    blocks[number] = [bytemuck::bytes_of(&head), high].concat();
    number as u32
}

/// Halves the items across their widest coordinate, until each run of `run_len` lies together.
fn arrange(items: &mut [(u32, Place)], run_len: usize) {
    if run_len == 1 || items.len() <= run_len {
        return;
    }
    let (mut sums, mut squares) = ([0.0; PLACE_LEN], [0.0; PLACE_LEN]);
    for (_, place) in items.iter() {
        for axis in 0..PLACE_LEN {
            let offset = f64::from(place[axis]) - f64::from(items[0].1[axis]);
            (sums[axis], squares[axis]) = (sums[axis] + offset, squares[axis] + offset * offset);
        }
    }
    let spread = |&axis: &usize| squares[axis] - sums[axis] * sums[axis] / items.len() as f64;
    let axis = (0..PLACE_LEN).max_by(|a, b| spread(a).total_cmp(&spread(b))).unwrap_or_default();
    let middle = items.len().div_ceil(run_len) / 2 * run_len;
    items.select_nth_unstable_by(middle, |a, b| a.1[axis].total_cmp(&b.1[axis]).then(a.0.cmp(&b.0)));
    let (first, second) = items.split_at_mut(middle);
    arrange(first, run_len);
    arrange(second, run_len);
}

/// One block of a tree.
pub(super) struct Node<'a> {
    head: &'a Head,
    high: Option<&'a Corners>,
}

impl<'a> Node<'a> {
    /// `None` if the bytes are not a node that could be block `number`.
    pub(super) fn from_bytes(bytes: &'a [u8], number: u32) -> Option<Node<'a>> {
        let (head, rest) = bytes.split_at_checked(size_of::<Head>())?;
        let high = if rest.is_empty() { None } else { Some(bytemuck::try_from_bytes(rest).ok()?) };
        let node = Node { head: bytemuck::try_from_bytes(head).ok()?, high };
        // Children follow their parent, so that no walk goes round in a circle.
        (node.is_leaf() || node.head.numbers.iter().all(|&child| child > number)).then_some(node)
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.high.is_none()
    }

    pub(super) fn len(&self) -> usize {
        self.head.numbers.partition_point(|&number| number != UNUSED)
    }

    /// Each entry's number, and how near to the probe its place or box is.
    pub(super) fn entries(&self, probe: &Probe) -> impl Iterator<Item = (u32, f32)> + use<> {
        let (low, high) = (&self.head.low, self.high.unwrap_or(&self.head.low));
        let bounds = vectorized(
            #[inline(always)]
            || match probe.is_euclidean {
                true => fold_gaps(&probe.place, low, high, |sum, gap| sum + gap * gap).map(f32::sqrt),
                false => fold_gaps(&probe.place, low, high, greater),
            },
        );
        self.head.numbers.into_iter().zip(bounds).take_while(|&(number, _)| number != UNUSED)
    }
}

#[inline(always)]
fn fold_gaps(place: &Place, low: &Corners, high: &Corners, add: impl Fn(f32, f32) -> f32) -> [f32; WIDTH] {
    let mut totals = [0.0; WIDTH];
    for axis in 0..PLACE_LEN {
        for entry in 0..WIDTH {
            let gap = greater(low[axis][entry] - place[axis], place[axis] - high[axis][entry]);
            totals[entry] = add(totals[entry], greater(gap, 0.0));
        }
        // Keeps the compiler from putting the coordinates, and not the entries, into the lanes.
        std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
    }
    totals
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
