//! The middle of some lengths.

/// The median of numbers that are not negative; of an even count, the upper one. It is left in the middle of
/// `lengths`, with the smaller ones before it.
pub(crate) fn median(lengths: &mut [f32]) -> Option<f32> {
    // The bits of such numbers have their order, and are quicker to compare.
    let middle = lengths.len() / 2;
    (!lengths.is_empty()).then(|| *lengths.select_nth_unstable_by_key(middle, |it| it.to_bits()).1)
}
