//! Verifies one anchor: fits the pictures, finds the line in time, and weighs the evidence.

use std::ops::Range;

use super::agreements::{Agreements, GAP_SAMPLES, Lapse};
use super::comparison::MATCH_SCORE;
use super::evidence::Evidence;
use super::overlay::Overlay;
use super::reel::{Reel, evenly};
use super::score::{Setting, continues, score};
use crate::align::{Line, best_line};
use crate::picture::{Footage, Grain, Region, Scale};

/// The second video is searched this many samples to each side of the anchor.
const REACH: usize = 72;

/// A fit that agrees less than this at its anchor is not worth following in time.
const MIN_COARSE_AGREEMENT: f32 = 0.45;
const MIN_FINE_AGREEMENT: f32 = 0.48;
const MIN_LINE_AGREEMENT: f32 = 0.33;

/// The fit along a line uses this many of its moments.
const FIT_ROWS: usize = 4;

/// A piece goes on from another if it starts within this many samples of the other's line.
const DRIFT_SAMPLES: f32 = 1.5;

/// Pictures need not be made again after a fit that moved them by less than this share of the frame.
const UNMOVED: f32 = 0.005;

/// A stretch of the first video, lined up with the second.
pub(super) struct Piece<'a> {
    pub(super) overlay: Overlay<'a>,
    pub(super) line: Line,
    pub(super) evidence: Evidence,
    pub(super) score: f32,
    agreements: Agreements,
}

/// Fits the two pictures at one pair of samples, and gives their agreement unless it is poor.
pub(super) fn fit_pictures(overlay: &mut Overlay, samples: [usize; 2]) -> Option<f32> {
    if fit_at(overlay, samples, Scale::Coarse, 6) < MIN_COARSE_AGREEMENT {
        return None;
    }
    Some(fit_at(overlay, samples, Scale::Fine, 4)).filter(|&agreement| agreement >= MIN_FINE_AGREEMENT)
}

fn fit_at(overlay: &mut Overlay, [row, column]: [usize; 2], scale: Scale, steps: usize) -> f32 {
    let mut line = Line { rows: row..row + 1, start: column as f32, slope: 1.0 };
    let agreement = if overlay.is_plausible() { overlay.fit(&mut line, &[row], scale, steps) } else { 0.0 };
    if overlay.is_plausible() { agreement } else { 0.0 }
}

/// Fits the two pictures at one pair of samples, and finds how much of their frames that holds for.
pub(super) fn settle(mut overlay: Overlay, samples @ [row, column]: [usize; 2]) -> Option<Overlay> {
    let agreement = fit_pictures(&mut overlay, samples)?;
    let fit = |overlay: &mut Overlay| fit_at(overlay, samples, Scale::Fine, 3);

    // An anchor in a rectangle may be only a window in a scene that both videos show whole.
    let pictures = [overlay.videos[0].picture_at(row), overlay.videos[1].picture_at(column)];
    let mut widest = Overlay { bounds: pictures, ..overlay };
    let is_wider = widest.shared()[0].area() > 1.1 * overlay.shared()[0].area();
    let stands = if is_wider { fit(&mut widest) > 0.7 * agreement } else { widest.is_plausible() };
    let overlay = if stands { widest } else { overlay };

    // A plain wall can pass for bars in one copy and not in the other, which then has the coarser view of the rest.
    let mut whole = Overlay { bounds: [Region::WHOLE; 2], ..overlay };
    let [larger, smaller] = [f32::max, f32::min].map(|pick| pick(pictures[0].area(), pictures[1].area()));
    let frames_agree = whole.shared().iter().all(|shared| shared.area() > 0.9);
    let is_wall = frames_agree && larger > 1.3 * smaller && fit(&mut whole) > 0.98 * agreement;
    Some(if is_wall { whole } else { overlay })
}

impl<'a> Piece<'a> {
    /// The best piece within `rows`, where the second video is near `samples[1]`.
    pub(super) fn follow(
        mut overlay: Overlay<'a>,
        samples: [usize; 2],
        rows: Range<usize>,
    ) -> Option<Piece<'a>> {
        let count = overlay.videos[1].sample_count();
        let reels_of = |overlay: &Overlay, columns: Range<usize>| {
            let [first, second] = overlay.lenses(samples);
            [Reel::new(first, rows.clone()), Reel::new(second, columns)]
        };
        let end = (samples[1].saturating_sub(REACH) + 2 * REACH).min(count);
        let mut reels = reels_of(&overlay, end.saturating_sub(2 * REACH)..end);
        let mut line = line_through(&reels)?;

