//! A matching, and the odd cycles in it that count as one node.

/// A point, or a blossom: an odd cycle of nodes, in which all points but the base are matched.
#[derive(Default)]
struct Node {
    parent: Option<usize>,
    base: usize,
    /// Starts at the base's node. Each has the edge to the next, of which every second is matched.
    cycle: Vec<(usize, [usize; 2])>,
}

/// The points are the first nodes.
pub(super) struct Blossoms {
    pub(super) mates: Vec<Option<usize>>,
    /// For each point, the outermost node that holds it.
    pub(super) tops: Vec<usize>,
    nodes: Vec<Node>,
    unused: Vec<usize>,
}

impl Blossoms {
    /// No point is matched. There are never more than twice as many nodes.
    pub(super) fn new(len: usize) -> Blossoms {
        let nodes = (0..2 * len).map(|base| Node { base, ..Node::default() }).collect();
        Blossoms { mates: vec![None; len], tops: (0..len).collect(), nodes, unused: (len..2 * len).collect() }
    }

    pub(super) fn base(&self, node: usize) -> usize {
        self.nodes[node].base
    }

    pub(super) fn points(&self, node: usize) -> Vec<usize> {
        let (mut points, mut nodes) = (Vec::new(), vec![node]);
        while let Some(node) = nodes.pop() {
            points.extend((node < self.tops.len()).then_some(node));
            nodes.extend(self.nodes[node].cycle.iter().map(|&(child, _)| child));
        }
        points
    }

    pub(super) fn pair(&mut self, [a, b]: [usize; 2]) {
        (self.mates[a], self.mates[b]) = (Some(b), Some(a));
    }

    /// Makes one node of a cycle of outermost ones.
    pub(super) fn shrink(&mut self, cycle: Vec<(usize, [usize; 2])>) -> usize {
        let node =
            self.unused.pop().expect("each blossom takes three nodes, so there are too few to run out");
        for &(child, _) in &cycle {
            self.nodes[child].parent = Some(node);
        }
        self.nodes[node] = Node { parent: None, base: self.base(cycle[0].0), cycle };
        self.set_top(node);
        node
    }

    /// Dissolves an outermost blossom. Returns its cycle, in the direction in which the node of `point` has
    /// an even place, and that place.
    pub(super) fn expand(&mut self, node: usize, point: usize) -> (Vec<(usize, [usize; 2])>, usize) {
        let place = self.place(node, point);
        let cycle = std::mem::take(&mut self.nodes[node].cycle);
        self.unused.push(node);
        for &(child, _) in &cycle {
            self.nodes[child].parent = None;
            self.set_top(child);
        }
        let len = cycle.len();
        if place.is_multiple_of(2) {
            return (cycle, place);
        }
        let backwards = (0..len).rev().map(|at| (cycle[(at + 1) % len].0, flipped(cycle[at].1)));
        (backwards.collect(), len - place)
    }

    /// Matches all points of a node among themselves, except `point`.
    pub(super) fn rebase(&mut self, node: usize, point: usize) {
        let mut tasks = vec![(node, point)];
        while let Some((node, point)) = tasks.pop() {
            if self.base(node) == point {
                continue;
            }
            let place = self.place(node, point);
            let mut cycle = std::mem::take(&mut self.nodes[node].cycle);
            cycle.rotate_left(place);
            tasks.push((cycle[0].0, point));
            for &[(first, edge), (second, _)] in cycle[1..].as_chunks().0 {
                tasks.extend([(first, edge[0]), (second, edge[1])]);
                self.pair(edge);
            }
            (self.nodes[node].base, self.nodes[node].cycle) = (point, cycle);
        }
    }

    /// Where in a blossom's cycle a point lies.
    fn place(&self, node: usize, point: usize) -> usize {
        let mut child = point;
        while let Some(parent) = self.nodes[child].parent.filter(|&parent| parent != node) {
            child = parent;
        }
        self.nodes[node].cycle.iter().take_while(|&&(other, _)| other != child).count()
    }

    fn set_top(&mut self, node: usize) {
        for point in self.points(node) {
            self.tops[point] = node;
        }
    }
}

pub(super) fn flipped([a, b]: [usize; 2]) -> [usize; 2] {
    [b, a]
}
