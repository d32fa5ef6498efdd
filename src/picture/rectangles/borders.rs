//! Finds the picture within bars, or on a blurred backdrop.

use super::survey::Survey;
use super::{JITTER, is_large};
use crate::picture::sample::Rect;

/// A bar's lines keep to one grey, within some levels, but for a few stray pixels.
const BAR_LEVELS: u8 = 2;
const BAR_SHARE: f32 = 0.97;

/// A backdrop's detail is under this many grey levels, or under this share of the picture's.
const BACKDROP_DETAIL: f32 = 0.7;
const BACKDROP_SHARE: f32 = 0.15;

/// Detail is compared over this many pixels on each side of a band's edge.
const DEPTH: usize = 3;

/// The least sum of a band's seams and of the loss of detail across them, each from 0 to 1.
const MIN_CLARITY: f32 = 0.77;

impl Survey {
    /// What remains when bars of any one grey are peeled off each side.
    pub(super) fn within_bars(&self) -> Rect {
        let if_large = |peeled: Rect| is_large(peeled).then_some(peeled);
        let mut rect = Rect::FRAME;
        // Twice, since the bars on one axis may stop those on the other from being of one grey.
        for _ in 0..2 {
            let column = |x| (rect.top..rect.bottom).map(move |y| (x, y));
            let left = rect.left + self.bar_width((rect.left..rect.right).map(column));
            let right = rect.right - self.bar_width((left..rect.right).rev().map(column));
            rect = if_large(Rect { left, right, ..rect }).unwrap_or(rect);
            let row = |y| (rect.left..rect.right).map(move |x| (x, y));
            let top = rect.top + self.bar_width((rect.top..rect.bottom).map(row));
            let bottom = rect.bottom - self.bar_width((top..rect.bottom).rev().map(row));
            rect = if_large(Rect { top, bottom, ..rect }).unwrap_or(rect);
        }
        rect
    }

    /// How many of the lines, from the first, are of the first one's grey.
    fn bar_width(
        &self,
        lines: impl Iterator<Item = impl ExactSizeIterator<Item = (usize, usize)> + Clone>,
    ) -> usize {
        let mut lines = lines.peekable();
        let middle = lines.peek().and_then(|line| line.clone().nth(line.len() / 2));
        let Some(grey) = middle.map(|(x, y)| self.darkest[y][x]) else { return 0 };
        let is_grey = |&(x, y): &(usize, usize)| {
            self.darkest[y][x].abs_diff(grey).max(self.brightest[y][x].abs_diff(grey)) <= BAR_LEVELS
        };
        lines
            .take_while(|line| line.clone().filter(is_grey).count() as f32 >= BAR_SHARE * line.len() as f32)
            .count()
    }

    /// Whether all that lies between `inner` and `outer` is a blur. A backdrop shows equally on both
    /// sides of its picture, as a sky or a wall does not.
    pub(super) fn is_on_backdrop(&self, inner: Rect, outer: Rect) -> bool {
        let across = (inner.left + inner.right).abs_diff(outer.left + outer.right);
        let down = (inner.top + inner.bottom).abs_diff(outer.top + outer.bottom);
        let with_seams = Rect {
            left: inner.left.saturating_sub(2).max(outer.left),
            top: inner.top.saturating_sub(2).max(outer.top),
            right: (inner.right + 2).min(outer.right),
            bottom: (inner.bottom + 2).min(outer.bottom),
        };
        let inside = self.detail(inner);
        let blurred = (BACKDROP_SHARE * inside).max(BACKDROP_DETAIL.min(inside / 2.0));
        across.max(down) <= 2 * JITTER && self.detail_between(with_seams, outer) < blurred
    }

    /// The band in the middle of `bounds` that stands out most at its two edges, across (axis 0) or
    /// down. A backdrop made from the picture itself may show no seam, only a sudden loss of detail.
    pub(super) fn centred_band(&self, bounds: Rect, axis: usize) -> Option<Rect> {
        let band = |margin: usize| match axis {
            0 => Rect { left: bounds.left + margin, right: bounds.right.saturating_sub(margin), ..bounds },
            _ => Rect { top: bounds.top + margin, bottom: bounds.bottom.saturating_sub(margin), ..bounds },
        };
        let clarity = |margin: usize| {
            let outside = self.detail_between(band(margin - 1), band(margin - 1 - DEPTH));
            let inside = self.detail_between(band(margin + DEPTH), band(margin));
            let seams = self.seam(band(margin), axis) + self.seam(band(margin), axis + 2);
            seams + (inside - outside) / (inside + outside + BACKDROP_DETAIL)
        };
        let margins = (2 * DEPTH..).take_while(|&margin| is_large(band(margin)));
        let (clarity, margin) =
            margins.map(|margin| (clarity(margin), margin)).max_by(|a, b| a.0.total_cmp(&b.0))?;
        (clarity >= MIN_CLARITY).then(|| band(margin))
    }
}
