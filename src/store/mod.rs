//! Column files and the catalog, with one commit point.
//!
//! A [`Store`] hands out [`View`]s. A reader's view is fixed. A writer's view also collects changes,
//! which its [`Turn`] makes durable all at once. What the bytes mean is up to the caller; FORMAT.md
//! describes the files.

mod blocks;
mod catalog;
mod codec;
mod column;
mod copy;
#[cfg(feature = "ffmpeg")]
mod discard;
mod disk;
mod early_sync;
mod entries;
mod error;
mod fit;
mod folder;
mod generation;
mod handle;
mod inspection;
mod locks;
mod manifest;
mod mutex;
mod origin;
mod os;
mod ownership;
mod pages;
mod permissions;
mod record;
mod salvage;
#[cfg(test)]
mod simulated;
mod table;
mod turn;
mod view;

pub(crate) use blocks::{BlockFile, Blocks};
pub(crate) use codec::{decode, encode};
pub(crate) use column::Scattered;
pub(crate) use copy::StoreCopy;
#[cfg(test)]
pub(crate) use disk::Access;
pub(crate) use disk::Disk;
pub use error::StoreError;
pub(crate) use generation::Aside;
pub(crate) use handle::Store;
pub(crate) use inspection::Inspection;
pub(crate) use locks::{FolderLock, RebuildLock};
pub(crate) use manifest::{ColumnId, Extent, FileEntry};
pub(crate) use mutex::held;
pub(crate) use os::OsDisk;
pub(crate) use record::{Kind, Offset};
pub(crate) use salvage::{Flaw, RawColumn, Shape};
#[cfg(test)]
pub(crate) use simulated::{Fault, Moment, SimulatedDisk};
pub(crate) use table::{Key, Table};
pub(crate) use turn::Turn;
pub(crate) use view::View;

/// The version of the files that this build reads and writes.
const FORMAT_VERSION: u32 = 1;

type Result<T> = std::result::Result<T, StoreError>;
