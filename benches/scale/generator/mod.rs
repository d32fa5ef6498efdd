//! Archives of any size with planted copies, fitted to real data. `scale fit` shows how well.
//!
//! Item `i` depends on the seed and on `i` alone. So items can be made in parallel and queries later, and a small
//! archive is the start of a larger one.

mod archive;
mod crawl;
mod edit;
mod field;
mod film;
mod lineage;
mod palette;
mod random;
mod scene;
mod short_sets;
mod store;

#[cfg(feature = "ffmpeg")]
pub use self::film::SAMPLES_PER_SECOND;
pub use self::{
    archive::{Archive, Colours},
    crawl::Crawl,
    edit::Edit,
    lineage::Role,
    random::Random,
    short_sets::ShortSets,
    store::{Items, Upkeep, folder, store},
};

/// Benchmarks that use this seed share their stores.
pub const SEED: u64 = 1;
