//! Archives and sidecars as inputs.
//!
//! `scan` turns an archive into a run of `passage`s, with a checkpoint at the end of each job, and `crawl` applies
//! them to a store. `growth` decides where reading starts.

mod crawl;
mod growth;
mod passage;
mod revisits;
mod scan;
mod sidecars;

#[cfg(feature = "tables")]
pub(super) use self::scan::holds_video;
pub(super) use self::{
    crawl::Crawl,
    growth::unread_bytes,
    passage::Passage,
    sidecars::{Description, drop_known_sidecars, settle_companions, with_sidecars, without_waiting_tracks},
};
