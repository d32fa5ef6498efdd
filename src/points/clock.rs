//! Times that may have been read off a clock.

use super::{PointSet, PointsError};

/// From here on (11 days) times are read off a clock, and `f32` could not tell neighbours apart.
const CLOCK_S: f64 = 1e6;

/// Clocks count from 1970 in seconds, or in thousandths of the unit before. In seconds this is the year 5138.
const MAX_CLOCK_S: f64 = 1e11;

impl PointSet {
    /// Like [`PointSet::with_times`], but times from a million on are taken for a clock's, in seconds, milliseconds,
    /// microseconds or nanoseconds since 1970. They become seconds from the earliest.
    pub fn with_clock_times(self, times: &[f64]) -> Result<PointSet, PointsError> {
        let first = times.iter().copied().reduce(f64::min).unwrap_or_default();
        if first < CLOCK_S {
            return self.with_times(Vec::from_iter(times.iter().map(|&time_s| time_s as f32)));
        }
        let per_second = [1.0, 1e3, 1e6].into_iter().find(|unit| first / unit < MAX_CLOCK_S).unwrap_or(1e9);
        // As `f64`, a clock's reading is good to a microsecond.
        let relative = |time: &f64| (((time - first) / per_second * 1e6).round() / 1e6) as f32;
        self.with_times(Vec::from_iter(times.iter().map(relative)))
    }
}
