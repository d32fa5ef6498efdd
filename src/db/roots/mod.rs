//! Drives and folders that come and go, and what that means for the items on them.
//!
//! `volume` asks the system which drive a folder is on, and `root` and `presence` compare that with what is
//! stored. Nothing here writes to a user's drive, or opens a file on it.

mod naming;
mod presence;
mod root;
mod volume;

pub use self::{
    presence::{Drives, Presence},
    root::RootState,
};
