//! Turns one picture into a video of one sample, with a layer for each cut-out.

use super::page;
use crate::picture::builder::PICTURE_BYTES;
use crate::picture::coding::{self, Coded};
use crate::picture::rectangles::{self, overlap};
use crate::picture::sample::{FRAME_SIDE, Rect, Sample, Shrinker};
use crate::picture::video::{Video, VideoFacts};
use crate::picture::window::{Layer, Surround, Window};

/// A picture is stretched to this width and height, at which the gaps of a page's layout still show.
pub(crate) const STILL_SIDE: usize = ZOOM * FRAME_SIDE;
const ZOOM: usize = 4;

/// The share of a player's height that its controls and their shade may cover.
const CONTROLS_SHARE: f32 = 0.22;

/// Cut-outs that overlap more than this are one.
const SAME_OVERLAP: f32 = 0.94;

/// Makes a [`Video`] of one grey picture.
#[derive(Default)]
pub(crate) struct StillBuilder {
    thumbnails: Vec<u8>,
}

impl StillBuilder {
    pub(crate) fn push(&mut self, picture: &[u8; STILL_SIDE * STILL_SIDE]) {
        let rows: &[[u8; STILL_SIDE]] = picture.as_chunks().0;
        let cut_outs = cut_outs(rows);
        let code = |&(rect, _): &(Rect, Surround)| {
            coding::encode(&[Shrinker::new(rect).shrink_rows(rows)], 2 * PICTURE_BYTES)
        };
        let coded: Vec<Coded> = cut_outs.iter().map(code).collect();
        let layers = cut_outs.iter().zip(&coded).map(|(&(rect, surround), Coded { step, bytes })| Layer {
            rect: scaled(rect, |side| (side + ZOOM / 2) / ZOOM),
            surround,
            step: *step,
            coded: bytes,
        });
        Window { sample_count: 1, layers: layers.collect() }.write(&mut self.thumbnails);
    }

    pub(crate) fn finish(self, facts: VideoFacts) -> Option<Video> {
        Video::new(facts, self.thumbnails)
    }
}

/// The rectangles that a video's frame would have, the panels of a page, and all of those without controls.
fn cut_outs(rows: &[[u8; STILL_SIDE]]) -> Vec<(Rect, Surround)> {
    let in_frame = rectangles::find(&[shrunk(rows)], &[]);
    let in_frame = in_frame.into_iter().map(|(rect, surround)| (scaled(rect, |side| side * ZOOM), surround));
    let mut found: Vec<(Rect, Surround)> = in_frame.collect();
    let panels = page::panels(rows);
    let pictures = found.iter().filter(|(_, surround)| *surround == Surround::Plain).map(|&(rect, _)| rect);
    let bare: Vec<Rect> = pictures.chain(panels.iter().copied()).map(without_controls).collect();
    for rect in panels.into_iter().chain(bare) {
        if found.iter().all(|&(other, _)| overlap(rect, other) < SAME_OVERLAP) {
            found.push((rect, Surround::Detailed));
        }
    }
    found
}

fn without_controls(player: Rect) -> Rect {
    let covered = CONTROLS_SHARE * (player.bottom - player.top) as f32;
    Rect { bottom: player.bottom - covered as usize, ..player }
}

fn scaled(rect: Rect, scale: impl Fn(usize) -> usize) -> Rect {
    let [left, top, right, bottom] = rect.sides().map(scale);
    Rect { left, top, right, bottom }
}

/// The picture as the decoder would give a frame.
fn shrunk(rows: &[[u8; STILL_SIDE]]) -> Sample {
    let mean = |at: usize| {
        let (x, y) = (at % FRAME_SIDE * ZOOM, at / FRAME_SIDE * ZOOM);
        let block = rows[y..][..ZOOM].iter().flat_map(|row| &row[x..][..ZOOM]);
        ((block.map(|&grey| usize::from(grey)).sum::<usize>() + ZOOM * ZOOM / 2) / (ZOOM * ZOOM)) as u8
    };
    Sample(Box::new(std::array::from_fn(mean)))
}
