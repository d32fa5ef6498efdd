//! The inverted file of a store of videos.

pub mod glance;
pub mod growth;

use rayon::prelude::*;
use simdb::{Db, Video, internals};

use crate::Result;
use crate::generator::{Archive, Edit, Random};

/// A model is learned again at each fourfold growth, so the typical one has seen half of its store.
const LEARNED_SHARE: f64 = 0.5;

/// A copy of an item, or of some seconds of it.
struct Query {
    video: Video,
    group: usize,
}

/// Copies of originals from all over the archive. A length of infinity gives whole ones.
fn queries(archive: &Archive, item_count: usize, (edit, seconds): (Edit, f32), count: usize) -> Vec<Query> {
    let query = |number: usize| {
        let mut random = Random::new("query", &[number as u64]);
        let mut items = std::iter::repeat_with(|| random.below(item_count));
        let group = items.find(|&item| archive.group(item) == item).unwrap_or_default();
        Query { video: archive.excerpt_of(group, seconds, edit, number as u64), group }
    };
    (0..count).into_par_iter().map(query).collect()
}

/// Builds the index in the shape that one has after growing: a large segment, and tiers of smaller ones.
pub fn index_as_grown(db: &Db, item_count: usize) -> Result<()> {
    Ok(internals::index_afresh(db, &[(item_count as f64 * LEARNED_SHARE) as u32, item_count as u32])?)
}
