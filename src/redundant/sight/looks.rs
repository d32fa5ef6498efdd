//! Which of the copy's frames are looked for. All of them would take five times as long, and a frame
//! that only carries on the motion of those before it shows nothing new.

use super::frame::{Frame, Frames};
use super::image::Image;
use crate::redundant::window::Stream;
use crate::source::DecodeError;

/// The frames that are looked for each second, whatever they show.
const LOOKS_PER_SECOND: u32 = 5;

/// Change is averaged over cells of this many pixels of a sketch: about a word.
const CELL: usize = 4;

/// A cell jumps if it changes by this factor, and this many grey levels, more than its motion.
const JUMP_FACTOR: f32 = 2.0;
const JUMP_LEVELS: f32 = 12.0;

/// Frames at a steady rate, and those in between in which something appears, however briefly.
pub(super) struct Looks<'a> {
    frames: Frames<'a>,
    count: u32,
    last: Option<Frame>,
    last_change: Option<Image>,
    /// For each cell, the lesser of its last two changes.
    motion: Option<Image>,
}

impl<'a> Looks<'a> {
    pub(super) fn new(frames: Frames<'a>) -> Looks<'a> {
        Looks { frames, count: 0, last: None, last_change: None, motion: None }
    }

    /// How much has been decoded.
    pub(super) fn seconds(&self) -> f64 {
        f64::from(self.count) / f64::from(self.frames.per_second)
    }

    /// The next frame to look for, and its time.
    pub(super) fn next(&mut self) -> Result<Option<(&Frame, f64)>, DecodeError> {
        while let Some(frame) = self.frames.next()? {
            let is_due = self.count.is_multiple_of(self.frames.per_second / LOOKS_PER_SECOND);
            let (jumps, time_s) = (self.jumps(&frame), self.seconds());
            self.count += 1;
            if is_due || jumps {
                return Ok(Some((self.last.insert(frame), time_s)));
            }
            self.last = Some(frame);
        }
        Ok(None)
    }

    fn jumps(&mut self, frame: &Frame) -> bool {
        // Frames are repeated to fill the rate, and the motion has not stopped for that.
        let Some(last) = self.last.as_ref().filter(|last| last.bytes != frame.bytes) else { return false };
        let change = frame.sketch().zip(last.sketch(), |now, before| (now - before).abs()).shrunk(CELL);
        let expected = self.motion.as_ref().map(|before| &before.pixels);
        let jumps = change.pixels.iter().enumerate().any(|(cell, &levels)| {
            levels > JUMP_LEVELS + JUMP_FACTOR * expected.map_or(0.0, |before| before[cell])
        });
        // A cut must not excuse the next one, as when slides are flipped through: only motion that lasts counts.
        let motion = self.last_change.as_ref().map(|before| before.zip(&change, f32::min));
        (self.motion, self.last_change) = (motion, Some(change));
        jumps
    }
}
