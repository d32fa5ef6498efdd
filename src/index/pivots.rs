//! The stored pivots of a store of plain point sets.

use serde::{Deserialize, Serialize};

use super::frame::{CANDIDATES, Frame, Place, Probe};
use crate::measure::{Sketch, Sliced};
use crate::points::{Metric, Random, Rows};

/// Places sets by their sliced distances to a few of the store's own.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Pivots {
    sliced: Sliced,
    sketches: Vec<Sketch>,
    frame: Frame,
}

impl Pivots {
    /// `None` without any sets.
    pub(super) fn learn(metric: Metric, sample: &[Rows<'_>]) -> Option<Pivots> {
        let sliced = Sliced::new(metric, sample.first()?.dimension());
        let candidates = Random::new(0).sample(sample, CANDIDATES);
        let sketches: Vec<_> = candidates.into_iter().map(|&set| sliced.sketch(set.into())).collect();
        let (chosen, frame) = Frame::choose(sketches.len(), true, |a, b| sketches[a].distance(&sketches[b]));
        Some(Pivots {
            sliced,
            sketches: chosen.iter().map(|&pivot| sketches[pivot].clone()).collect(),
            frame,
        })
    }

    pub(super) fn place(&self, set: Rows<'_>) -> Place {
        self.frame.place(&self.distances(&self.sliced.sketch(set.into())))
    }

    pub(crate) fn probe(&self, query: &Sketch) -> Probe {
        self.frame.probe(&self.distances(query))
    }

    fn distances(&self, sketch: &Sketch) -> Vec<f64> {
        self.sketches.iter().map(|pivot| sketch.distance(pivot)).collect()
    }
}
