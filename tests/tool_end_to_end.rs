//! The `simdb` tool as its users run it. One program holds all scenarios, so that it is linked once.

#![cfg(all(feature = "cli", unix))]
#![allow(clippy::unwrap_used, reason = "the helpers are test code too")]

mod tool;
