//! Codes cut to four bits a number, sixteen to a sheaf. The inverted file is made of these.
//!
//! A large scan waits for memory, so half the bytes take half the time. The cut changes a cosine by about 0.01.

use bytemuck::{Pod, Zeroable};

use super::layout::{BLOCK_ROWS, GROUP_LEN, Group};
use crate::points::{CODE_LEN, Code};

pub(crate) const SHEAF_ROWS: usize = BLOCK_ROWS;

/// Labels have 24 bits.
pub(crate) const MAX_LABEL: u32 = (1 << 24) - 1;

/// A scale is counted in 256ths.
pub(super) const SCALE_BITS: u32 = 8;

/// Each byte holds a number of the code's first half above the same number of its second half.
pub(super) const PAIRED_GROUPS: usize = CODE_LEN / GROUP_LEN / 2;

/// A cut number stands for the middle of its step: the byte with its four bits on top, and this below.
pub(super) const HALF_STEP: u8 = 8;

/// One cut code, with a label of the caller's.
#[derive(Clone, Copy)]
pub(crate) struct CutCode {
    /// The label above a byte of scale, little-endian.
    tag: [u8; 4],
    groups: [Group; PAIRED_GROUPS],
}

impl CutCode {
    /// Each code gets steps of its own, so that none of its numbers is clipped. Only whole numbers are used, so
    /// every CPU cuts alike.
    #[inline(always)]
    pub(crate) fn new(code: &Code, label: u32) -> CutCode {
        let largest = code.iter().map(|number| i32::from(number.unsigned_abs())).max().unwrap_or(0);
        let gain = (i32::from(i8::MAX) << SCALE_BITS) / largest.max(1);
        let (mut cut, mut square, mut product) = ([0u8; CODE_LEN], 0, 0);
        for (cut, &number) in cut.iter_mut().zip(code) {
            let number = i32::from(number);
            *cut = ((number * gain) >> SCALE_BITS) as u8 & 0xf0;
            square += number * number;
            product += number * i32::from((*cut | HALF_STEP).cast_signed());
        }
        // With this scale, a code's product with its cut self is right.
        let scale = (((square << SCALE_BITS) + product / 2) / product.max(1)).min(u8::MAX.into());
        let (first, second) = cut.split_at(CODE_LEN / 2);
        let paired: [u8; CODE_LEN / 2] = std::array::from_fn(|at| first[at] | second[at] >> 4);
        CutCode { tag: (label << SCALE_BITS | scale as u32).to_le_bytes(), groups: bytemuck::cast(paired) }
    }

    /// The scalar twin of a scan.
    #[cfg(test)]
    pub(crate) fn dot(&self, probe: &[i8]) -> i32 {
        let bytes: [u8; CODE_LEN / 2] = bytemuck::cast(self.groups);
        let numbers = bytes.map(|byte| byte & 0xf0).into_iter().chain(bytes.map(|byte| byte << 4));
        let numbers: Vec<i8> = numbers.map(|number| (number | HALF_STEP).cast_signed()).collect();
        (crate::points::fixtures::plain_dot(&numbers, probe) * i32::from(self.tag[0])) >> SCALE_BITS
    }
}

/// Sixteen cut codes, laid across the lanes of a register. It is part of the file format, and needs no alignment.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Sheaf {
    pub(super) tags: [[u8; 4]; SHEAF_ROWS],
    pub(super) stripes: [[Group; SHEAF_ROWS]; PAIRED_GROUPS],
}

impl Sheaf {
    /// Makes `code` the row of this number, and adds blank sheaves as that needs.
    pub(crate) fn put(sheaves: &mut Vec<Sheaf>, row: usize, code: &CutCode) {
        let (number, lane) = (row / SHEAF_ROWS, row % SHEAF_ROWS);
        if number >= sheaves.len() {
            sheaves.resize(number + 1, Sheaf::zeroed());
        }
        let sheaf = &mut sheaves[number];
        sheaf.tags[lane] = code.tag;
        for (stripe, group) in sheaf.stripes.iter_mut().zip(code.groups) {
            stripe[lane] = group;
        }
    }

    #[inline(always)]
    pub(crate) fn label(&self, lane: usize) -> u32 {
        u32::from_le_bytes(self.tags[lane]) >> SCALE_BITS
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::points::fixtures::{edited, plain_dot, walk};
    use crate::points::{Random, dot_of_cosine};

    #[test]
    fn the_cut_hardly_changes_a_cosine() {
        let mut random = Random::new(1);
        let mut one_large = [4; CODE_LEN];
        one_large[9] = -123;
        for code in walk(&mut random, 200, 0.0).as_chunks().0.iter().chain([&one_large]) {
            let cut = CutCode::new(code, 0);
            for (cosine, error) in [(1.0, 0.01), (0.7, 0.03)] {
                let probe = edited(&mut random, code, cosine);
                assert!((cut.dot(&probe) - plain_dot(code, &probe)).abs() < dot_of_cosine(error));
            }
        }
        assert_eq!(CutCode::new(&[0; CODE_LEN], 7).dot(&one_large), 0);
    }
}