        let rough = overlay.map;
        let fit_rows = Vec::from_iter(evenly(&Agreements::along(&overlay, &reels, &line).rows, FIT_ROWS));
        let agreement = overlay.fit(&mut line, &fit_rows, Scale::Fine, 5);
        if agreement < MIN_LINE_AGREEMENT || !overlay.is_plausible() || !(0.4..=2.5).contains(&line.slope) {
            return None;
        }
        let is_within = |row: &usize| (-0.75..count as f32 - 0.25).contains(&line.at(*row));
        let line = line.over(rows.clone().find(is_within)?..rows.clone().rfind(is_within)? + 1);
        let columns = (line.start - 2.0) as usize..(line.at(line.rows.end - 1) as usize + 4).min(count);
        let held = &reels[1].samples;
        if overlay.map.distance(rough) > UNMOVED || columns.start < held.start || columns.end > held.end {
            reels = reels_of(&overlay, columns);
        }

        let weigh = |rows| Piece::weigh(overlay, &reels, &line.over(rows), overlay.grain(samples));
        let mut piece = weigh(line.rows.clone())?;
        if let Some(rows) = piece.evidence.rows_in_step() {
            piece = weigh(rows)?;
        }

        // One cut from a shared intro makes all that follows seem to change alike, so that has to stand on its own.
        let falls = |lapse: &Lapse| {
            weigh(lapse.rows.clone()).is_none_or(|it| !it.belongs_beside(lapse.best_agreement))
        };
        while piece.score >= MATCH_SCORE {
            let of_pictures = piece.agreements.lapse(&reels, &line).filter(falls);
            let Some(lapse) = of_pictures.or_else(|| piece.evidence.lapse().filter(falls)) else { break };
            piece = weigh(lapse.better_side)?;
        }
        Some(piece)
    }

    /// Whether it is part of a match that it adjoins, whose pictures agree so well.
    pub(super) fn belongs_beside(&self, matched_picture: f32) -> bool {
        self.score >= MATCH_SCORE || continues(&self.evidence, matched_picture)
    }

    /// Scores the part of `line` along which the pictures agree.
    fn weigh(
        overlay: Overlay<'a>,
        reels @ [_, second]: &[Reel; 2],
        line: &Line,
        grain: Grain,
    ) -> Option<Piece<'a>> {
        let agreements = Agreements::along(&overlay, reels, line);
        let line = line.over(*agreements.rows.first()?..agreements.rows.last()? + 1);
        let evidence = Evidence::gather(reels, &line, &agreements.telling_rows(&reels[0]));

        let (row, time) = (line.rows.start, line.start);
        let pictures =
            [overlay.videos[0].picture_at(row), overlay.videos[1].picture_at(overlay.column(time))];
        let shares = [0, 1].map(|side| pictures[side].share_in(overlay.shared()[side]));
        let setting = Setting {
            grain: grain[0] * grain[1],
            speed: line.slope,
            lengths: overlay.videos.map(Footage::shown_count),
            share: shares[0].max(shares[1]),
            second_area: overlay.shared()[1].intersect(Region::WHOLE).area(),
            steadiness: second.steadiness(time),
        };
        Some(Piece { score: score(&evidence, &setting), overlay, line, evidence, agreements })
    }

    /// The samples of both videos, `share` of the way through the piece.
    pub(super) fn samples_at(&self, share: f32) -> [usize; 2] {
        let row = self.line.rows.start + ((self.line.rows.len() - 1) as f32 * share).round() as usize;
        [row, self.overlay.column(self.line.at(row))]
    }

    /// Whether `later` goes on where this piece ends, with no more than a glitch between them.
    pub(super) fn leads_to(&self, later: &Piece) -> bool {
        let gap = self.line.rows.end..later.line.rows.start;
        let shown = gap.filter(|&row| self.overlay.shows(row, self.line.at(row))).count();
        let drift = self.line.at(later.line.rows.start) - later.line.start;
        let is_mirrored = |piece: &Piece| piece.overlay.map.determinant() < 0.0;
        self.line.rows.end <= later.line.rows.start
            && shown <= GAP_SAMPLES
            && drift.abs() <= DRIFT_SAMPLES
            && is_mirrored(self) == is_mirrored(later)
    }
}

/// In the videos' own sample numbers.
fn line_through([first, second]: &[Reel; 2]) -> Option<Line> {
    let Line { rows, start, slope } = best_line(&first.gains(second))?;
    let rows = first.samples.start + rows.start..first.samples.start + rows.end;
    Some(Line { rows, start: second.samples.start as f32 + start, slope })
}
