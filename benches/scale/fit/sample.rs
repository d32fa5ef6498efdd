//! Measured values, for their quantiles.

/// In rising order.
pub struct Sample(Vec<f64>);

impl Sample {
    pub fn new(values: impl IntoIterator<Item = f64>) -> Sample {
        let mut values = Vec::from_iter(values);
        values.sort_unstable_by(f64::total_cmp);
        Sample(values)
    }

    /// NaN if there are no values.
    pub fn quantile(&self, share: f64) -> f64 {
        let place = (share * self.0.len().saturating_sub(1) as f64).round() as usize;
        self.0.get(place).copied().unwrap_or(f64::NAN)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn share_below(&self, limit: f64) -> f64 {
        self.0.partition_point(|&value| value < limit) as f64 / self.0.len() as f64
    }
}

/// The share of the variance along each principal axis, widest first.
pub fn spectrum(points: &[&[f32]]) -> Vec<f64> {
    let variances = simdb::internals::principal_axes(points).into_iter().map(|(variance, _)| variance);
    let variances = Vec::from_iter(variances);
    let total: f64 = variances.iter().sum();
    variances.into_iter().map(|variance| variance / total).collect()
}
