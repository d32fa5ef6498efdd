//! What the index learns from a store's own points.

use serde::{Deserialize, Serialize};

use super::{Column, Reach, basis::Basis};
use crate::{
    points::{Cells, Metric, Random, Rows, evenly_spaced},
    signature::{HSV_RADIUS, Palette, Projection, Scheme, Seeds},
};

/// Below this, scanning every point takes a short query about a millisecond, and cells would save little.
const FIRST_LEARNING_POINTS: u64 = 8192;

/// Learning again rebuilds every segment. At each fourfold growth, that adds up to a third more than one
/// build of the whole store.
const RELEARNING_GROWTH: u64 = 4;

/// The chord of a cosine of 0.9. The points of a plain copy stay within it; edits are left to the lists.
const WHOLE_RADIUS: f32 = 0.447;

/// A sample drawn from fewer items would reflect those items, however long they are, and not the store.
const MIN_SAMPLE_ITEMS: u64 = 1024;

/// What each of a store's indexes is built with. The same sample gives the same model anywhere.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Model {
    /// The points that the store had at the time.
    total_points: u64,
    /// Seeds and T**, for videos.
    pub(crate) scheme: Option<Scheme<Projection>>,
    /// Seeds and merged colours, for histograms.
    pub(crate) colours: Option<Scheme<Palette>>,
    pub(crate) reach: Option<Reach>,
    pub(crate) basis: Option<Basis>,
}

impl Model {
    /// Whether a store that now has `total_points` should learn a new model.
    pub(crate) fn is_due(current: Option<&Model>, total_points: u64) -> bool {
        let outgrown = current.map_or(0, |model| model.total_points.saturating_mul(RELEARNING_GROWTH));
        total_points >= outgrown.max(FIRST_LEARNING_POINTS)
    }

    /// The items to learn from, in order, out of `0..item_count`. Cells take many more than anything else.
    pub(crate) fn sample(item_count: u32, total_points: u64, has_cells: bool) -> Vec<u32> {
        let mean_points = (total_points / u64::from(item_count.max(1))).max(1);
        let points = match has_cells {
            true => Reach::sample_size(total_points),
            false => Cells::sample_size(total_points),
        };
        let wanted = (points as u64).div_ceil(mean_points).max(MIN_SAMPLE_ITEMS);
        let mut items = Random::new(total_points).sample(0..item_count, wanted as usize);
        items.sort_unstable();
        items
    }

    /// Learns from some videos of a store of `total_points`. `None` if they are blank, or are not codes.
    pub(crate) fn learn(sample: &[Rows<'_>], total_points: u64) -> Option<Model> {
        let reach = Reach::learn(sample, total_points)?;
        let few = Vec::from_iter(evenly_spaced(sample.len(), MIN_SAMPLE_ITEMS as usize).map(|at| sample[at]));
        let scheme = Scheme::learn(Metric::Cosine, WHOLE_RADIUS, &[WHOLE_RADIUS], &few, total_points)?;
        Some(Model { total_points, scheme: Some(scheme), colours: None, reach: Some(reach), basis: None })
    }

    /// Learns from some plain point sets of a store of `total_points`. `None` if there are none.
    pub(crate) fn learn_sets(metric: Metric, sample: &[Rows<'_>], total_points: u64) -> Option<Model> {
        let basis = Some(Basis::learn(metric, sample)?);
        Some(Model { total_points, scheme: None, colours: None, reach: None, basis })
    }

    /// Learns from quadrant histograms, for searches up to these rising distances. `None` if they are blank.
    pub(crate) fn learn_signatures(reaches: &[f32], sample: &[Rows<'_>], total_points: u64) -> Option<Model> {
        let colours = Some(Scheme::learn(Metric::L1NoDominant, HSV_RADIUS, reaches, sample, total_points)?);
        Some(Model { total_points, scheme: None, colours, reach: None, basis: None })
    }

    pub(crate) fn seeds(&self) -> Option<&Seeds> {
        self.scheme.as_ref().map(|it| &it.seeds).or(self.colours.as_ref().map(|it| &it.seeds))
    }

    /// The columns that its segments have.
    pub(crate) fn columns(&self) -> Vec<Column> {
        let columns = [
            (Column::Signatures, self.colours.is_some()),
            (Column::Keys, self.seeds().is_some()),
            (Column::Lists, self.reach.is_some()),
            (Column::Places, self.basis.is_some()),
        ];
        columns.into_iter().filter_map(|(column, is_built)| is_built.then_some(column)).collect()
    }
}
