//! One block of a tree of places: [`WIDTH`] numbers, and a place or a box for each.
//!
//! Coordinates are stored in 16 bits, as offsets from the node's median. Their error is then a small share of
//! that offset, so an outlier blurs no other entry, and a search reads half the bytes.

use half::bf16;

use super::frame::Probe;
use crate::points::{signed_median, vectorized};

/// The entries of a node: four vectors.
pub(super) const WIDTH: usize = 64;
/// The number of an entry that is not used.
const UNUSED: u32 = u32::MAX;
/// A little over the share by which a `bf16` is rounded.
const BLUR: f32 = 0.004;

/// One coordinate of all entries, as the bits of `bf16`s.
type Offsets = [u16; WIDTH];

/// `low` has the items' places, or the low corners of the children's boxes. `high` is empty for a leaf.
pub(super) fn encode<const N: usize>(numbers: &[u32], low: &[[f32; N]], high: &[[f32; N]]) -> Vec<u8> {
    let middle = |axis: usize| signed_median(low.iter().map(|corner| corner[axis]));
    let origin: [f32; N] = std::array::from_fn(|axis| middle(axis).unwrap_or_default());
    let numbers: [u32; WIDTH] = std::array::from_fn(|entry| numbers.get(entry).copied().unwrap_or(UNUSED));
    let mut bytes = [bytemuck::bytes_of(&numbers), bytemuck::cast_slice(&origin)].concat();
    bytes.reserve_exact(N * size_of::<Offsets>() * (1 + usize::from(!high.is_empty())));
    for corners in [low, high].into_iter().filter(|corners| !corners.is_empty()) {
        for (axis, origin) in origin.iter().enumerate() {
            let offset = |corner: &[f32; N]| bf16::from_f32(corner[axis] - origin).to_bits();
            let offsets: Offsets = std::array::from_fn(|entry| corners.get(entry).map_or(0, offset));
            bytes.extend(bytemuck::bytes_of(&offsets));
        }
    }
    bytes
}

pub(super) struct Node<'a> {
    numbers: &'a [u32; WIDTH],
    origin: &'a [f32],
    low: &'a [Offsets],
    high: &'a [Offsets],
}

impl<'a> Node<'a> {
    /// `None` if the bytes are not a node that could be block `number`, with places of `place_len` coordinates.
    pub(super) fn from_bytes(bytes: &'a [u8], number: u32, place_len: usize) -> Option<Node<'a>> {
        let (numbers, rest) = bytes.split_at_checked(WIDTH * size_of::<u32>())?;
        let (origin, rest) = rest.split_at_checked(place_len * size_of::<f32>())?;
        let (low, high) = bytemuck::try_cast_slice(rest).ok()?.split_at_checked(place_len)?;
        let (numbers, origin) =
            (bytemuck::try_from_bytes(numbers).ok()?, bytemuck::try_cast_slice(origin).ok()?);
        let node = Node { numbers, origin, low, high };
        // Children follow their parent, so that no walk goes round in a circle.
        let is_branch = || high.len() == place_len && node.numbers.iter().all(|&child| child > number);
        (node.is_leaf() || is_branch()).then_some(node)
    }

    pub(super) fn is_leaf(&self) -> bool {
        self.high.is_empty()
    }

    /// Those that are used.
    pub(super) fn numbers(&self) -> &'a [u32] {
        &self.numbers[..self.numbers.partition_point(|&number| number != UNUSED)]
    }

    /// For each entry, a distance from the probe that its place, or any place in its box, is not within.
    pub(super) fn bounds(&self, probe: &Probe) -> [f32; WIDTH] {
        vectorized(
            #[inline(always)]
            || match probe.is_euclidean {
                true => self.fold(&probe.place, |sum, gap| sum + gap * gap, f32::sqrt),
                false => self.fold(&probe.place, |most, gap| greater(most, gap.abs()), |most| most),
            },
        )
    }

    /// `add` and `finish` make a length of the gaps along each axis.
    #[inline(always)]
    fn fold(
        &self,
        place: &[f32],
        add: impl Fn(f32, f32) -> f32,
        finish: impl Fn(f32) -> f32,
    ) -> [f32; WIDTH] {
        let (mut totals, mut own_total) = ([0.0; WIDTH], 0.0);
        for (axis, ((low, place), origin)) in self.low.iter().zip(place).zip(self.origin).enumerate() {
            let own = place - origin;
            own_total = add(own_total, own);
            if let Some(high) = self.high.get(axis) {
                for entry in 0..WIDTH {
                    let gap = greater(widen(low[entry]) - own, own - widen(high[entry]));
                    totals[entry] = add(totals[entry], greater(gap, 0.0));
                }
            } else {
                for entry in 0..WIDTH {
                    totals[entry] = add(totals[entry], widen(low[entry]) - own);
                }
            }
            // Keeps the compiler from putting the coordinates, and not the entries, into the lanes.
            std::sync::atomic::compiler_fence(std::sync::atomic::Ordering::SeqCst);
        }
        // An entry's offset is at most the probe's and the gap together.
        let slack = BLUR * finish(own_total);
        for total in &mut totals {
            *total = greater(finish(*total) * (1.0 - BLUR) - slack, 0.0);
        }
        totals
    }
}

/// Unlike `bf16::to_f32`, this has no branch.
#[inline(always)]
fn widen(bits: u16) -> f32 {
    f32::from_bits(u32::from(bits) << 16)
}

/// Unlike `f32::max`, this is one instruction.
#[inline(always)]
fn greater(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}
