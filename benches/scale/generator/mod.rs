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

use std::sync::LazyLock;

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

/// `$SIMDB_SEED`, or 1. Another seed gives data that nothing was tuned on, and has stores of its own.
pub fn seed() -> u64 {
    static SEED: LazyLock<u64> = LazyLock::new(|| {
        let text = std::env::var_os("SIMDB_SEED").unwrap_or("1".into());
        text.to_string_lossy().parse().unwrap_or_else(|_| {
            eprintln!("SIMDB_SEED is {text:?}; give a whole number");
            std::process::exit(2)
        })
    });
    *SEED
}
