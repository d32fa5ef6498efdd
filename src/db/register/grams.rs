//! A Bloom filter of the short runs of bytes in some texts, so that a search for a rare word reads few of them.

/// Shorter runs are in nearly every text.
const GRAM_BYTES: usize = size_of::<u32>();

/// The texts of one drawer set about a third of 2¹³ bits, so a word of six letters opens one drawer in a hundred by chance.
const PLACE_BITS: u32 = 13;

/// The golden ratio, which spreads neighbouring numbers.
const HASH_FACTOR: u32 = 0x9e37_79b9;

pub(in crate::db) struct Grams([u8; 1 << (PLACE_BITS - 3)]);

impl Grams {
    pub(super) const NONE: Grams = Grams([0; _]);

    pub(super) fn add(&mut self, text: &str) {
        places(text).for_each(|(byte, bit)| self.0[byte] |= bit);
    }

    /// False only if none of the texts has this in it.
    pub(super) fn may_hold(&self, part: &str) -> bool {
        places(part).all(|(byte, bit)| self.0[byte] & bit != 0)
    }
}

fn places(text: &str) -> impl Iterator<Item = (usize, u8)> {
    text.as_bytes().windows(GRAM_BYTES).map(|gram| {
        let place =
            bytemuck::pod_read_unaligned::<u32>(gram).wrapping_mul(HASH_FACTOR) >> (u32::BITS - PLACE_BITS);
        (place as usize / 8, 1 << (place % 8))
    })
}
