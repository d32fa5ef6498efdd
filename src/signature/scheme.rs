//! All that is learned for signatures, and what can be done with it.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::calibration::Calibration;
use super::districts::Districts;
use super::seeds::{Seeds, sample};
use super::{Gaps, Key, Keys};
use crate::points::{Metric, Random, Row, Rows};

/// More keys for each district hardly move the centres.
const SAMPLE_PER_DISTRICT: usize = 32;

/// The items that are held back for calibration. That takes their square in time, and so many vouch for a recall
/// of 0.996.
const MAX_HELD_ITEMS: usize = 1024;

/// Seeds, keys, districts and thresholds. Signatures can be compared only if one scheme made both.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Scheme<K> {
    pub(crate) seeds: Seeds,
    keys: K,
    districts: Districts,
    /// By rising reach.
    calibrations: Vec<Calibration>,
}

/// One of a query's points, and where and how widely to look for those that are near it.
pub(crate) struct Probe<K: Keys> {
    pub(crate) key: Key<K>,
    /// Runs of their numbers.
    pub(crate) districts: Vec<Range<usize>>,
    pub(crate) gaps: Gaps,
}

impl<K: Keys> Scheme<K> {
    /// Learns from some sets of a store of `total_points`, for searches up to each of the rising `reaches`.
    /// Two points within `radius` show the same thing. `None` if all are blank.
    pub(crate) fn learn(
        metric: Metric,
        radius: f32,
        reaches: &[f32],
        sets: &[Rows<'_>],
        total_points: u64,
    ) -> Option<Scheme<K>> {
        let (seeds, points) = Seeds::learn(metric, radius, sets)?;
        let (keys, mut random) = (K::learn(&seeds, &points)?, Random::new(1));
        let sets = random.sample(sets.iter().copied(), sets.len());
        let (held, taught) = sets.split_at(MAX_HELD_ITEMS.min(sets.len() / 2));

        let mean_points = sets.iter().map(|set| set.len()).sum::<usize>().div_ceil(sets.len());
        let count = Districts::count_for(total_points / mean_points as u64);
        let taught = sample(metric, taught, count * SAMPLE_PER_DISTRICT, &mut random);
        let shorts: Vec<_> = taught.into_iter().map(|point| keys.key(&seeds, point).0).collect();
        let districts = Districts::learn::<K>(&shorts, count);

        // One point of each, because those of one item are no independent evidence.
        let held: Vec<_> = held.iter().flat_map(|&set| sample(metric, &[set], 1, &mut random)).collect();
        let calibrations = Calibration::measure(metric, &held, reaches, |query, stored| {
            let (query, (short, long)) = (keys.key(&seeds, query), keys.key(&seeds, stored));
            let visits = districts.visits::<K>(&query.0, &short);
            [visits, K::short_gap(&query.0, &short), K::long_gap(&query, &short, &long)]
        });
        Some(Scheme { seeds, keys, districts, calibrations })
    }

    pub(crate) fn district_count(&self) -> usize {
        self.districts.count::<K>()
    }

    pub(crate) fn key(&self, point: Row<'_>) -> Key<K> {
        self.keys.key(&self.seeds, point)
    }

    /// Where a stored point is filed.
    pub(crate) fn district(&self, key: &K::Short) -> usize {
        self.districts.home::<K>(key)
    }

    /// Finds the share `recall` of the points within `reach`. Where that was not
    /// measured, it goes by true bounds alone and finds all.
    pub(crate) fn probe(&self, point: Row<'_>, reach: f32, recall: f32) -> Probe<K> {
        let calibration = self.calibrations.iter().find(|calibration| calibration.reach >= reach);
        let [visits, short, long] = calibration.map_or([u32::MAX; 3], |it| it.limits(recall));
        let key = self.key(point);
        let bounds = K::bounds(&key, reach);
        let gaps = Gaps { short: short.min(bounds.short), long: long.min(bounds.long) };
        Probe { districts: self.districts.nearest::<K>(&key.0, visits), key, gaps }
    }
}
