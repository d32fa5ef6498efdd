//! Whether all that a copy shows is in the kept file.

mod bars;
mod colour;
mod detail;
mod fit;
mod frame;
mod image;
mod looks;
mod moment;

use self::frame::{Frames, Turn};
use self::image::Axis;
use self::looks::Looks;
use self::moment::Moment;
use super::route::{REACH_S, Route};
use super::window::Window;
use crate::copy::Transform;
use crate::db::Redundancy;
use crate::picture::VideoFacts;
use crate::source::{Closeup, DecodeError};

/// A file is read a little faster than it plays, so that rounded times lose none of its frames.
const RATE_FACTOR: f32 = 1.15;

/// The limits of that rate. A low mean rate can hide bursts.
const RATES: [f32; 2] = [35.0, 70.0];

/// The longer side at which frames are compared. One other digit in the 14-pixel type of a 1080p screen
/// recording still shows there. It also bounds the memory for the window of kept frames.
const MAX_SIDE: f32 = 960.0;

const MIN_SIDE: usize = 16;

/// Frames may end this long before the stored video does.
const END_SLACK_S: f64 = 0.5;

/// The copy comes first in each pair.
pub(super) fn compare(
    files: [Closeup; 2],
    facts: [&VideoFacts; 2],
    mut route: Route,
) -> Result<Redundancy, DecodeError> {
    let [copy_size, kept_size] = sizes(facts, route.transform());
    let [copy_rate, kept_rate] =
        facts.map(|facts| (facts.frame_rate * RATE_FACTOR).ceil().clamp(RATES[0], RATES[1]) as u32);
    let mut copy = Looks::new(Frames::open(files[0], copy_size, copy_rate)?);
    let mut kept = Window::new(Frames::open(files[1], kept_size, kept_rate)?);
    let mut place = rough_place(route.transform());
    while let Some((frame, copy_s)) = copy.next()? {
        while let Some(moment) = Moment::new(frame, Turn::of(route.transform())) {
            let [first, last] = [-REACH_S, REACH_S]
                .map(|reach_s| ((route.kept_s(copy_s) + reach_s) * f64::from(kept_rate)) as usize);
            match moment.find(kept.get(first..last)?, &mut place) {
                Redundancy::Redundant => break,
                _ if route.advance(copy_s) => place = rough_place(route.transform()),
                found => return Ok(found),
            }
        }
    }
    if copy.seconds() == 0.0 || copy.seconds() + END_SLACK_S < facts[0].seconds.into() {
        return Err(DecodeError::Undecodable("it gave fewer frames than when it was stored".into()));
    }
    Ok(Redundancy::Redundant)
}

/// Where the match puts the copy's frame, once turned, in the kept one.
fn rough_place(transform: Transform) -> [Axis; 2] {
    let (own, theirs) = (Turn::of(transform).region(transform.query_region), transform.item_region);
    [0, 1].map(|axis| {
        let len = theirs[axis + 2] / own[axis + 2];
        Axis { start: theirs[axis] - own[axis] * len, len }
    })
}

/// The sizes at which the shared picture is equally large in both, and neither is enlarged.
fn sizes(facts: [&VideoFacts; 2], transform: Transform) -> [[usize; 2]; 2] {
    let (turn, place) = (Turn::of(transform), rough_place(transform));
    let bounded = |size: [f32; 2]| size.map(|len| len * (MAX_SIDE / size[0].max(size[1])).min(1.0));
    let [copy, kept] = facts.map(|facts| bounded([facts.width as f32, facts.height as f32]));
    let copy = turn.axes(copy);
    let copy = [0, 1].map(|axis| copy[axis].min(kept[axis] * place[axis].len));
    let kept = [0, 1].map(|axis| copy[axis] / place[axis].len);
    [turn.axes(copy), kept].map(|size| size.map(|len| ((len / 2.0).round() as usize * 2).max(MIN_SIDE)))
}
