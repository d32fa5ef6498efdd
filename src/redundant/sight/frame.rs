//! Decoded frames.

use std::cell::OnceCell;

use super::image::Image;
use crate::copy::Transform;
use crate::redundant::window::Stream;
use crate::source::{Closeup, DecodeError, Tap};

/// How many times smaller than its frame a sketch is.
pub(super) const SKETCH_FACTOR: usize = 4;

/// A frame as ffmpeg wrote it.
pub(super) struct Frame {
    size: [usize; 2],
    pub(super) bytes: Vec<u8>,
    sketch: OnceCell<Image>,
}

impl Frame {
    pub(super) fn luma(&self) -> Image {
        Image::from_bytes(self.size, &self.bytes[..self.size[0] * self.size[1]])
    }

    pub(super) fn chroma(&self) -> [Image; 2] {
        let len = self.size[0] * self.size[1] / 4;
        [4, 5]
            .map(|place| Image::from_bytes(self.size.map(|side| side / 2), &self.bytes[place * len..][..len]))
    }

    /// A small picture, by which to find the right frame quickly.
    pub(super) fn sketch(&self) -> &Image {
        self.sketch.get_or_init(|| self.luma().shrunk(SKETCH_FACTOR))
    }
}

pub(super) struct Frames<'a> {
    file: Closeup<'a>,
    size: [usize; 2],
    pub(super) per_second: u32,
    tap: Tap<'a>,
}

impl<'a> Frames<'a> {
    pub(super) fn open(
        file: Closeup<'a>,
        size: [usize; 2],
        per_second: u32,
    ) -> Result<Frames<'a>, DecodeError> {
        Ok(Frames { file, size, per_second, tap: file.frames(size, per_second)? })
    }
}

impl Stream for Frames<'_> {
    type Item = Frame;

    fn next(&mut self) -> Result<Option<Frame>, DecodeError> {
        let len = self.size[0] * self.size[1] * 3 / 2;
        let bytes = self.tap.take(len)?;
        Ok((bytes.len() == len).then(|| Frame { size: self.size, bytes, sketch: OnceCell::new() }))
    }

    fn rewind(&mut self) -> Result<(), DecodeError> {
        Frames::open(self.file, self.size, self.per_second).map(|fresh| *self = fresh)
    }
}

/// What undoes the copy's mirror and quarter turns: its axes are reversed, and then swapped.
#[derive(Clone, Copy)]
pub(super) struct Turn {
    reverses: [bool; 2],
    swaps: bool,
}

impl Turn {
    pub(super) fn of(transform: Transform) -> Turn {
        let mirrored = transform.mirrored;
        match ((transform.degrees / 90.0).round() as i32).rem_euclid(4) {
            0 => Turn { reverses: [mirrored, false], swaps: false },
            1 => Turn { reverses: [true, mirrored], swaps: true },
            2 => Turn { reverses: [!mirrored, true], swaps: false },
            _ => Turn { reverses: [false, !mirrored], swaps: true },
        }
    }

    pub(super) fn axes<T>(self, [x, y]: [T; 2]) -> [T; 2] {
        if self.swaps { [y, x] } else { [x, y] }
    }

    /// `region` is left, top, width and height.
    pub(super) fn region(self, region: [f32; 4]) -> [f32; 4] {
        let [(left, width), (top, height)] = self.axes([0, 1].map(|axis| {
            let (start, len) = (region[axis], region[axis + 2]);
            (if self.reverses[axis] { 1.0 - start - len } else { start }, len)
        }));
        [left, top, width, height]
    }

    pub(super) fn image(self, image: &Image) -> Image {
        let along = |axis: usize, at: usize| if self.reverses[axis] { image.size[axis] - 1 - at } else { at };
        Image::from_fn(self.axes(image.size), |x, y| {
            let [x, y] = self.axes([x, y]);
            image.at(along(0, x), along(1, y))
        })
    }
}
