//! The search for parts of items: an inverted file of their points.
//!
//! An [`Atlas`] divides the space into cells, and each segment lists the points of each cell. A probe visits the cells
//! whose centres are nearly as close as the closest, by a margin that `reach` has calibrated.

mod atlas;
mod buckets;
mod build;
mod coder;
mod entries;
mod glance;
mod lists;
mod reach;
mod tail;
#[cfg(test)]
mod tests;

use self::atlas::Atlas;
pub(super) use self::build::write_lists;
#[cfg(feature = "internals")]
pub(crate) use self::entries::listed_codes;
pub(crate) use self::{
    glance::{Likeness, Look},
    lists::Lists,
    reach::Reach,
    tail::Tail,
};
