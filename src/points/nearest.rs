//! The best match of each probe among one item's codes.

use super::{Cells, CodeList, PackedBuf, is_blank};

/// Up to here (23 minutes of video) the scan is exact. Cells would save little, and cost time to learn.
const MAX_EXACT_ROWS: usize = 4096;

/// The cells that a probe visits in a longer item: a quarter of them at first, then ever fewer.
const PROBED_CELLS: usize = 16;

/// Codes made ready for finding each probe's nearest. The answers depend on nothing but the codes.
pub(crate) struct Nearest {
    dimension: usize,
    cells: Option<Cells>,
    /// The rows of each cell, or without cells all of them.
    parts: Vec<Part>,
}

struct Part {
    rows: Vec<u32>,
    codes: CodeList,
}

impl Nearest {
    /// `codes` are rows of `dimension` numbers, end to end.
    pub(crate) fn new(codes: &[i8], dimension: usize) -> Nearest {
        Nearest::of(codes, dimension, codes.len() / dimension > MAX_EXACT_ROWS)
    }

    /// Exact at any length, since learning cells would cost more than they save.
    pub(crate) fn for_few_probes(codes: &[i8], dimension: usize) -> Nearest {
        Nearest::of(codes, dimension, false)
    }

    fn of(codes: &[i8], dimension: usize, has_cells: bool) -> Nearest {
        let codes: Vec<&[i8]> = codes.chunks_exact(dimension).collect();
        let cells = has_cells.then(|| Cells::learn(codes.iter().copied(), codes.len() as u64)).flatten();
        let homes = cells.as_ref().map_or_else(|| vec![0; codes.len()], |cells| cells.assign(&codes));
        let mut members = vec![Vec::new(); cells.as_ref().map_or(1, Cells::count)];
        for ((row, home), _) in (0..).zip(homes).zip(&codes).filter(|(_, code)| !is_blank(code)) {
            members[usize::from(home)].push(row);
        }
        let part = |rows: Vec<u32>| Part {
            codes: CodeList::new(dimension, rows.iter().map(|&row| codes[row as usize])),
            rows,
        };
        Nearest { dimension, cells, parts: members.into_iter().map(part).collect() }
    }

    /// For each probe, the first row with the highest dot product, and that product, if it is positive
    /// and at least `min_dot`. In a long item a weak match can be missed.
    pub(crate) fn best(&self, probes: &[i8], min_dot: i32) -> Vec<Option<(u32, i32)>> {
        let count = probes.len() / self.dimension;
        let visitors = match &self.cells {
            Some(cells) => cells.visitors::<PROBED_CELLS>(probes),
            None => vec![(0..count as u32).collect()],
        };
        let code = |&probe: &u32| &probes[probe as usize * self.dimension..][..self.dimension];
        let mut found: Vec<Option<(u32, i32)>> = vec![None; count];
        for (part, visitors) in self.parts.iter().zip(visitors).filter(|(part, _)| !part.rows.is_empty()) {
            let best = PackedBuf::new(self.dimension, visitors.iter().map(code)).view().best(&part.codes);
            for (probe, (member, dot)) in visitors.into_iter().zip(best) {
                let (row, kept) = (part.rows[member as usize], &mut found[probe as usize]);
                if dot >= min_dot.max(1)
                    && kept.is_none_or(|kept| dot > kept.1 || (dot == kept.1 && row < kept.0))
                {
                    *kept = Some((row, dot));
                }
            }
        }
        found
    }
}

#[cfg(test)]
mod tests {
    use std::cmp::Reverse;

    use super::*;
    use crate::points::{
        Random, dot_of_cosine,
        fixtures::{DIMENSION, edited, plain_dot, walk},
    };

    fn twin(codes: &[i8], probes: &[i8], min_dot: i32) -> Vec<Option<(u32, i32)>> {
        let best = |probe| {
            let dots = (0..).zip(codes.chunks(DIMENSION).map(|code| plain_dot(code, probe)));
            dots.filter(|&(_, dot)| dot > 0 && dot >= min_dot).min_by_key(|&(_, dot)| Reverse(dot))
        };
        probes.chunks(DIMENSION).map(best).collect()
    }

    #[test]
    fn a_short_item_is_scanned_exactly() {
        let mut random = Random::new(1);
        for count in [0, 1, 17, 200] {
            let shot = walk(&mut random, count, 0.9);
            let codes = [&[0; DIMENSION], &shot[..], &shot[..]].concat();
            let probes =
                [edited(&mut random, &shot, 0.7), vec![0; DIMENSION], walk(&mut random, 9, 0.0)].concat();
            for min_dot in [i32::MIN, dot_of_cosine(0.7)] {
                assert_eq!(
                    Nearest::new(&codes, DIMENSION).best(&probes, min_dot),
                    twin(&codes, &probes, min_dot)
                );
            }
        }
    }

    #[test]
    fn a_long_item_gives_nearly_the_exact_answers() {
        let mut random = Random::new(2);
        let codes = walk(&mut random, MAX_EXACT_ROWS + 1000, 0.95);
        let probes = edited(&mut random, &codes[..300 * DIMENSION], 0.7);
        let nearest = Nearest::new(&codes, DIMENSION);
        assert!(nearest.parts.len() > 4 * PROBED_CELLS);
        let pairs = nearest.best(&probes, 0).into_iter().zip(twin(&codes, &probes, 0));
        let agreeing = pairs.filter(|(found, exact)| found == exact).count();
        assert!(agreeing >= 294, "{agreeing} of 300");
    }

    #[test]
    fn a_long_still_or_blank_item_is_no_special_case() {
        let code = walk(&mut Random::new(3), 1, 0.0);
        let still = Nearest::new(&code.repeat(MAX_EXACT_ROWS + 1), DIMENSION);
        assert_eq!(still.best(&code, 0), [Some((0, plain_dot(&code, &code)))]);
        assert_eq!(
            Nearest::new(&vec![0; (MAX_EXACT_ROWS + 1) * DIMENSION], DIMENSION).best(&code, 0),
            [None]
        );
    }
}
