//! What the numbers of a point are called, so that files which list them in other orders agree.

use std::collections::HashMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::{Numbers, PointSet, PointsError, RowBuf};

/// A collection has a few ways to name its coordinates. More are titles that passed for names.
const MAX_NAMINGS: usize = 8;

/// Messages list this many names.
const LISTED_NAMES: usize = 6;

/// The names of the coordinates in the files seen so far, in the order that their points have.
///
/// ```
/// use simdb::{Coordinates, PointSet};
///
/// let (mut known, mut set) = (Coordinates::default(), PointSet::from_rows(&[[1.0, 2.0]])?);
/// known.arrange(&["x".into(), "y".into()], [])?;
/// known.arrange(&["y".into(), "x".into()], [&mut set])?;
/// assert_eq!(set.floats().numbers(), [2.0, 1.0]);
/// # Ok::<(), simdb::PointsError>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coordinates {
    /// In lower case. A name has the same place in all that have it.
    namings: Vec<Vec<String>>,
}

impl Coordinates {
    /// The names that were seen first, if any.
    pub fn names(&self) -> &[String] {
        self.namings.first().map_or(&[], Vec::as_slice)
    }

    /// Puts the numbers of sets whose coordinates have these names into the known order, ignoring case.
    ///
    /// New names are remembered, and taken in their own order. It is an error if only some are known, and those
    /// in other places. Names that repeat, or are not one for each number, change nothing.
    pub fn arrange<'a>(
        &mut self,
        names: &[String],
        sets: impl IntoIterator<Item = &'a mut PointSet>,
    ) -> Result<(), PointsError> {
        if let Some(order) = self.learn(names)? {
            sets.into_iter().filter(|set| set.dimension() == order.len()).for_each(|set| set.reorder(&order));
        }
        Ok(())
    }

    /// Adds the names of other points, which must be in the same order already.
    pub fn join(&mut self, other: &Coordinates) -> Result<(), PointsError> {
        for names in &other.namings {
            if self.learn(names)?.is_some() {
                return Err(PointsError::Order { known: listed(self.names()), given: listed(names) });
            }
        }
        Ok(())
    }

    /// For each known coordinate its place among `names`, unless all are where they belong.
    fn learn(&mut self, names: &[String]) -> Result<Option<Vec<usize>>, PointsError> {
        let lower: Vec<String> = names.iter().map(|name| name.to_lowercase()).collect();
        let places: HashMap<&String, usize> = lower.iter().zip(0..).collect();
        if names.len() < 2 || places.len() < names.len() || self.namings.contains(&lower) {
            return Ok(None);
        }
        let mut namings = self.namings.iter().filter(|known| known.len() == names.len());
        let order_of = |known: &Vec<String>| known.iter().map(|name| places.get(name).copied()).collect();
        if let Some(order) = namings.clone().find_map(order_of) {
            return Ok(Some(order));
        }
        let is_moved = |(place, name)| places.get(name).is_some_and(|&found| found != place);
        if let Some(known) = namings.find(|known| known.iter().enumerate().any(is_moved)) {
            return Err(PointsError::Names { known: listed(known), given: listed(names) });
        }
        if self.namings.len() < MAX_NAMINGS {
            self.namings.push(lower);
        }
        Ok(None)
    }
}

fn listed(names: &[String]) -> String {
    let more = if names.len() > LISTED_NAMES { ",…" } else { "" };
    names[..names.len().min(LISTED_NAMES)].join(",") + more
}

impl PointSet {
    fn reorder(&mut self, order: &[usize]) {
        fn reordered<T: Copy>(numbers: &[T], order: &[usize]) -> Vec<T> {
            numbers.chunks_exact(order.len()).flat_map(|point| order.iter().map(|&at| point[at])).collect()
        }
        self.numbers = Arc::new(match self.numbers() {
            Numbers::F32(numbers) => RowBuf::F32(reordered(numbers, order)),
            Numbers::F16(numbers) => RowBuf::F16(reordered(numbers, order)),
            Numbers::I8(numbers) => RowBuf::I8(reordered(numbers, order)),
        });
    }
}
