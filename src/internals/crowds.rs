//! Videos that share an intro.

use crate::{ContentHash, Video};

/// One video after the other.
pub fn joined(first: &Video, second: &Video) -> Option<Video> {
    let mut facts = first.facts().clone();
    facts.hash = ContentHash::of(&[*facts.hash.as_bytes(), *second.facts().hash.as_bytes()].concat());
    facts.seconds += second.facts().seconds;
    Video::new(facts, [first.thumbnails(), second.thumbnails()].concat())
}
