//! The two layouts of codes that a scan multiplies: one side packed across lanes, the other listed.

/// The numbers that one multiply-add instruction sums within a lane.
pub(super) const GROUP_LEN: usize = 4;

/// The rows of a block, one to each 32-bit lane of a 512-bit register.
pub(super) const BLOCK_ROWS: usize = 16;

/// Consecutive numbers of one code. Zeros fill a code's last group.
pub(super) type Group = [i8; GROUP_LEN];

/// The same group of each of a block's rows: what one register holds.
pub(super) type Stripe = [Group; BLOCK_ROWS];

/// Codes in blocks of 16 rows, each block a stripe for every group. Blank rows fill the last block.
#[derive(Clone, Copy)]
pub(crate) struct Packed<'a> {
    stripes: &'a [Stripe],
    groups: usize,
    len: usize,
}

impl<'a> Packed<'a> {
    pub(super) fn len(self) -> usize {
        self.len
    }

    pub(super) fn blocks(self) -> impl Iterator<Item = &'a [Stripe]> {
        self.stripes.chunks_exact(self.groups)
    }
}

/// The owned form of [`Packed`].
#[derive(Clone)]
pub(crate) struct PackedBuf {
    stripes: Vec<Stripe>,
    groups: usize,
    len: usize,
}

impl PackedBuf {
    pub(crate) fn new<'a>(dimension: usize, codes: impl IntoIterator<Item = &'a [i8]>) -> PackedBuf {
        let mut packed = PackedBuf { stripes: Vec::new(), groups: group_count(dimension), len: 0 };
        let codes = codes.into_iter();
        packed.stripes.reserve(codes.size_hint().0.div_ceil(BLOCK_ROWS) * packed.groups);
        codes.for_each(|code| packed.push(code));
        packed
    }

    fn push(&mut self, code: &[i8]) {
        let (start, lane) = (self.len / BLOCK_ROWS * self.groups, self.len % BLOCK_ROWS);
        self.stripes.resize(start + self.groups, Stripe::default());
        let (block, (whole, rest)) = (&mut self.stripes[start..], code.as_chunks());
        for (stripe, group) in block.iter_mut().zip(whole) {
            stripe[lane] = *group;
        }
        if let Some(stripe) = block.get_mut(whole.len()) {
            stripe[lane][..rest.len()].copy_from_slice(rest);
        }
        self.len += 1;
    }

    pub(crate) fn view(&self) -> Packed<'_> {
        Packed { stripes: &self.stripes, groups: self.groups, len: self.len }
    }
}

/// Codes one after another, each filled up to whole groups.
#[derive(Clone)]
pub(crate) struct CodeList {
    numbers: Vec<i8>,
    /// The sum of each code's numbers, which undoes the offset of an unsigned multiplication.
    sums: Vec<i32>,
    /// The place of each code, for a sweep of them all.
    pub(super) places: Vec<u32>,
    stride: usize,
}

impl CodeList {
    pub(crate) fn new<'a>(dimension: usize, codes: impl IntoIterator<Item = &'a [i8]>) -> CodeList {
        let (codes, stride) = (codes.into_iter(), group_count(dimension) * GROUP_LEN);
        let (mut numbers, mut sums) = (Vec::with_capacity(codes.size_hint().0 * stride), Vec::new());
        super::vectorized(
            #[inline(always)]
            || {
                for code in codes {
                    sums.push(code.iter().fold(0i32, |sum, &number| sum.wrapping_add(number.into())));
                    numbers.extend_from_slice(code);
                    numbers.resize(sums.len() * stride, 0);
                }
            },
        );
        CodeList { numbers, places: (0..sums.len() as u32).collect(), sums, stride }
    }

    pub(crate) fn len(&self) -> usize {
        self.sums.len()
    }

    pub(crate) fn is_blank(&self, code: usize) -> bool {
        let (groups, sum) = self.get(code);
        sum == 0 && crate::points::is_blank(groups.as_flattened())
    }

    /// A code's groups, and the sum of its numbers.
    #[inline(always)]
    pub(super) fn get(&self, code: usize) -> (&[Group], i32) {
        (self.numbers[code * self.stride..][..self.stride].as_chunks().0, self.sums[code])
    }
}

fn group_count(dimension: usize) -> usize {
    dimension.div_ceil(GROUP_LEN).max(1)
}
