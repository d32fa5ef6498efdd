//! The middle of some lengths.

/// The median of numbers that are not negative; of an even count, the upper one. It is left in the middle of
/// `lengths`, with the smaller ones before it.
pub(crate) fn median(lengths: &mut [f32]) -> Option<f32> {
    // The bits of such numbers have their order, and are quicker to compare.
    let middle = lengths.len() / 2;
    (!lengths.is_empty()).then(|| *lengths.select_nth_unstable_by_key(middle, |it| it.to_bits()).1)
}

/// Like [`median`], for numbers of either sign.
pub(crate) fn signed_median(numbers: impl Iterator<Item = f32>) -> Option<f32> {
    let mut numbers = Vec::from_iter(numbers);
    let middle = numbers.len() / 2;
    (!numbers.is_empty()).then(|| *numbers.select_nth_unstable_by(middle, f32::total_cmp).1)
}
