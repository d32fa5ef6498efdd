//! The search for stretches: straight lines through the table of distances, a window at a time.

use std::ops::Range;

use super::fit::closest_line;
use super::stretch::Stretch;
use super::{Background, Trace};
use crate::align::{COLUMNS_PER_SAMPLE, Line, best_line, best_run};
use crate::points::{Cloud, Entry, Metric, median};

/// The samples for which a line of another speed stays on course.
const WINDOW: usize = 64;
/// A window is searched for at most this many stretches, as in a compilation.
const STRETCHES_PER_WINDOW: usize = 4;
/// A line is drawn again with "near" at this many times its median squared distance, so that it ends where
/// the sets part and not where they have drifted far apart.
const TIGHTER: f32 = 5.0;
const MAX_TIGHTENINGS: usize = 4;
/// No one sample costs more than this, so that a line can pass a damaged frame.
const WORST_GAIN: f32 = -2.0;

/// What `a` shares with `b`, in the order of its time.
pub(super) fn stretches(a: &Trace, b: &Trace, background: Background) -> Vec<Stretch> {
    let step_s = a.period_s.max(b.period_s);
    let (rows, columns) = (a.sampled(step_s), b.sampled(step_s / COLUMNS_PER_SAMPLE as f32));
    let mut stretches = Vec::new();
    // Windows of one length, so that the last is no stub.
    for rows in rows.chunks(rows.len().div_ceil(rows.len().div_ceil(WINDOW))) {
        let mut window = Window::new([a, b], rows, &columns, background, step_s);
        let first = stretches.len();
        stretches.extend(std::iter::from_fn(|| window.take_best()).take(STRETCHES_PER_WINDOW));
        stretches[first..].sort_by_key(Stretch::start);
    }
    stretches.dedup_by(|next, kept| kept.absorb(next, [a, b], background));
    stretches
}

struct Window<'a> {
    traces: [&'a Trace; 2],
    /// The first trace's point for each row, unless that is in a pause or taken.
    rows: Vec<Option<usize>>,
    columns: &'a [Option<usize>],
    /// For each row, the squared distance in each column.
    squares: Vec<Vec<f32>>,
    background: Background,
    step_s: f32,
}

impl<'a> Window<'a> {
    fn new(
        traces @ [a, b]: [&'a Trace; 2],
        rows: &[Option<usize>],
        columns: &'a [Option<usize>],
        background: Background,
        step_s: f32,
    ) -> Window<'a> {
        let points = a.cloud.points().select(rows.iter().map(|row| row.unwrap_or_default()));
        let mut squares = Vec::new();
        Cloud::new(Metric::L2, points).for_each_row(Entry::Squared, &b.cloud, |_, row| {
            squares.push(columns.iter().map(|it| it.map_or(f32::INFINITY, |it| row[it])).collect())
        });
        Window { traces, rows: rows.to_vec(), columns, squares, background, step_s }
    }

    /// The stretch with the most evidence among the rows that are left.
    fn take_best(&mut self) -> Option<Stretch> {
        let (mut near, mut found) = (self.background.near(), Vec::new());
        // Copies are sampled at other moments, so they may be as far apart as neighbours in time are.
        let out_of_step = 2.0 * self.traces[0].usual_move.min(self.traces[1].usual_move);
        while found.len() <= MAX_TIGHTENINGS
            && let Some((rows, stretch, median)) = self.draw(near)
        {
            found.push((rows, stretch));
            let tighter = (TIGHTER * median).max(self.background.same()).max(out_of_step);
            if tighter > near / 2.0 {
                break;
            }
            near = tighter;
        }
        let (rows, best) = found.into_iter().max_by(|a, b| a.1.evidence().total_cmp(&b.1.evidence()))?;
        // After a stretch that is no evidence, the others would be less.
        let taken = if best.is_promising() { rows } else { 0..self.rows.len() };
        self.rows[taken].fill(None);
        Some(best)
    }

    /// The best line if points are near up to this squared distance: its rows, and its median too.
    fn draw(&self, near: f32) -> Option<(Range<usize>, Stretch, f32)> {
        // Most windows of two long traces have no near pair at all.
        let mut open = self.rows.iter().zip(&self.squares).filter(|(row, _)| row.is_some());
        open.find(|(_, squares)| squares.iter().any(|&square| square < near))?;
        let gains = self.rows.iter().zip(&self.squares).map(|(row, squares)| match row {
            Some(_) => squares.iter().map(|square| (1.0 - square / near).max(WORST_GAIN)).collect(),
            None => vec![WORST_GAIN; squares.len()],
        });
        let (gains, worst): (Vec<Vec<_>>, _) = (gains.collect(), near * (1.0 - WORST_GAIN));
        let line = closest_line(&best_line(&gains)?, &self.squares, worst);
        // At its true speed, a line may go on for longer.
        let gain =
            |row: usize| self.column(&line, row).map_or(f32::NEG_INFINITY, |column| gains[row][column]);
        let rows = best_run((0..gains.len()).map(gain));
        let (mut pairs, mut squares) = (Vec::new(), Vec::new());
        for row in rows.clone() {
            let column = self.column(&line, row)?;
            // Damaged frames are passed, and not held against the stretch.
            if let Some((a, b)) = self.rows[row].zip(self.columns[column])
                && self.squares[row][column] < worst
            {
                pairs.push([a, b]);
                squares.push(self.squares[row][column]);
            }
        }
        let median = median(&mut squares)?;
        Some((rows, Stretch::new(pairs, self.traces, self.background, self.step_s), median))
    }

    /// `None` where the line is outside the table.
    fn column(&self, line: &Line, row: usize) -> Option<usize> {
        let column = (line.at(row) * COLUMNS_PER_SAMPLE as f32).round();
        (0.0..self.columns.len() as f32).contains(&column).then_some(column as usize)
    }
}
