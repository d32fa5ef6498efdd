//! An embedded, persistent database that finds similar point sets, above all copies of videos.

mod align;
mod cluster;
mod copy;
mod db;
mod index;
#[cfg(feature = "ffmpeg")]
mod ingest;
mod measure;
mod picture;
mod points;
#[cfg(feature = "ffmpeg")]
mod redundant;
mod signature;
#[cfg(feature = "ffmpeg")]
mod source;
mod store;

pub use self::{align::*, copy::*, db::*, measure::*, picture::*, points::*, store::*};
#[cfg(feature = "ffmpeg")]
pub use self::{ingest::*, redundant::*, source::*};
