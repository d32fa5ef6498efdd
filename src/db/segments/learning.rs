//! Learning the model that suits a store.

use rayon::prelude::*;

use super::IndexState;
use crate::db::content::ContentId;
use crate::db::profile::Profile;
use crate::db::{Result, Snapshot};
use crate::index::{Model, Reach};

/// With fewer, a search for a stretch scans every point in a few milliseconds.
const MIN_LISTED_POINTS: u64 = 30_000;

impl Snapshot {
    /// From the closed blocks. `None` if they are all blank. `check` is asked often, and its error stops the work.
    pub(super) fn learn(
        &self,
        state: &IndexState,
        check: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<Option<Model>> {
        let (metric, total_points) = (self.space().metric, state.points);
        let numbers = |has_cells| Model::sample(state.block_start, total_points, has_cells);
        let read = |numbers: &[u32]| -> Result<Vec<_>> {
            numbers.par_iter().map(|&number| check().and_then(|()| self.points_of(number))).collect()
        };
        let sample = |has_cells| read(&numbers(has_cells));
        Ok(match &self.shared.profile {
            _ if self.holds_video() => Model::learn(&sample(true)?, total_points),
            profile @ Profile { radii: Some(radii), .. } if profile.is_by_signatures() => {
                Model::learn_signatures(&[radii.of_match, radii.of_edge], &sample(false)?, total_points)
            }
            _ => {
                let sampled = numbers(false);
                let mut model = Model::learn_sets(metric, &read(&sampled)?, total_points);
                if let Some(model) = &mut model
                    && total_points >= MIN_LISTED_POINTS
                    && self.are_mostly_timed(&sampled)?
                {
                    model.reach = Reach::learn_coded(metric, &sample(true)?, total_points);
                }
                model
            }
        })
    }

    fn are_mostly_timed(&self, numbers: &[u32]) -> Result<bool> {
        let timed =
            numbers.iter().map(|&number| Ok(usize::from(self.record(ContentId(number))?.times_at.is_some())));
        Ok(2 * timed.sum::<Result<usize>>()? > numbers.len())
    }
}
