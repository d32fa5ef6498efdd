//! From a query to the stored videos or timed sets that share a stretch with it, for searches and for maintenance alike.

mod alignments;
mod finder;
mod glance;
mod videos;

pub(super) use self::alignments::Alignments;
pub(super) use self::finder::Finder;
pub use self::glance::Candidate;
pub(super) use self::videos::Compared;
