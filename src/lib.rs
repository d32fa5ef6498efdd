//! An embedded, persistent database that finds similar point sets, above all copies of videos.
//!
//! A [`Db`] is one folder. A [`Batch`] changes it, all or nothing, and a [`Snapshot`] reads it: search,
//! clusters and items. It holds either [`Video`]s or plain [`PointSet`]s, as its [`Space`] says.
//!
//! ```
//! use simdb::{Db, Measure, PointSet, Space};
//!
//! # let folder = tempfile::tempdir()?;
//! let db = Db::create(folder.path(), Space::euclidean(2))?;
//!
//! let mut batch = db.write()?;
//! batch.insert("tick", PointSet::from_rows(&[[0.0, 1.0], [1.0, 0.0], [3.0, 3.0]])?)?;
//! batch.insert("dash", PointSet::from_rows(&[[0.0, 1.0], [3.0, 1.0]])?)?;
//! batch.commit()?;
//!
//! let stroke = PointSet::from_rows(&[[0.0, 1.1], [1.1, 0.0], [2.0, 1.5], [3.0, 2.9]])?;
//! let hits = db.read()?.search(&stroke).measure(Measure::Dtw).top(1).run()?;
//! assert_eq!(hits[0].name, "tick");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Start at |
//! | --- | --- |
//! | Add, change and judge items | [`Batch`], [`Occurrence`], [`Verdict`] |
//! | Search | [`Snapshot::search`], [`Filter`], [`Hit`] |
//! | Group copies | [`Snapshot::clusters`], [`ClusterOptions`], [`Snapshot::groups`] |
//! | Compare without a store | [`Content::compare`], [`Method`], [`Distances`] |
//! | Add a measure of your own | [`SetMeasure`] |
//! | Look after a store | [`Db::verify`], [`Db::backup`], [`Db::compact`], [`Db::merge`], [`Db::relocate`] |
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `ffmpeg` | `Extractor`, `Ingest` and `RedundancyCheck`, which run the user's ffmpeg |
//! | `tables` | `SetReader`, for point sets in CSV, NumPy, Parquet and UEA files, and `export`; with `ffmpeg`, `Ingest` takes them too |
//! | `archives` | `Ingest` also reads WARC, WACZ, tar and zip files, `ItemBytes` gets a video out again, and `Transcoder` shows it |
//! | `cli` (default) | All of these, and the `simdb` tool |
//!
//! Without them the library needs no ffmpeg: a [`Video`] can come serialised from another machine, or from
//! your own decoder through [`VideoBuilder`].

mod align;
#[cfg(feature = "archives")]
mod archive;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod cluster;
mod copy;
mod db;
mod index;
#[cfg(feature = "ffmpeg")]
mod ingest;
#[cfg(feature = "internals")]
#[doc(hidden)]
pub mod internals;
mod measure;
mod picture;
mod platform;
#[cfg(feature = "archives")]
mod playback;
mod points;
#[cfg(feature = "cli")]
mod present;
#[cfg(feature = "ffmpeg")]
mod redundant;
#[cfg(feature = "cli")]
mod serve;
mod signature;
#[cfg(feature = "ffmpeg")]
mod source;
mod store;
#[cfg(feature = "tables")]
mod table;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use self::platform::memory::release_freed_memory;
#[cfg(feature = "tables")]
pub use self::table::*;
pub use self::{align::*, copy::*, db::*, index::*, measure::*, picture::*, points::*, store::*};
#[cfg(feature = "archives")]
pub use self::{archive::*, playback::*};
#[cfg(feature = "ffmpeg")]
pub use self::{ingest::*, redundant::*, source::*};

/// Compiles the examples in the manual.
#[cfg(all(doctest, feature = "ffmpeg"))]
#[doc = include_str!("../README.md")]
#[doc = include_str!("../docs/rust.md")]
struct Manual;
