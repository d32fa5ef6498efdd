//! A run of one video's samples on the grid, and how well two such runs agree at each pair of moments.

use std::array::from_fn;
use std::ops::Range;

use crate::align::COLUMNS_PER_SAMPLE;
use crate::picture::{Lens, Plane, SIDE, Scale, sum_of};
use crate::points::evenly_spaced;

/// Pictures that agree less than this count against a line.
const NEUTRAL_AGREEMENT: f32 = 0.3;

/// Agreeing change gains more than an agreeing picture: in a fixed view it is all that tells the
/// moments apart.
const PICTURE_WEIGHT: f32 = 0.3;
const CHANGE_WEIGHT: f32 = 0.5;

/// Keeps the change of still pictures, which is nothing but noise, from counting.
const CHANGE_FLOOR: f32 = 5e-4;

/// Detail at half the width and height, which is enough to find the line at a quarter of the cost.
/// Scaled so that a sum of products is their mean.
type Sketch = [f32; SKETCH_LEN];
const SKETCH_LEN: usize = SIDE * SIDE / 4;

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

    /// About the squared change of the band around one sample, on the calmer side of `time`.
    pub(super) fn unrest(&self, time: f32) -> Plane {
        let change =
            |[near, far]: [f32; 2]| self.band(near).zip(&self.band(far), |a, b| 2.0 * (a - b) * (a - b));
        self.beside(time).map(change).min_by(|a, b| a.mean().total_cmp(&b.mean())).unwrap_or(Plane::ZERO)
    }

    /// How well one sample agrees with the next, on the calmer side of `time`.
    pub(super) fn steadiness(&self, time: f32) -> f32 {
        let agreement = |[near, far]: [f32; 2]| self.detail(near).correlation(&self.detail(far));
        self.beside(time).map(agreement).reduce(f32::max).unwrap_or(1.0)
    }

    /// The two times on each side, as far as the reel has them. They leave out `time` itself, so the
    /// blend of two still pictures at a cut does not pass for motion.
    fn beside(&self, time: f32) -> impl Iterator<Item = [f32; 2]> {
        let held = self.samples.start as f32..=(self.samples.end - 1) as f32;
        [-1.0, 1.0]
            .into_iter()
            .map(move |side| [time + side, time + 2.0 * side])
            .filter(move |[_, far]| held.contains(far))
    }

    fn between(&self, planes: &[Plane], time: f32) -> Plane {
        let last = planes.len() - 1;
        let time = (time - self.samples.start as f32).clamp(0.0, last as f32);
        planes[time as usize].towards(&planes[(time as usize + 1).min(last)], time.fract())
    }

    /// A row for each of this reel's samples, with a column for each half sample of the other's.
    pub(super) fn gains(&self, other: &Reel) -> Vec<Vec<f32>> {
        let (first, second) = (self.sketches(), other.sketches());
        let columns = in_halves(&second, |a, b| from_fn(|at| (a[at] + b[at]) / 2.0));
        let dots_of = |row: &Sketch| in_halves(&dots(row, &second), |a, b| (a + b) / 2.0);
        let dots: Vec<Vec<f32>> = first.iter().map(dots_of).collect();
        let (rows, columns) = (Moment::all(&first, 1), Moment::all(&columns, COLUMNS_PER_SAMPLE));
        let gains_of = |(row, own): (&Moment, &Vec<f32>)| {
            let (after, before) = (&dots[row.after], &dots[row.before]);
            let gain = |(column, dot): (&Moment, &f32)| {
                let picture = dot * row.scale * column.scale - NEUTRAL_AGREEMENT;
                let change =
                    after[column.after] - after[column.before] - before[column.after] + before[column.before];
                picture.min(picture * PICTURE_WEIGHT)
                    + CHANGE_WEIGHT * change * row.change_scale * column.change_scale
            };
            columns.iter().zip(own).map(gain).collect()
        };
        rows.iter().zip(&dots).map(gains_of).collect()
    }

    fn sketches(&self) -> Vec<Sketch> {
        let sketch = |Plane(rows): &Plane| {
            let mut sketch = [0.0; SKETCH_LEN];
            for (out, [upper, lower]) in
                sketch.as_chunks_mut::<{ SIDE / 2 }>().0.iter_mut().zip(rows.as_chunks().0)
            {
                *out =
                    from_fn(|x| (upper[2 * x] + lower[2 * x] + upper[2 * x + 1] + lower[2 * x + 1]) / 64.0);
            }
            sketch
        };
        self.details.iter().map(sketch).collect()
    }
}

/// At most `count` of the rows, evenly spaced and away from the ends.
pub(super) fn evenly<T: Copy>(rows: &[T], count: usize) -> impl ExactSizeIterator<Item = T> {
    evenly_spaced(rows.len(), count).map(|at| rows[at])
}

/// The values with what lies half way between each two.
fn in_halves<T: Copy>(values: &[T], half_way: impl Fn(&T, &T) -> T) -> Vec<T> {
    let pairs = values
        .windows(2)
        .flat_map(|pair| -> [T; COLUMNS_PER_SAMPLE] { [pair[0], half_way(&pair[0], &pair[1])] });
    pairs.chain(values.last().copied()).collect()
}

fn dots(sketch: &Sketch, others: &[Sketch]) -> Vec<f32> {
    others.iter().map(|other| sum_of::<SKETCH_LEN>(|at| sketch[at] * other[at])).collect()
}

/// What turns a picture's products, and those of the change around it, into correlations.
struct Moment {
    before: usize,
    after: usize,
    scale: f32,
    change_scale: f32,
}

impl Moment {
    fn all(sketches: &[Sketch], reach: usize) -> Vec<Moment> {
        let scale = |square: f32| (square + CHANGE_FLOOR).sqrt().recip();
        let moment = |(at, sketch): (usize, &Sketch)| {
            let (before, after) = (at.saturating_sub(reach), (at + reach).min(sketches.len() - 1));
            let (earlier, later) = (&sketches[before], &sketches[after]);
            let square = sum_of::<SKETCH_LEN>(|at| sketch[at] * sketch[at]);
            let change = sum_of::<SKETCH_LEN>(|at| (later[at] - earlier[at]).powi(2));
            Moment { before, after, scale: scale(square), change_scale: scale(change) }
        };
        sketches.iter().enumerate().map(moment).collect()
    }
}
