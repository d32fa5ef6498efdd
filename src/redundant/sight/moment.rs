//! One frame of the copy, looked for among the kept frames of about its time.

use super::bars::{Content, SMEAR, content};
use super::frame::{Frame, SKETCH_FACTOR, Turn};
use super::image::{Area, Axis, Image, correlation};
use super::{colour, detail, fit};
use crate::db::Redundancy;

/// The share of the copy's frame that may lie beyond each edge of the kept one, on top of the smear.
/// Encoders round sizes to a multiple of 16.
const OVERHANG_SHARE: f32 = 0.008;

/// Frames whose sketches agree less are different pictures, however faint their detail.
const MIN_CORRELATION: f32 = 0.8;

/// The side of a cell of colour, in pixels.
const COLOUR_CELL: usize = 10;

/// How often the fit and the choice of frame may improve each other.
const FITS: usize = 2;

/// A frame of the copy, turned like the kept file's.
pub(super) struct Moment {
    luma: Image,
    chroma: [Image; 2],
    content: Content,
}

impl Moment {
    /// `None` if the frame is blank.
    pub(super) fn new(frame: &Frame, turn: Turn) -> Option<Moment> {
        let (luma, chroma) = (turn.image(&frame.luma()), frame.chroma().map(|plane| turn.image(&plane)));
        let whole = || Content { extent: luma.size.map(|side| 0..side), area: luma.size.map(|side| 0..side) };
        let content = content(&luma).or_else(|| chroma.iter().find_map(content).map(|_| whole()))?;
        Some(Moment { luma, chroma, content })
    }

    /// Whether one of `frames` shows all of it. `place` is where the copy's frame lies in the kept one,
    /// and is updated if a better one was needed.
    pub(super) fn find(&self, frames: &[Frame], place: &mut [Axis; 2]) -> Redundancy {
        let (mut tried, mut fits) = (*place, 0);
        loop {
            let ranked = self.ranked(frames, tried);
            let Some((best, others)) = ranked.split_first() else { return Redundancy::Longer };
            let (found, is_last) = (self.against(best, tried), fits == FITS);
            // Sketches cannot tell frames apart that differ in a detail.
            let is_in_others =
                || others.iter().any(|frame| self.against(frame, tried) == Redundancy::Redundant);
            if found == Redundancy::Redundant || (is_last && is_in_others()) {
                *place = tried;
                return Redundancy::Redundant;
            } else if is_last {
                return found;
            }
            let area = self.compared(tried);
            if area.iter().all(|pixels| pixels.len() > SMEAR) {
                tried = fit::refined(&self.luma, &area, &best.luma(), tried).unwrap_or(tried);
            }
            fits += 1;
        }
    }

    /// The distinct frames, most alike first.
    fn ranked<'f>(&self, frames: &'f [Frame], place: [Axis; 2]) -> Vec<&'f Frame> {
        let area = self.compared(place);
        let distinct = frames.chunk_by(|a, b| a.bytes == b.bytes).map(|run| &run[0]);
        if area.iter().any(|pixels| pixels.is_empty()) {
            return distinct.collect();
        }
        let own = self.view(&self.luma.shrunk(SKETCH_FACTOR), [Axis::WHOLE; 2], &area, SKETCH_FACTOR);
        let likeness =
            |frame: &Frame| correlation(&own, &self.view(frame.sketch(), place, &area, SKETCH_FACTOR));
        let mut ranked: Vec<_> = distinct.map(|frame| (likeness(frame), frame)).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        ranked.into_iter().map(|(_, frame)| frame).collect()
    }

    fn against(&self, kept: &Frame, place: [Axis; 2]) -> Redundancy {
        let (area, extent) = (self.compared(place), &self.content.extent);
        let overhang = SMEAR as f32 + OVERHANG_SHARE * self.luma.size[0].max(self.luma.size[1]) as f32;
        if self.covered(place, overhang, extent) != *extent || area.iter().any(|pixels| pixels.is_empty()) {
            return Redundancy::Wider;
        }
        let own = self.view(&self.luma, [Axis::WHOLE; 2], &area, 1);
        let theirs = self.view(&kept.luma(), place, &area, 1);
        let small = [&own, &theirs].map(|image| image.shrunk(SKETCH_FACTOR));
        if correlation(&small[0], &small[1]) < MIN_CORRELATION
            || !detail::is_kept(&small[0], &small[1])
            || !detail::is_kept(&own, &theirs)
        {
            return Redundancy::OtherPicture;
        }
        let own = self.chroma.each_ref().map(|plane| self.view(plane, [Axis::WHOLE; 2], &area, COLOUR_CELL));
        let theirs = kept.chroma().map(|plane| self.view(&plane, place, &area, COLOUR_CELL));
        if colour::is_kept(&own, &theirs) { Redundancy::Redundant } else { Redundancy::OtherColour }
    }

    /// The outermost pixel of a frame is often darkened by scaling, and is left out.
    fn compared(&self, place: [Axis; 2]) -> Area {
        self.covered(place, -1.0, &self.content.area)
    }

    /// The part of `area` that lies within the kept frame, grown by `margin` pixels.
    fn covered(&self, place: [Axis; 2], margin: f32, area: &Area) -> Area {
        [0, 1].map(|axis| {
            let pixel =
                |edge: f32| (edge - place[axis].start) / place[axis].len * self.luma.size[axis] as f32;
            let [start, end] = [pixel(0.0) - margin, pixel(1.0) + margin].map(|edge| edge.round() as usize);
            start.max(area[axis].start)..end.min(area[axis].end)
        })
    }

    /// What `image` shows of `area`, `factor` times smaller, if the copy's frame lies at `place` in it.
    fn view(&self, image: &Image, place: [Axis; 2], area: &Area, factor: usize) -> Image {
        let view = [0, 1].map(|axis| place[axis].part(&area[axis], self.luma.size[axis]));
        image.resampled(view, area.each_ref().map(|pixels| pixels.len().div_ceil(factor)), 1.0)
    }
}
