//! A run of one video's samples on the grid, and how well two such runs agree at each pair of moments.

use std::ops::Range;

use crate::align::COLUMNS_PER_SAMPLE;
use crate::picture::{Lens, Plane, Scale};

/// Pictures that agree less than this count against a line.
const NEUTRAL_AGREEMENT: f32 = 0.3;

/// Agreeing change gains more than an agreeing picture: in a fixed view it is all that tells the
/// moments apart.
const PICTURE_WEIGHT: f32 = 0.3;
const CHANGE_WEIGHT: f32 = 0.5;

/// Keeps the change of still pictures, which is nothing but noise, from counting.
const CHANGE_FLOOR: f32 = 1e-3;

pub(super) struct Reel {
    pub(super) samples: Range<usize>,
    bands: Vec<Plane>,
    details: Vec<Plane>,
}

impl Reel {
    pub(super) fn new(mut lens: Lens, samples: Range<usize>) -> Reel {
        let bands: Vec<Plane> =
            samples.clone().map(|sample| Scale::Fine.band(&lens.picture(sample))).collect();
        Reel { samples, details: bands.iter().map(|band| Scale::Fine.detail(band)).collect(), bands }
    }

    /// The band at a time in samples.
    pub(super) fn band(&self, time: f32) -> Plane {
        self.between(&self.bands, time)
    }

    /// The detail at a time in samples.
    pub(super) fn detail(&self, time: f32) -> Plane {
        self.between(&self.details, time)
    }

    fn between(&self, planes: &[Plane], time: f32) -> Plane {
        let last = planes.len() - 1;
        let time = (time - self.samples.start as f32).clamp(0.0, last as f32);
        planes[time as usize].towards(&planes[(time as usize + 1).min(last)], time.fract())
    }

    /// A row for each of this reel's samples, with a column for each half sample of the other's.
    pub(super) fn gains(&self, other: &Reel) -> Vec<Vec<f32>> {
        const STEP: usize = COLUMNS_PER_SAMPLE;
        let times = (0..(other.details.len() - 1) * STEP + 1).map(|column| column as f32 / STEP as f32);
        let columns: Vec<Plane> =
            times.map(|time| other.between(&other.details, time + other.samples.start as f32)).collect();
        let dots_of = |row: &Plane| -> Vec<f32> {
            let whole: Vec<f32> = other.details.iter().map(|detail| row.dot(detail)).collect();
            (0..columns.len())
                .map(|column| (whole[column / STEP] + whole[column.div_ceil(STEP)]) / 2.0)
                .collect()
        };
        let dots: Vec<Vec<f32>> = self.details.iter().map(dots_of).collect();
        let (rows, columns) = (Moment::all(&self.details, 1), Moment::all(&columns, STEP));
        let gain = |i: usize, row: &Moment, j: usize, column: &Moment| {
            let (after, before) = (&dots[row.after], &dots[row.before]);
            let change =
                after[column.after] - after[column.before] - before[column.after] + before[column.before];
            let picture = dots[i][j] * row.scale * column.scale - NEUTRAL_AGREEMENT;
            picture.min(picture * PICTURE_WEIGHT)
                + CHANGE_WEIGHT * change * row.change_scale * column.change_scale
        };
        let gains_of =
            |(i, row)| columns.iter().enumerate().map(|(j, column)| gain(i, row, j, column)).collect();
        rows.iter().enumerate().map(gains_of).collect()
    }
}

/// What turns a picture's products, and those of the change around it, into correlations.
struct Moment {
    before: usize,
    after: usize,
    scale: f32,
    change_scale: f32,
}

impl Moment {
    fn all(details: &[Plane], reach: usize) -> Vec<Moment> {
        let moment = |(at, detail): (usize, &Plane)| {
            let (before, after) = (at.saturating_sub(reach), (at + reach).min(details.len() - 1));
            let change = details[after].zip(&details[before], |a, b| a - b);
            let scale = |plane: &Plane| (plane.dot(plane) + CHANGE_FLOOR).sqrt().recip();
            Moment { before, after, scale: scale(detail), change_scale: scale(&change) }
        };
        details.iter().enumerate().map(moment).collect()
    }
}
