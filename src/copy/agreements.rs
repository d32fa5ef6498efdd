//! How well two videos' pictures agree at each moment of a line, and which of those moments count.

use std::ops::Range;

use super::moments::Moments;
use super::overlay::Overlay;
use super::reel::Reel;
use super::score::MIN_SAMPLES;
use crate::align::{Line, best_run};

/// A run of this many samples that disagree is other footage, not a glitch.
pub(super) const GAP_SAMPLES: usize = 5;

/// Moments that have under this share of the best ones' agreement may be other footage.
const LAPSE_SHARE: f32 = 0.9;

/// At each end of a run, this many samples may still show some of the shot beyond it.
const SEAM_SAMPLES: usize = 2;

/// Pictures that agree this well are alike whatever their seams show.
const PLAIN_AGREEMENT: f32 = 0.9;

pub(super) struct Agreements {
    /// In order. Rows that are blank in both videos are left out.
    pub(super) rows: Vec<usize>,
    /// For each row, the correlation of the two pictures' detail.
    values: Vec<f32>,
    sorted: Vec<f32>,
}

/// A stretch that agrees clearly worse than the best moments of its line.
pub(super) struct Lapse {
    pub(super) rows: Range<usize>,
    /// What is before it or what is after it.
    pub(super) better_side: Range<usize>,
    pub(super) best_agreement: f32,
}

impl Lapse {
    /// `sides` says how well each moment before it agrees, and each after it.
    pub(super) fn new(
        all: Range<usize>,
        rows: Range<usize>,
        sides: [&[f32]; 2],
        best_agreement: f32,
    ) -> Lapse {
        let [before, after] = sides.map(|side| side.iter().map(|it| it.max(0.0)).sum::<f32>());
        let better_side = if before > after { all.start..rows.start } else { rows.end..all.end };
        Lapse { rows, better_side, best_agreement }
    }
}

impl Agreements {
    /// Of the line's best run of rows that has no gap in it.
    pub(super) fn along(overlay: &Overlay, [first, second]: &[Reel; 2], line: &Line) -> Agreements {
        let rows = Vec::from_iter(line.rows.clone().filter(|&row| overlay.shows(row, line.at(row))));
        let agreement_at = |&row: &usize| first.detail(row as f32).correlation(&second.detail(line.at(row)));
        let values = Vec::from_iter(rows.iter().map(agreement_at));
        let good = sorted(&values).iter().rev().nth(2.min(values.len() / 2)).map_or(0.0, |good| good / 2.0);
        let run = unbroken_run(values.iter().map(|agreement| agreement - good), GAP_SAMPLES);
        let (rows, values) = (rows[run.clone()].to_vec(), values[run].to_vec());
        Agreements { rows, sorted: sorted(&values), values }
    }

    /// The rows to take evidence from. There must be some.
    ///
    /// Up to a quarter are left out if they agree far worse than most: blends at cuts, and frames that only one video has.
    pub(super) fn telling_rows(&self, first: &Reel) -> Vec<usize> {
        let count = self.rows.len();
        let (quartile, median) = (self.sorted[count / 4], self.sorted[count / 2]);
        let least = if count < 6 { -1.0 } else { quartile.min(0.997 - 2.5 * (1.0 - median)) };
        let rows = Vec::from_iter(self.rows_from(least));
        if median < PLAIN_AGREEMENT { without_seams(&rows, first).to_vec() } else { rows }
    }

    /// The longest lapse, if there is one. A caption or logo that the best moments have too makes none.
    pub(super) fn lapse(&self, [first, second]: &[Reel; 2], line: &Line) -> Option<Lapse> {
        let best_agreement = self.sorted[self.rows.len().checked_sub(MIN_SAMPLES)?];
        if *self.sorted.get(GAP_SAMPLES - 1)? >= LAPSE_SHARE * best_agreement {
            return None;
        }
        let details_at = |row: usize| [first.detail(row as f32), second.detail(line.at(row))];
        let best = Moments::of(self.rows_from(best_agreement).map(details_at));
        let clear = best.clear(&best.products_nearby());
        let clear_agreement = |&row: &usize| {
            let [a, b] = details_at(row).map(|detail| detail.zip(&clear, |detail, clear| detail * clear));
            a.correlation(&b)
        };
        let values = Vec::from_iter(self.rows.iter().map(clear_agreement));
        let least = LAPSE_SHARE * sorted(&values)[values.len() - MIN_SAMPLES];
        let lapses = values.iter().map(|&agreement| if agreement < least { 1.0 } else { -1.0 });
        let run = unbroken_run(lapses, MIN_SAMPLES);
        if run.len() < GAP_SAMPLES {
            return None;
        }
        let rows = self.rows[run.start]..self.rows[run.end - 1] + 1;
        let all = self.rows[0]..self.rows.last()? + 1;
        Some(Lapse::new(all, rows, [&values[..run.start], &values[run.end..]], best_agreement))
    }

    fn rows_from(&self, least_agreement: f32) -> impl Iterator<Item = usize> {
        self.rows.iter().zip(&self.values).filter(move |(_, it)| **it >= least_agreement).map(|(&row, _)| row)
    }
}

/// The run with the greatest sum, of those that never have `gap` losses in a row.
fn unbroken_run(gains: impl Iterator<Item = f32>, gap: usize) -> Range<usize> {
    let mut losses = 0;
    best_run(gains.map(|gain| {
        losses = if gain < 0.0 { losses + 1 } else { 0 };
        if losses >= gap { f32::NEG_INFINITY } else { gain }
    }))
}

/// Leaves out an end that changes more in one step than all the middle does. It is the last of a shared shot, and
/// would pass for change that agrees throughout.
fn without_seams<'r>(rows: &'r [usize], reel: &Reel) -> &'r [usize] {
    if rows.len() < 2 * SEAM_SAMPLES + 2 {
        return rows;
    }
    let step = |pair: &[usize]| {
        let change = reel.band(pair[1] as f32).zip(&reel.band(pair[0] as f32), |a, b| a - b);
        change.dot(&change)
    };
    let steps = Vec::from_iter(rows.windows(2).map(step));
    let last_seam = steps.len() - SEAM_SAMPLES;
    let middle: f32 = steps[SEAM_SAMPLES..last_seam].iter().sum();
    let is_cut = |&step: &f32| step > middle;
    let start = steps[..SEAM_SAMPLES].iter().rposition(is_cut).map_or(0, |at| at + 1);
    let end = steps[last_seam..].iter().position(is_cut).map_or(rows.len(), |at| last_seam + at + 1);
    if end - start < MIN_SAMPLES { rows } else { &rows[start..end] }
}

fn sorted(values: &[f32]) -> Vec<f32> {
    let mut sorted = values.to_vec();
    sorted.sort_by(f32::total_cmp);
    sorted
}
