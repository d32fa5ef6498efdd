//! Finds a player in a page. The parts of a page are set apart by lines of one grey, and the player is the largest.

use std::ops::Range;

use super::builder::STILL_SIDE;
use crate::picture::sample::Rect;

/// A line is a gap if this share of it keeps to one grey, within some levels. Text and buttons may cross it.
const GAP_SHARE: f32 = 0.85;
const GAP_LEVELS: usize = 2;

/// A desktop, a window, a page and a player's bars.
const MAX_BACKGROUNDS: usize = 4;

/// A smaller panel is a preview or an icon.
const MIN_SIDE: usize = STILL_SIDE / 10;
const MIN_AREA: usize = STILL_SIDE * STILL_SIDE / 25;

type Rows = [[u8; STILL_SIDE]];

/// The largest panel on the commonest background, the largest on that panel's own background, and so on.
pub(super) fn panels(rows: &Rows) -> Vec<Rect> {
    let whole = Rect { left: 0, top: 0, right: STILL_SIDE, bottom: STILL_SIDE };
    let inner = |&outer: &Rect| {
        let panel = panel_on(rows, outer, background(rows, outer)?);
        let [width, height] = [0, 1].map(|axis| span(panel, axis).len());
        (panel != outer && width.min(height) >= MIN_SIDE && width * height >= MIN_AREA).then_some(panel)
    };
    std::iter::successors(Some(whole), inner).skip(1).take(MAX_BACKGROUNDS).collect()
}

/// The grey of most gaps.
fn background(rows: &Rows, within: Rect) -> Option<usize> {
    let mut votes = [0; 256];
    for axis in 0..2 {
        let greys = span(within, axis).filter_map(|at| gap_grey(rows, within, axis, at));
        greys.for_each(|grey| votes[grey] += span(within, 1 - axis).len());
    }
    (0..votes.len()).filter(|&grey| votes[grey] > 0).max_by_key(|&grey| votes[grey])
}

/// Keeps the longest run of rows between gaps of this grey, and of columns, until that changes nothing.
fn panel_on(rows: &Rows, mut panel: Rect, grey: usize) -> Rect {
    loop {
        let before = panel;
        for axis in [1, 0] {
            let is_gap =
                |at| gap_grey(rows, panel, axis, at).is_some_and(|it| it.abs_diff(grey) <= GAP_LEVELS);
            let lines: Vec<(usize, bool)> = span(panel, axis).map(|at| (at, is_gap(at))).collect();
            let runs = lines.split(|&(_, is_gap)| is_gap);
            let Some(run @ [(first, _), ..]) = runs.max_by_key(|run| run.len()) else { return panel };
            panel = match axis {
                0 => Rect { left: *first, right: first + run.len(), ..panel },
                _ => Rect { top: *first, bottom: first + run.len(), ..panel },
            };
        }
        if panel == before {
            return panel;
        }
    }
}

/// The grey of a column (axis 0) or a row, if it is a gap.
fn gap_grey(rows: &Rows, within: Rect, axis: usize, at: usize) -> Option<usize> {
    let (along, mut counts) = (span(within, 1 - axis), [0_usize; 256]);
    let pixels = along.clone().map(|other| if axis == 0 { rows[other][at] } else { rows[at][other] });
    pixels.for_each(|grey| counts[usize::from(grey)] += 1);
    let grey = (0..counts.len()).max_by_key(|&grey| counts[grey])?;
    let near: usize =
        counts[grey.saturating_sub(GAP_LEVELS)..counts.len().min(grey + GAP_LEVELS + 1)].iter().sum();
    (near as f32 >= GAP_SHARE * along.len() as f32).then_some(grey)
}

fn span(rect: Rect, axis: usize) -> Range<usize> {
    rect.sides()[axis]..rect.sides()[axis + 2]
}
