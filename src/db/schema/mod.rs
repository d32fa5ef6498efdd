//! What the bytes of a store mean, as FORMAT.md lists it.
//!
//! `records` has the primary data, and `tables` what the catalog derives from it.

mod echo;
mod reading;
pub(super) mod records;
pub(super) mod tables;

pub(super) use self::echo::{Echo, EchoHead};
pub(super) use self::reading::Records;
