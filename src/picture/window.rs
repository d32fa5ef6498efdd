//! How a video's thumbnails are laid out in bytes: window after window, each with its layers.

use super::sample::{FRAME_SIDE, Rect};

/// What lies between a rectangle and the edge of the frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Surround {
    /// Nothing, bars or a blurred backdrop.
    Plain = 0,
    /// Something with detail of its own.
    Detailed = 1,
}

/// A few seconds of samples that have the same rectangles.
pub(super) struct Window<'a> {
    pub(super) sample_count: u8,
    /// The first is the whole frame.
    pub(super) layers: Vec<Layer<'a>>,
}

/// The thumbnails of one rectangle throughout a window.
#[derive(Clone, Copy)]
pub(super) struct Layer<'a> {
    pub(super) rect: Rect,
    pub(super) surround: Surround,
    pub(super) step: u8,
    pub(super) coded: &'a [u8],
}

impl<'a> Window<'a> {
    pub(super) fn write(&self, out: &mut Vec<u8>) {
        out.extend([self.sample_count, self.layers.len() as u8]);
        for layer in &self.layers {
            out.extend(layer.rect.sides().map(|side| side as u8));
            out.extend([layer.surround as u8, layer.step]);
            out.extend((layer.coded.len() as u32).to_le_bytes());
            out.extend(layer.coded);
        }
    }

    /// Takes one window off the front of `bytes`; `None` if there is no valid one.
    pub(super) fn read(bytes: &mut &'a [u8]) -> Option<Window<'a>> {
        let [sample_count, layer_count] = take(bytes)?;
        let layers: Vec<Layer> = (0..layer_count).map(|_| Layer::read(bytes)).collect::<Option<_>>()?;
        (sample_count > 0 && layers.first()?.rect == Rect::FRAME).then_some(Window { sample_count, layers })
    }
}

impl<'a> Layer<'a> {
    fn read(bytes: &mut &'a [u8]) -> Option<Layer<'a>> {
        let [left, top, right, bottom] = take(bytes)?.map(usize::from);
        let [surround, step] = take(bytes)?;
        let surround = *[Surround::Plain, Surround::Detailed].get(usize::from(surround))?;
        let len = u32::from_le_bytes(take(bytes)?);
        let coded = bytes.split_off(..len as usize)?;
        let is_valid = left < right && top < bottom && right.max(bottom) <= FRAME_SIDE && step > 0;
        is_valid.then_some(Layer { rect: Rect { left, top, right, bottom }, surround, step, coded })
    }
}

fn take<const N: usize>(bytes: &mut &[u8]) -> Option<[u8; N]> {
    bytes.split_off(..N)?.try_into().ok()
}
