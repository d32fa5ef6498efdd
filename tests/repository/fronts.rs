//! The fronts, compiled as a crate of their own. There they can reach nothing but the library's public API.

use simdb::*;

#[path = "../../src/cli/mod.rs"]
pub mod cli;
#[path = "../../src/present/mod.rs"]
mod present;
#[path = "../../src/serve/mod.rs"]
mod serve;
