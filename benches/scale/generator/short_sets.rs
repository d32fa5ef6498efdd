//! Short curves in classes, fitted to the UEA archive's JapaneseVowels: each lies near a plane, and the sets' means
//! vary mostly along a few axes.

use std::array::from_fn;
use std::f32::consts::PI;
use std::sync::LazyLock;

use simdb::{Content, PointSet, Space};

use super::film::sine;
use super::{Items, Random, Role, lineage};

const DIMENSION: usize = 16;
const POINT_COUNTS: (usize, usize) = (12, 28);

/// The early ones are the common ones.
const CLASSES: usize = 1000;

/// Each axis has this share of the variance of the one before.
const AXIS_DECAY: f32 = 0.68;

/// The share of the variance in a set's mean, and in each harmonic of its curve.
const TERM_VARIANCES: [f32; 4] = [0.67, 0.24, 0.055, 0.022];

/// The share of each term's variance that is a set's own, and not its class's.
const OWN_SHARE: f32 = 0.32;

/// Deviations of the noise in a point, and of the change to each term of a near-copy. All points together have 1.
const NOISE: f32 = 0.1;
const COPY_CHANGE: f32 = 0.03;

type Point = [f32; DIMENSION];

/// Scaled cosines, so that no column is an axis.
static AXES: LazyLock<[Point; DIMENSION]> = LazyLock::new(|| {
    from_fn(|axis| {
        let scale = ((1.0 - AXIS_DECAY) * AXIS_DECAY.powi(axis as i32) * 2.0 / DIMENSION as f32).sqrt();
        from_fn(|column| scale * (PI * (axis as f32 + 0.5) * (column as f32 + 0.5) / DIMENSION as f32).cos())
    })
});

/// Sets of 12 to 28 points of 16 numbers, of which 30% are near-copies.
#[derive(Clone, Copy)]
pub struct ShortSets {
    seed: u64,
    item_count: usize,
}

impl ShortSets {
    pub fn new(seed: u64, item_count: usize) -> ShortSets {
        ShortSets { seed, item_count }
    }

    /// The number of the set that this one is a near-copy of, or its own.
    pub fn group(&self, item: usize) -> usize {
        lineage::group(self.seed, item)
    }

    pub fn class(&self, item: usize) -> usize {
        Random::new("class", &[self.seed, self.group(item) as u64]).early(CLASSES)
    }

    pub fn set(&self, item: usize) -> PointSet {
        let is_original = lineage::role(self.seed, item) == Role::Original;
        self.curve(item, (!is_original).then(|| Random::new("edit", &[self.seed, item as u64])))
    }

    /// A new near-copy of the item's original. Each `salt` gives another.
    pub fn copy_of(&self, item: usize, salt: u64) -> PointSet {
        self.curve(item, Some(Random::new("new copy", &[self.seed, item as u64, salt])))
    }

    fn curve(&self, item: usize, mut edit: Option<Random>) -> PointSet {
        let mut class = Random::new("class curve", &[self.seed, self.class(item) as u64]);
        let mut own = Random::new("curve", &[self.seed, self.group(item) as u64]);
        let count = POINT_COUNTS.0 + own.below(POINT_COUNTS.1 - POINT_COUNTS.0 + 1);
        let terms = TERM_VARIANCES.map(|variance| {
            along_axes(|| {
                let change = edit.as_mut().map_or(0.0, |edit| COPY_CHANGE * edit.normal());
                let usual = (1.0 - OWN_SHARE).sqrt() * class.normal() + OWN_SHARE.sqrt() * own.normal();
                variance.sqrt() * usual + change
            })
        });
        let mut numbers = Vec::with_capacity(count * DIMENSION);
        for row in 0..count {
            let turns = (row as f32 + 0.5) / count as f32 / 2.0;
            let mut point = terms[0].map(|mean| mean + NOISE / (DIMENSION as f32).sqrt() * own.normal());
            for (harmonic, term) in terms.iter().enumerate().skip(1) {
                add(&mut point, 2f32.sqrt() * sine(0.25 + harmonic as f32 * turns), term);
            }
            numbers.extend(point);
        }
        PointSet::from_flat(numbers, DIMENSION).expect("the numbers are finite")
    }
}

fn along_axes(mut coordinate: impl FnMut() -> f32) -> Point {
    let mut point = [0.0; DIMENSION];
    AXES.iter().for_each(|axis| add(&mut point, coordinate(), axis));
    point
}

fn add(point: &mut Point, weight: f32, other: &Point) {
    point.iter_mut().zip(other).for_each(|(sum, number)| *sum += weight * number);
}

impl Items for ShortSets {
    fn label(&self) -> String {
        format!("sets-{}", self.seed)
    }

    fn space(&self) -> Space {
        Space::euclidean(DIMENSION)
    }

    fn item_count(&self) -> usize {
        self.item_count
    }

    fn content(&self, item: usize) -> Content {
        self.set(item).into()
    }
}
