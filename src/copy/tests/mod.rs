//! The matcher on seeded footage.

mod editing;
mod look_alikes;
mod timing;

use super::{Comparison, Relation};
use crate::picture::Region;
use crate::picture::synthetic::Clip;

/// Also checks that the answer is the same the other way round.
fn compare(query: &Clip, item: &Clip) -> Comparison {
    let (query, item) = (query.video(), item.video());
    let (found, reverse) = (query.compare(&item), item.compare(&query));
    assert_eq!(
        (found.score(), found.in_query(), found.in_item()),
        (reverse.score(), reverse.in_item(), reverse.in_query())
    );
    found
}

fn relation(query: &Clip, item: &Clip) -> Option<Relation> {
    compare(query, item).relation()
}

fn region(left: f32, top: f32, right: f32, bottom: f32) -> Region {
    Region { left, top, right, bottom }
}

fn flat(grey: f32) -> Clip {
    Clip::new(600.0, move |_, _, _| grey)
}

/// A logo, and a caption over the bottom fifth.
fn dressed(clip: &Clip) -> Clip {
    let letters =
        Clip::still(99, 600.0).edited(|grey, x, y, t| if grey(x * 5.0, y, t) > 140.0 { 255.0 } else { 20.0 });
    let covered = |under: &Clip, place| letters.excerpt(0.0, clip.seconds()).inside(under, place);
    covered(&covered(clip, region(0.0, 0.8, 1.0, 1.0)), region(0.04, 0.04, 0.2, 0.18))
}

/// One camera on one room, in which something else happens for each `take`.
fn fixed_view(take: u32, seconds: f32) -> Clip {
    let action = Clip::moving(take, seconds);
    Clip::still(50, seconds).mixed(&action, 0.15)
}

#[track_caller]
fn assert_near(found: f32, expected: f32, tolerance: f32) {
    assert!((found - expected).abs() <= tolerance, "{found} is not within {tolerance} of {expected}");
}
