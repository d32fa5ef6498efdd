//! Which items are copies of which.
//!
//! A copy joins the group of an earlier item, more often an early one. Large groups so grow fastest, and the sizes
//! have a long tail, as on the web.

use super::{Edit, Random};

const COPY_SHARE: f32 = 0.22;
const EXCERPT_SHARE: f32 = 0.08;

/// Of the copies and excerpts.
const HARD_SHARE: f32 = 0.15;

/// How an item stands to the first of its group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Original,
    Copy(Edit),
    Excerpt(Edit),
}

pub(super) fn role(seed: u64, item: usize) -> Role {
    let mut random = Random::new("role", &[seed, item as u64]);
    let edit = if random.chance(HARD_SHARE) { Edit::Hard } else { Edit::Mild };
    match random.unit() {
        _ if item == 0 => Role::Original,
        draw if draw < COPY_SHARE => Role::Copy(edit),
        draw if draw < COPY_SHARE + EXCERPT_SHARE => Role::Excerpt(edit),
        _ => Role::Original,
    }
}

/// The original that the item comes from, which may be the item itself.
pub(super) fn group(seed: u64, mut item: usize) -> usize {
    while role(seed, item) != Role::Original {
        item = Random::new("group", &[seed, item as u64]).early(item);
    }
    item
}
