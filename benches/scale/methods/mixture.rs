//! A set as a mixture of Gaussians on the collection's principal axes, which the talk leaves as an open comparison.

/// Each has a mean and a variance for each axis, so three hold as many vectors as a ranked signature compares.
const COMPONENTS: usize = 3;
const ROUNDS: usize = 15;

pub struct Mixture(Vec<Gaussian>);

struct Gaussian {
    weight: f32,
    means: Vec<f32>,
    variances: Vec<f32>,
}

impl Mixture {
    /// Expectation and maximisation, starting from equal stretches of time. `floor` is added to each variance,
    /// since a still shot has none.
    pub fn fit(points: &[Vec<f32>], floor: f32) -> Mixture {
        let count = COMPONENTS.min(points.len());
        let stretch =
            |row: usize| Vec::from_iter((0..count).map(|at| f32::from(row * count / points.len() == at)));
        let mut shares = Vec::from_iter((0..points.len()).map(stretch));
        let maximise = |shares: &[Vec<f32>]| {
            let gaussian =
                |at: usize| Gaussian::fit(points, &Vec::from_iter(shares.iter().map(|it| it[at])), floor);
            Mixture((0..count).map(gaussian).collect())
        };
        for _ in 0..ROUNDS {
            let mixture = maximise(&shares);
            shares = points.iter().map(|point| mixture.shares_of(point)).collect();
        }
        maximise(&shares)
    }

    fn shares_of(&self, point: &[f32]) -> Vec<f32> {
        let logs =
            Vec::from_iter(self.0.iter().map(|gaussian| gaussian.weight.ln() + gaussian.log_density(point)));
        let most = logs.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        let total: f32 = logs.iter().map(|log| (log - most).exp()).sum();
        logs.iter().map(|log| (log - most).exp() / total).collect()
    }

    /// Each component's symmetric Kullback-Leibler divergence from the nearest of the other side, by its weight.
    pub fn distance(&self, other: &Mixture) -> f32 {
        let one_way = |from: &Mixture, to: &Mixture| {
            let nearest = |a: &Gaussian| to.0.iter().map(|b| a.divergence(b)).fold(f32::INFINITY, f32::min);
            from.0.iter().map(|gaussian| gaussian.weight * nearest(gaussian)).sum::<f32>()
        };
        one_way(self, other) + one_way(other, self)
    }
}

impl Gaussian {
    fn fit(points: &[Vec<f32>], shares: &[f32], floor: f32) -> Gaussian {
        let total = shares.iter().sum::<f32>().max(f32::MIN_POSITIVE);
        let mean = |of: &dyn Fn(&[f32]) -> f32| {
            points.iter().zip(shares).map(|(it, share)| share * of(it)).sum::<f32>() / total
        };
        let means = Vec::from_iter((0..points[0].len()).map(|axis| mean(&|point| point[axis])));
        let variances =
            (0..means.len()).map(|axis| floor + mean(&|point| (point[axis] - means[axis]).powi(2)));
        Gaussian { weight: total / points.len() as f32, variances: variances.collect(), means }
    }

    /// Up to a constant.
    fn log_density(&self, point: &[f32]) -> f32 {
        let axes = point.iter().zip(&self.means).zip(&self.variances);
        -0.5 * axes.map(|((at, mean), variance)| (at - mean).powi(2) / variance + variance.ln()).sum::<f32>()
    }

    fn divergence(&self, other: &Gaussian) -> f32 {
        let on_axis = |axis: usize| {
            let (a, b) = (self.variances[axis], other.variances[axis]);
            ((a - b).powi(2) + (a + b) * (self.means[axis] - other.means[axis]).powi(2)) / (a * b)
        };
        0.5 * (0..self.means.len()).map(on_axis).sum::<f32>()
    }
}
