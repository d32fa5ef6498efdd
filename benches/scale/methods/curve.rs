//! What a threshold on a score keeps, as the threshold rises.

/// Enough for a smooth line.
const PLOTTED_POINTS: f64 = 50.0;

/// The counts of wanted and of unwanted pairs that are kept.
#[derive(Clone, Copy, Default)]
pub struct Kept {
    pub wanted: usize,
    pub unwanted: usize,
}

pub struct Curve {
    /// At rising thresholds.
    pub steps: Vec<Kept>,
    pub all: Kept,
}

impl Kept {
    pub fn count(are_wanted: impl IntoIterator<Item = bool>) -> Kept {
        are_wanted.into_iter().fold(Kept::default(), Kept::with)
    }

    fn with(self, is_wanted: bool) -> Kept {
        Kept {
            wanted: self.wanted + usize::from(is_wanted),
            unwanted: self.unwanted + usize::from(!is_wanted),
        }
    }

    pub fn precision(self) -> f64 {
        if self.unwanted == 0 { 1.0 } else { self.wanted as f64 / (self.wanted + self.unwanted) as f64 }
    }
}

impl Curve {
    /// Lower scores are kept first, and equal ones together.
    pub fn new(scored: impl IntoIterator<Item = (f32, bool)>) -> Curve {
        let mut scored = Vec::from_iter(scored);
        scored.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let (mut steps, mut all) = (Vec::new(), Kept::default());
        for tied in scored.chunk_by(|a, b| a.0 == b.0) {
            all = tied.iter().fold(all, |kept, pair| kept.with(pair.1));
            steps.push(all);
        }
        Curve { steps, all }
    }

    pub fn recall(&self, kept: Kept) -> f64 {
        kept.wanted as f64 / self.all.wanted as f64
    }

    /// The share of the unwanted pairs that are not pruned.
    pub fn leak(&self, kept: Kept) -> f64 {
        kept.unwanted as f64 / self.all.unwanted as f64
    }

    /// The first step that has this recall.
    pub fn at_recall(&self, recall: f64) -> Kept {
        self.steps
            .get(self.steps.partition_point(|&kept| self.recall(kept) < recall))
            .copied()
            .unwrap_or(self.all)
    }

    /// Steps at even intervals of recall, from `least` up to nearly all.
    pub fn plotted(&self, least: f64) -> impl Iterator<Item = Kept> {
        let recall = move |at| least + (0.995 - least) * f64::from(at) / PLOTTED_POINTS;
        (0..=PLOTTED_POINTS as u32).map(move |at| self.at_recall(recall(at)))
    }

    pub fn average_precision(&self) -> f64 {
        let before = [Kept::default()].into_iter().chain(self.steps.iter().copied());
        let gain =
            |(before, &kept): (Kept, &Kept)| (self.recall(kept) - self.recall(before)) * kept.precision();
        before.zip(&self.steps).map(gain).sum()
    }

    /// The most recall at this precision or more.
    pub fn recall_at(&self, precision: f64) -> f64 {
        let precise = self.steps.iter().filter(|kept| kept.precision() >= precision);
        precise.map(|&kept| self.recall(kept)).fold(0.0, f64::max)
    }

    /// The harmonic mean of precision and recall.
    pub fn f1(&self, kept: Kept) -> f64 {
        2.0 * kept.wanted as f64 / (kept.wanted + kept.unwanted + self.all.wanted) as f64
    }
}
