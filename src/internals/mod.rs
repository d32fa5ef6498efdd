//! What the benchmarks need of the library's insides. Nothing here is stable.

mod crowds;
mod lists;
mod methods;
mod pictures;
mod signatures;

pub use crowds::*;
pub use lists::*;
pub use methods::*;
pub use pictures::*;
pub use signatures::*;

#[cfg(feature = "archives")]
pub use crate::archive::audit::{Audited, audit_archive};
use crate::{Db, Result};

/// Indexes the items that are waiting, and matches none of them, as compaction does for those that it carries over.
pub fn index_without_matching(db: &Db) -> Result<()> {
    db.index_without_matching()
}
