//! The points of two sets together, with equal points as one node.

use crate::points::Floats;

/// A set, and its rows in the order of their numbers.
pub(crate) struct Sorted {
    points: Floats,
    rows: Vec<usize>,
}

impl Sorted {
    pub(super) fn new(points: Floats) -> Sorted {
        Sorted { rows: points.sorted_rows(), points }
    }

    pub(super) fn points(&self) -> &Floats {
        &self.points
    }
}

/// The distinct points of two sets, in sorted order. Each is a node.
pub(super) struct Pool {
    /// For each node, how often each set has it.
    counts: Vec<[usize; 2]>,
    /// The rows of each node in turn. Those of the second set are numbered after those of the first.
    rows: Vec<usize>,
}

impl Pool {
    /// The pool, and the point of each node.
    pub(super) fn new(a: &Sorted, b: &Sorted) -> (Pool, Floats) {
        let (sets, dimension) = ([a, b], a.points.dimension());
        let total = a.rows.len() + b.rows.len();
        let mut pool = Pool { counts: Vec::with_capacity(total), rows: Vec::with_capacity(total) };
        let (mut numbers, mut taken, mut last) = (Vec::with_capacity(total * dimension), [0; 2], None);
        loop {
            let heads = [0, 1].map(|side| Some(sets[side].points.point(*sets[side].rows.get(taken[side])?)));
            let (side, point) = match heads {
                [Some(a), Some(b)] if Floats::order(b, a).is_lt() => (1, b),
                [Some(a), _] => (0, a),
                [None, Some(b)] => (1, b),
                [None, None] => return (pool, Floats::new(numbers, dimension)),
            };
            if last.replace(point) != Some(point) {
                numbers.extend_from_slice(point);
                pool.counts.push([0; 2]);
            }
            let node = pool.counts.len() - 1;
            pool.counts[node][side] += 1;
            pool.rows.push(sets[side].rows[taken[side]] + side * a.rows.len());
            taken[side] += 1;
        }
    }

    pub(super) fn counts(&self) -> &[[usize; 2]] {
        &self.counts
    }

    /// The rows of each node, those of the first set first.
    pub(super) fn members(&self) -> Vec<&[usize]> {
        let mut rest = self.rows.as_slice();
        self.counts.iter().filter_map(|[a, b]| rest.split_off(..a + b)).collect()
    }
}
