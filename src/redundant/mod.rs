//! Which files the kept copies make needless.
//!
//! People delete what this lists, so every doubt withholds a file. A match is only where the check starts.
//! `file` makes sure of what is on disk, and `inspection` decodes both files again: each moment of the copy
//! must then be found in the kept file, by `sight` and by `sound`, near where `route` says it is.

mod check;
mod file;
mod inspection;
mod judge;
mod keeper;
mod reason;
mod route;
mod sight;
mod sound;
mod window;

pub use check::{Finding, Findings, RedundancyCheck, RedundancyError};
pub use reason::Withheld;
