//! Finds the videos inside WARC, WACZ, tar and zip files, and gets their bytes back later.
//!
//! An archive is read once, in order, as a stack of [`stream`]s, one for each layer of packing. Each stream
//! knows the way to its own bytes, so a video's [`Inside`](crate::Inside) is a plain recipe, and following
//! it needs none of the parsers. What is only part of a video is noted, and put together in [`join`].

#[cfg(any(test, feature = "internals"))]
pub(crate) mod audit;
mod checkpoint;
mod coding;
mod container;
mod event;
mod http;
mod item_bytes;
mod join;
mod kind;
mod limits;
mod opener;
mod provenance;
mod reader;
mod retrieval;
mod scan;
mod sidecar;
mod stream;
#[cfg(test)]
pub(crate) mod tests;
mod unfinished;
mod watch;

pub(crate) use checkpoint::ArchiveCheckpoint;
pub(crate) use event::{ArchiveEvent, ArchiveRefusal, ArchivedVideo, RecordKey, Revisit};
pub use item_bytes::{ExtractError, ItemBytes};
pub(crate) use reader::ArchiveReader;
pub(crate) use retrieval::Retrieval;
pub(crate) use sidecar::{ENDINGS as SIDECAR_ENDINGS, read_sidecars, sidecar_paths, split as split_sidecar};
pub(crate) use unfinished::{download_of_track, download_under_way, is_unfinished_download};
