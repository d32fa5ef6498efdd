//! The points of one signature, without their empty bins.
//!
//! A ranked distance needs six points of an item. From here they come without the rest of the item having to be
//! read and checked, however long it is.
//!
//! A block has, for each seed, the offset of its point. A point is the count of its bins that are not empty, their
//! shares, and their numbers of two bytes each.

use crate::points::{Rows, prefetch};
use crate::signature::{SEED_COUNT, Signature};

/// A point of a real clip fills about 130 bins.
const USUAL_POINT_BYTES: usize = 768;

const OFFSETS_BYTES: usize = SEED_COUNT * size_of::<u32>();

pub(super) fn to_bytes(signature: &Signature, set: Rows<'_>) -> Vec<u8> {
    let mut bytes = vec![0; OFFSETS_BYTES];
    let offsets = signature.map_points(set, |point| {
        let (offset, point) = (bytes.len() as u32, point.widened());
        let filled: Vec<_> = (0..=u16::MAX).zip(&*point).filter(|(_, share)| share.to_bits() != 0).collect();
        bytes.extend((filled.len() as u32).to_le_bytes());
        bytes.extend(filled.iter().flat_map(|(_, share)| share.to_le_bytes()));
        bytes.extend(filled.iter().flat_map(|(bin, _)| bin.to_le_bytes()));
        offset
    });
    bytes[..OFFSETS_BYTES].copy_from_slice(bytemuck::cast_slice(&offsets));
    bytes
}

/// Writes a seed's point over `point`. `None` if the block is malformed.
pub(super) fn read(block: &[u8], seed: u8, point: &mut [f32]) -> Option<()> {
    let (count, rest) = from_point(block, seed)?.split_first_chunk()?;
    let count = u32::from_le_bytes(*count) as usize;
    let (shares, bins) = rest.split_at_checked(count.checked_mul(size_of::<f32>())?)?;
    point.fill(0.0);
    for (&share, &bin) in shares.as_chunks().0.iter().zip(bins.as_chunks().0.get(..count)?) {
        *point.get_mut(usize::from(u16::from_le_bytes(bin)))? = f32::from_le_bytes(share);
    }
    Some(())
}

pub(super) fn prefetch_offsets(block: &[u8]) {
    prefetch(&block[..block.len().min(OFFSETS_BYTES)]);
}

pub(super) fn prefetch_point(block: &[u8], seed: u8) {
    let rest = from_point(block, seed).unwrap_or_default();
    prefetch(&rest[..rest.len().min(USUAL_POINT_BYTES)]);
}

/// The rest of the block, from a seed's point on.
fn from_point(block: &[u8], seed: u8) -> Option<&[u8]> {
    block.get(u32::from_le_bytes(*block.as_chunks().0.get(usize::from(seed))?) as usize..)
}
