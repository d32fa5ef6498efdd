//! Verifies one anchor: fits the pictures, finds the line in time, and weighs the evidence.

use std::ops::Range;

use super::evidence::Evidence;
use super::overlay::Overlay;
use super::reel::Reel;
use crate::align::{Line, best_line, best_run};
use crate::picture::Scale;

/// The second video is searched this many samples to each side of the anchor.
const REACH: usize = 72;

/// A fit that agrees less than this at its anchor is not worth following in time.
const MIN_COARSE_AGREEMENT: f32 = 0.45;
const MIN_FINE_AGREEMENT: f32 = 0.35;

/// The fit along a line uses this many of its moments.
const FIT_ROWS: usize = 5;

/// A run of this many samples that disagree is other footage, not a glitch.
pub(super) const GAP_SAMPLES: usize = 5;

/// A stretch of the first video, lined up with the second.
pub(super) struct Piece<'a> {
    pub(super) overlay: Overlay<'a>,
    pub(super) line: Line,
    pub(super) evidence: Evidence,
}

/// Fits the two pictures at one pair of samples. `Err` has the agreement that was too low.
pub(super) fn settle(mut overlay: Overlay, [row, column]: [usize; 2]) -> Result<Overlay, f32> {
    let mut line = Line { rows: row..row + 1, start: column as f32, slope: 1.0 };
    let mut fit = |overlay: &mut Overlay, scale, steps| {
        let agreement =
            if overlay.is_plausible() { overlay.fit(&mut line, &[row], scale, steps) } else { 0.0 };
        if overlay.is_plausible() { agreement } else { 0.0 }
    };
    if fit(&mut overlay, Scale::Coarse, 6) < MIN_COARSE_AGREEMENT {
        return Err(0.0);
    }
    let agreement = fit(&mut overlay, Scale::Fine, 4);
    if agreement < MIN_FINE_AGREEMENT {
        return Err(agreement);
    }

    // An anchor in a rectangle may be only a window in a scene that both videos show whole.
    let pictures = [overlay.videos[0].picture_at(row), overlay.videos[1].picture_at(column)];
    let mut widest = Overlay { bounds: pictures, ..overlay };
    let is_wider = widest.shared()[0].area() > 1.1 * overlay.shared()[0].area();
    let stands =
        if is_wider { fit(&mut widest, Scale::Fine, 3) > 0.7 * agreement } else { widest.is_plausible() };
    Ok(if stands { widest } else { overlay })
}

impl<'a> Piece<'a> {
    /// The best piece within `rows`, where the second video is near `samples[1]`.
    pub(super) fn follow(
        mut overlay: Overlay<'a>,
        samples: [usize; 2],
        rows: Range<usize>,
    ) -> Option<Piece<'a>> {
        let count = overlay.videos[1].sample_count();
        let end = (samples[1].saturating_sub(REACH) + 2 * REACH).min(count);
        let reels = |overlay: &Overlay, columns: Range<usize>| {
            let [first, second] = overlay.lenses(samples);
            [Reel::new(first, rows.clone()), Reel::new(second, columns)]
        };
        let [first, second] = reels(&overlay, end.saturating_sub(2 * REACH)..end);
        let mut line = line_through(&first, &second)?;

        let fit_rows = spread(&shown_rows(&overlay, &line), FIT_ROWS);
        if fit_rows.is_empty() {
            return None;
        }
        overlay.fit(&mut line, &fit_rows, Scale::Fine, 6);
        if !overlay.is_plausible() || !(0.4..=2.5).contains(&line.slope) {
            return None;
        }

        let within = |row: &usize| (-0.75..count as f32 - 0.25).contains(&line.at(*row));
        let line = line.over(rows.clone().find(within)?..rows.clone().rfind(within)? + 1);
        let columns = line.start as usize..(line.at(line.rows.end - 1) as usize + 2).min(count);
        let [first, second] = reels(&overlay, columns);
        let line = line.over(agreeing_rows(&overlay, [&first, &second], &line));
        let shown = shown_rows(&overlay, &line);
        (!shown.is_empty()).then(|| Piece {
            evidence: Evidence::gather([&first, &second], &line, &shown),
            overlay,
            line,
        })
    }
}

/// In the videos' own sample numbers.
fn line_through(first: &Reel, second: &Reel) -> Option<Line> {
    let Line { rows, start, slope } = best_line(&first.gains(second))?;
    let rows = first.samples.start + rows.start..first.samples.start + rows.end;
    Some(Line { rows, start: second.samples.start as f32 + start, slope })
}

/// The best run of the line's rows that has no gap in it.
fn agreeing_rows(overlay: &Overlay, [first, second]: [&Reel; 2], line: &Line) -> Range<usize> {
    let agreement_at = |row: usize| {
        let is_shown = !overlay.videos[0].is_blank_at(row);
        is_shown.then(|| first.detail(row as f32).correlation(&second.detail(line.at(row))))
    };
    let agreements: Vec<Option<f32>> = line.rows.clone().map(agreement_at).collect();
    let mut sorted: Vec<f32> = agreements.iter().flatten().copied().collect();
    sorted.sort_by(|a, b| b.total_cmp(a));
    let good = sorted.get(2.min(sorted.len() / 2)).map_or(0.0, |good| good * 0.5);
    let mut misses = 0;
    let run = best_run(agreements.iter().map(|agreement| {
        let Some(agreement) = agreement else { return 0.0 };
        misses = if *agreement < good { misses + 1 } else { 0 };
        if misses >= GAP_SAMPLES { f32::NEG_INFINITY } else { agreement - good }
    }));
    line.rows.start + run.start..line.rows.start + run.end
}

/// The line's rows that are not blank.
fn shown_rows(overlay: &Overlay, line: &Line) -> Vec<usize> {
    line.rows.clone().filter(|&row| !overlay.videos[0].is_blank_at(row)).collect()
}

/// At most `count` of the rows, evenly spaced and away from the ends.
fn spread(rows: &[usize], count: usize) -> Vec<usize> {
    let count = count.min(rows.len());
    (0..count).map(|at| rows[(2 * at + 1) * rows.len() / (2 * count)]).collect()
}
