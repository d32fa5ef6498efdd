//! The minimum spanning tree of a complete graph, by Prim's algorithm.

use crate::points::{Cloud, Floats, Metric, vectorized};

/// The key of a node in the tree: as signed it is below every distance, and as unsigned above.
const JOINED: i32 = -1;

/// Of equally short edges it takes that to the lowest node.
pub(super) fn spanning_tree(metric: Metric, points: Floats) -> Vec<[usize; 2]> {
    let cloud = Cloud::new(metric, points);
    let (len, table) = (cloud.len(), cloud.distances(&cloud));
    let (mut keys, mut parents) = (vec![i32::MAX; len], vec![0; len]);
    let (mut edges, mut node) = (Vec::with_capacity(len), 0);
    vectorized(
        #[inline(always)]
        || {
            for _ in 1..len {
                keys[node] = JOINED;
                node = relax(&mut keys, &mut parents, node as u32, &table[node * len..][..len]);
                edges.push([parents[node] as usize, node]);
            }
        },
    );
    edges
}

/// Offers each node its edge from `from`, and returns the one that is then nearest to the tree.
/// A key is a distance's bits, which sort as it does and keep both loops free of branches.
#[inline(always)]
fn relax(keys: &mut [i32], parents: &mut [u32], from: u32, distances: &[f32]) -> usize {
    let mut least = u32::MAX;
    for ((key, parent), distance) in keys.iter_mut().zip(parents).zip(distances) {
        let offer = distance.abs().to_bits().cast_signed();
        *parent = if offer < *key { from } else { *parent };
        *key = offer.min(*key);
        least = least.min(key.cast_unsigned());
    }
    let places =
        (0..).zip(&*keys).map(|(node, key)| if key.cast_unsigned() == least { node } else { u32::MAX });
    places.fold(u32::MAX, u32::min) as usize
}
