//! The part of a frame that is not plain bars.

use super::image::{Area, Image};

/// A line of a bar stays this near its level on average, and this near everywhere: a codec's ripples
/// spread from the picture into it.
const MEAN_RIPPLE: f32 = 2.5;
const MAX_RIPPLE: f32 = 12.0;

/// The pixels over which scaling smears an edge.
pub(super) const SMEAR: usize = 2;

/// A picture meets its bar along this share of the edge at least. Text on a plain ground does not.
const SOLID_SHARE: f32 = 0.7;

pub(super) struct Content {
    /// All that is not plain.
    pub(super) extent: Area,
    /// What to compare: without the smeared edges of bars, but with some of the ground around text.
    pub(super) area: Area,
}

/// `None` if the whole frame is plain.
pub(super) fn content(image: &Image) -> Option<Content> {
    let mut extent = image.size.map(|side| 0..side);
    let mut area = extent.clone();
    // Bars of one colour can lie within bars of another, either way round.
    for axis in [1, 0, 1] {
        for is_end in [false, true] {
            let (along, across) = (extent[axis].clone(), extent[1 - axis].clone());
            let line = |depth: usize| {
                let at = if is_end { along.end - 1 - depth } else { along.start + depth };
                across
                    .clone()
                    .map(move |other| if axis == 0 { image.at(at, other) } else { image.at(other, at) })
            };
            let level = line(0).sum::<f32>() / across.len() as f32;
            let ripples = |depth| line(depth).map(|pixel| (pixel - level).abs());
            let is_plain = |depth| {
                ripples(depth).all(|ripple| ripple <= MAX_RIPPLE)
                    && ripples(depth).sum::<f32>() <= MEAN_RIPPLE * across.len() as f32
            };
            let depth = (0..along.len()).find(|&depth| !is_plain(depth))?;
            if depth == 0 {
                continue;
            }
            let is_solid = along.len() - depth > 8 * SMEAR && {
                let unlike = ripples(depth + SMEAR).filter(|&ripple| ripple > 2.0 * MEAN_RIPPLE);
                unlike.count() as f32 >= SOLID_SHARE * across.len() as f32
            };
            let cut = if is_solid { depth + SMEAR } else { depth.saturating_sub(2 * SMEAR) };
            if is_end {
                (extent[axis].end, area[axis].end) = (along.end - depth, along.end - cut);
            } else {
                (extent[axis].start, area[axis].start) = (along.start + depth, along.start + cut);
            }
        }
    }
    Some(Content { extent, area })
}
