//! Drives and folders that come and go, and what that means for the items on them.
//!
//! `volume` asks the system which drive a folder is on, and `root`, `presence` and `inventory` compare that with
//! what is stored. A `relocation` follows a `plan` along a `route`. Nothing here writes to a user's drive, or
//! opens a file on it.

#[cfg(feature = "archives")]
mod crawls;
mod error;
mod inventory;
mod naming;
mod notes;
mod plan;
mod presence;
mod relocation;
mod root;
mod route;
mod volume;

#[cfg(feature = "ffmpeg")]
pub(crate) use self::presence::is_absent;
pub use self::{
    error::RootError,
    inventory::Missing,
    presence::{Drives, Presence},
    relocation::{RelocateOptions, Relocation},
    root::RootState,
    route::Mismatch,
};
