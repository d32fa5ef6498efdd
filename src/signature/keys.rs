//! What stands for a point in the index of signatures.

use bytemuck::Pod;

use super::Seeds;
use crate::points::Row;

/// A point's short key and its long one.
pub(crate) type Key<K> = (<K as Keys>::Short, <K as Keys>::Long);

/// How far apart two points may be by each of their keys, in the steps of that key.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gaps {
    pub(crate) short: u32,
    pub(crate) long: u32,
}

/// A learned way to shrink points. Keys are plain bytes, so they are read straight from the map.
pub(crate) trait Keys: Sized + Sync {
    /// Scanned by the thousand. Its bytes are coordinates, so the mean of some keys lies among them.
    type Short: Pod + Send + Sync;
    /// Read where the short key has passed. It leaves few pairs that are not near.
    type Long: Pod + Send + Sync;

    /// `None` if the points are not of the kind that it is for. The sample is in random order.
    fn learn(seeds: &Seeds, sample: &[Row<'_>]) -> Option<Self>;

    fn key(&self, seeds: &Seeds, point: Row<'_>) -> Key<Self>;

    fn short_gap(a: &Self::Short, b: &Self::Short) -> u32;

    fn long_gap(a: &Key<Self>, short: &Self::Short, long: &Self::Long) -> u32;

    /// The true bounds: no point within `reach` of this one has wider gaps.
    fn bounds(key: &Key<Self>, reach: f32) -> Gaps;
}
