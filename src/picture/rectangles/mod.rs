//! Finds the rectangles that last through a window: the picture within its borders, and pictures
//! inside or beside it. A wrong one loses nothing, since the whole frame is always kept too.

mod borders;
mod seams;
mod survey;

use self::seams::Seamed;
use self::survey::Survey;
use super::sample::{Rect, Sample};
use super::window::Surround;

/// Four pictures in a grid are the most that a thumbnail-sized frame can usefully hold.
const MAX_INNER: usize = 4;

/// A 16:9 picture in a 9:16 frame is 40 pixels high, and a cinema picture there 30.
const MIN_SIDE: usize = 22;
const MIN_AREA: f32 = 0.1;

/// An inset has this share of the picture's width and height. A narrower strip is a caption or a toolbar.
const MIN_INSET: f32 = 0.3;

/// Rectangles that overlap more than this are one picture; the spatial fit covers the difference.
const SAME_OVERLAP: f32 = 0.86;

/// A rectangle whose sides moved by no more pixels than this continues its track.
const JITTER: usize = 2;

/// The frame, then the inner rectangles. `earlier` are those of the window before.
pub(super) fn find(samples: &[Sample], earlier: &[Rect]) -> Vec<(Rect, Surround)> {
    // The samples at the ends may be blends with the neighbouring shots.
    let samples = if samples.len() > 4 { &samples[1..samples.len() - 1] } else { samples };
    let survey = Survey::of(samples);
    let mut found = vec![(Rect::FRAME, Surround::Plain)];
    let mut add = |rect: Rect, surround| {
        let is_near =
            |old: &&Rect| old.sides().iter().zip(rect.sides()).all(|(a, b)| a.abs_diff(b) <= JITTER);
        let rect = *earlier.iter().find(is_near).unwrap_or(&rect);
        if found.len() <= MAX_INNER && found.iter().all(|&(other, _)| overlap(rect, other) < SAME_OVERLAP) {
            found.push((rect, surround));
        }
    };

    let within_bars = survey.within_bars();
    let seamed = survey.seamed(within_bars);
    let bands = [0, 1].into_iter().filter_map(|axis| survey.centred_band(within_bars, axis));
    let mut candidates = seamed.iter().map(|seamed| seamed.rect).chain(bands);
    let picture = candidates.find(|&rect| survey.is_on_backdrop(rect, within_bars)).unwrap_or(within_bars);
    add(picture, Surround::Plain);
    add(within_bars, Surround::Plain);
    insets(&seamed, picture).into_iter().for_each(|inset| add(inset, Surround::Detailed));
    found
}

/// Leaves out the rectangles that are put together from the sides of clearer ones.
fn insets(seamed: &[Seamed], picture: Rect) -> Vec<Rect> {
    let mut insets: Vec<Rect> = Vec::new();
    for &Seamed { rect, seam_count, .. } in seamed {
        let (inner, outer) = (rect.region(), picture.region());
        let is_inside = inner.share_in(outer) > 0.95 && overlap(rect, picture) < SAME_OVERLAP;
        let is_broad =
            inner.width() >= MIN_INSET * outer.width() && inner.height() >= MIN_INSET * outer.height();
        let is_apart = |other: &Rect| {
            if seam_count == 4 { overlap(rect, *other) < 0.5 } else { inner.share_in(other.region()) < 0.1 }
        };
        if is_inside && is_broad && insets.iter().all(is_apart) {
            insets.push(rect);
        }
    }
    insets
}

fn is_large(rect: Rect) -> bool {
    rect.right >= rect.left + MIN_SIDE && rect.bottom >= rect.top + MIN_SIDE && rect.area() >= MIN_AREA
}

/// Intersection over union.
pub(super) fn overlap(a: Rect, b: Rect) -> f32 {
    let shared = a.region().intersect(b.region()).area();
    shared / (a.area() + b.area() - shared)
}
