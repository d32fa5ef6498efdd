//! An ingest that many processes or machines take part in.
//!
//! `split` cuts the new files into runs, and writes each down as a `share` in a `folder` that all can reach. A worker
//! ingests its share into a store beside it. `join` merges those in order, so contents get the numbers, and thus the
//! matches, of a single run. An ordinary ingest then does the rest, and gives the reports.

mod folder;
mod join;
mod share;
mod split;

pub use self::split::Split;
