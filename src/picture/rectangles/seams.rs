//! Finds rectangles whose sides are straight edges that last through time.

use super::is_large;
use super::survey::Survey;
use crate::align::best_run_and_sum;
use crate::picture::sample::Rect;

/// The share of their length and of the time for which a rectangle's seams must show an edge: on
/// average, and the faintest.
const MEAN_SEAM: f32 = 0.55;
const FAINTEST_SEAM: f32 = 0.33;

/// One seam alone may be a horizon or a table's edge, so it must be clearer. Not so one in the very
/// middle, where two videos side by side meet.
const LONE_SEAM: f32 = 0.75;
const MIDDLE_SEAM: f32 = 0.42;

/// Ordinary texture shows an edge less often than this.
const TEXTURE: f32 = 0.28;

/// How many of the clearest lines are tried on each axis.
const LINES: usize = 6;

/// A rectangle, and how many of its sides are seams rather than the picture's own.
pub(super) struct Seamed {
    pub(super) rect: Rect,
    pub(super) seam_count: usize,
    clarity: f32,
}

impl Survey {
    /// The rectangles within `bounds` whose every side is a seam or a side of `bounds`, clearest first.
    pub(super) fn seamed(&self, bounds: Rect) -> Vec<Seamed> {
        let [across, down] = [0, 1].map(|axis| {
            let lines = self.clearest_lines(bounds, axis);
            let pairs = lines.iter().flat_map(|&start| lines.iter().map(move |&end| (start, end)));
            pairs.filter(|(start, end)| start < end).collect::<Vec<_>>()
        });
        let rects = across.iter().flat_map(|&(left, right)| {
            down.iter().map(move |&(top, bottom)| Rect { left, top, right, bottom })
        });
        let mut seamed: Vec<Seamed> =
            rects.filter(|&rect| is_large(rect)).filter_map(|rect| self.judge(rect, bounds)).collect();
        seamed.sort_by(|a, b| b.clarity.total_cmp(&a.clarity));
        seamed
    }

    fn judge(&self, rect: Rect, bounds: Rect) -> Option<Seamed> {
        let (sides, limits) = (rect.sides(), bounds.sides());
        let inner: Vec<usize> = (0..4).filter(|&side| sides[side] != limits[side]).collect();
        let (needed, bonus) = match inner[..] {
            [] => return None,
            [side] if (2 * sides[side]).abs_diff(limits[side % 2] + limits[side % 2 + 2]) <= 1 => {
                (MIDDLE_SEAM, 0.6)
            }
            [_] => (LONE_SEAM, 0.0),
            _ => (MEAN_SEAM, 0.0),
        };
        let seams = || inner.iter().map(|&side| self.seam(rect, side));
        let holds =
            seams().all(|seam| seam >= FAINTEST_SEAM) && seams().sum::<f32>() >= needed * inner.len() as f32;
        let clarity = || (seams().map(|seam| seam - TEXTURE).sum::<f32>() + bonus) * rect.area().sqrt();
        holds.then(|| Seamed { rect, seam_count: inner.len(), clarity: clarity() })
    }

    /// The two bounds on an axis, and the lines between that are seams for the longest stretch.
    fn clearest_lines(&self, bounds: Rect, axis: usize) -> Vec<usize> {
        const BLOCK: usize = 8;
        let [start, from, end, to] = [0, 1, 2, 3].map(|side| bounds.sides()[side ^ axis]);
        let clarity = |line: usize| {
            let gain = |block: usize| {
                let sides = [line, block, end, (block + BLOCK).min(to)];
                let [left, top, right, bottom] = [0, 1, 2, 3].map(|side| sides[side ^ axis]);
                self.seam(Rect { left, top, right, bottom }, axis) - TEXTURE
            };
            best_run_and_sum((from..to).step_by(BLOCK).map(gain)).1
        };
        let lines: Vec<(usize, f32)> = (start + 2..end - 1).map(|line| (line, clarity(line))).collect();
        let is_peak = |three: &&[(usize, f32)]| three[1].1 >= three[0].1 && three[1].1 > three[2].1;
        let mut peaks: Vec<(usize, f32)> = lines.windows(3).filter(is_peak).map(|three| three[1]).collect();
        peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
        peaks.into_iter().take(LINES).map(|(line, _)| line).chain([start, end]).collect()
    }
}
