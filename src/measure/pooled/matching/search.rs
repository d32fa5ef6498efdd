//! Grows one alternating tree at a time, until it reaches another point without a mate.
//!
//! Each point has a price, which includes those of the blossoms around it. No edge between outermost nodes
//! costs less than the prices of its ends, and matched edges cost just that, which proves the result cheapest.

use super::assignment::starting_prices;
use super::blossoms::{Blossoms, flipped};

/// The place of an outermost node in the tree.
#[derive(Clone, Copy, PartialEq)]
enum Label {
    Outside,
    /// The root, or the mate of an inner node. Its price rises.
    Outer,
    /// Reached by this edge from an outer node. Its price falls.
    Inner([usize; 2]),
}

pub(super) struct Search {
    len: usize,
    costs: Vec<i64>,
    blossoms: Blossoms,
    /// Of each node.
    prices: Vec<i64>,
    labels: Vec<Label>,
    /// For each point, the least slack of an edge from an outer point in another node, and that point.
    /// A blossom may have swallowed the edge since; the slack is then too low, and is renewed when it matters.
    offers: Vec<(i64, usize)>,
}

impl Search {
    /// `costs` is a symmetric table of even numbers, for an even count of points.
    pub(super) fn new(len: usize, costs: Vec<i64>) -> Search {
        let mut prices = starting_prices(len, &costs);
        prices.resize(2 * len, 0);
        let labels = vec![Label::Outside; 2 * len];
        Search { len, costs, blossoms: Blossoms::new(len), prices, labels, offers: Vec::new() }
    }

    /// The mate of each point.
    pub(super) fn run(mut self) -> Vec<Option<usize>> {
        for root in 0..self.len {
            if self.blossoms.mates[root].is_none() {
                self.match_root(root);
            }
        }
        self.blossoms.mates
    }

    fn match_root(&mut self, root: usize) {
        self.labels.fill(Label::Outside);
        self.offers = vec![(i64::MAX / 2, root); self.len];
        self.make_outer(root);
        while let Some((step, point)) = self.next_event() {
            let (top, from) = (self.blossoms.tops[point], self.offers[point].1);
            let label = self.labels[top];
            if label == Label::Outer && self.blossoms.tops[from] == top {
                let tops = &self.blossoms.tops;
                let is_rival = |other: usize| tops[other] != top && self.labels[tops[other]] == Label::Outer;
                self.offers[point] = self.best_offer(point, is_rival);
                continue;
            }
            self.shift_prices(step);
            match (label, self.blossoms.mates[self.blossoms.base(top)]) {
                (Label::Outside, None) => return self.augment([from, point]),
                (Label::Outside, Some(mate)) => {
                    self.labels[top] = Label::Inner([from, point]);
                    self.make_outer(self.blossoms.tops[mate]);
                }
                (Label::Outer, _) => self.shrink([from, point]),
                (Label::Inner(entry), _) => self.expand(top, entry),
            }
        }
    }

    /// How far prices can shift until an edge to some point is tight, or its inner blossom is worthless.
    fn next_event(&self) -> Option<(i64, usize)> {
        let steps =
            self.blossoms.tops.iter().zip(&self.offers).map(|(&top, &(slack, _))| match self.labels[top] {
                Label::Outside => slack,
                Label::Outer => slack / 2,
                Label::Inner(_) if top >= self.len => self.prices[top],
                Label::Inner(_) => i64::MAX,
            });
        steps.zip(0..).min_by_key(|&(step, _)| step)
    }

    fn shift_prices(&mut self, step: i64) {
        if step == 0 {
            return;
        }
        for (point, &top) in self.blossoms.tops.iter().enumerate() {
            let rise = match self.labels[top] {
                Label::Outside => 0,
                Label::Outer => step,
                Label::Inner(_) => -step,
            };
            self.prices[point] += rise;
            self.offers[point].0 -= step + rise;
            if top != point && self.blossoms.base(top) == point {
                self.prices[top] += rise;
            }
        }
    }

    fn best_offer(&self, point: usize, may_offer: impl Fn(usize) -> bool) -> (i64, usize) {
        let slack = |other| self.costs[point * self.len + other] - self.prices[point] - self.prices[other];
        let offers = (0..self.len).filter(|&other| may_offer(other)).map(|other| (slack(other), other));
        offers.min().unwrap_or((i64::MAX / 2, point))
    }

    fn make_outer(&mut self, node: usize) {
        self.labels[node] = Label::Outer;
        self.offer_from(self.blossoms.points(node));
    }

    fn offer_from(&mut self, points: Vec<usize>) {
        for from in points {
            let (tops, costs) = (&self.blossoms.tops, &self.costs[from * self.len..][..self.len]);
            let (own_top, own_price) = (tops[from], self.prices[from]);
            for (((offer, cost), price), &top) in
                self.offers.iter_mut().zip(costs).zip(&self.prices).zip(tops)
            {
                let slack = cost - own_price - price;
                if slack < offer.0 && top != own_top {
                    *offer = (slack, from);
                }
            }
        }
    }

    /// The nodes from a point's up to the root's child, each with the edge to its parent.
    fn path_to_root(&self, point: usize) -> Vec<(usize, [usize; 2])> {
        let (mut path, mut node) = (Vec::new(), self.blossoms.tops[point]);
        loop {
            let base = self.blossoms.base(node);
            let edge = match (self.labels[node], self.blossoms.mates[base]) {
                (Label::Inner(entry), _) => flipped(entry),
                (_, Some(mate)) => [base, mate],
                (_, None) => return path,
            };
            path.push((node, edge));
            node = self.blossoms.tops[edge[1]];
        }
    }

    /// Matches an edge to a lone point, and swaps matched and unmatched edges from there to the root.
    fn augment(&mut self, edge: [usize; 2]) {
        let unmatched = self.path_to_root(edge[0]).into_iter().skip(1).step_by(2).map(|(_, edge)| edge);
        for edge in unmatched.chain([edge]) {
            for point in edge {
                self.blossoms.rebase(self.blossoms.tops[point], point);
            }
            self.blossoms.pair(edge);
        }
    }

    /// An edge between two outer nodes closes an odd cycle, all of which becomes outer.
    fn shrink(&mut self, edge: [usize; 2]) {
        let [mut down, mut up] = edge.map(|point| self.path_to_root(point));
        while !down.is_empty() && down.last() == up.last() {
            down.pop();
            up.pop();
        }
        let from = |edge: [usize; 2]| (self.blossoms.tops[edge[0]], edge);
        let cycle: Vec<_> = down
            .into_iter()
            .rev()
            .map(|(_, edge)| from(flipped(edge)))
            .chain([from(edge)])
            .chain(up)
            .collect();
        let inner = cycle.iter().filter(|&&(node, _)| self.labels[node] != Label::Outer);
        let turned = inner.flat_map(|&(node, _)| self.blossoms.points(node)).collect();
        let node = self.blossoms.shrink(cycle);
        (self.labels[node], self.prices[node]) = (Label::Outer, 0);
        self.offer_from(turned);
    }

    /// The even way round the blossom from its entry to its base stays in the tree, and the rest leaves it.
    fn expand(&mut self, node: usize, entry: [usize; 2]) {
        let (cycle, entered) = self.blossoms.expand(node, entry[1]);
        for (place, &(child, edge)) in cycle.iter().enumerate() {
            match place {
                _ if place > entered => self.labels[child] = Label::Outside,
                _ if place == entered => self.labels[child] = Label::Inner(entry),
                _ if place % 2 == 0 => self.labels[child] = Label::Inner(flipped(edge)),
                _ => self.make_outer(child),
            }
        }
    }
}
