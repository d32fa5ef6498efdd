//! What is wrong with a store's files, and what that costs.

use std::fmt;
use std::path::PathBuf;

use crate::db::{Error, Name, Result};
use crate::store::{Flaw, RawColumn, StoreError};

/// One damaged place in a store's files.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Damage {
    /// The file.
    pub path: PathBuf,
    /// Where the damage starts, in a column file.
    pub offset_bytes: Option<u64>,
    /// What is wrong there.
    pub cause: String,
}

impl Damage {
    pub(super) fn of_flaw(column: &RawColumn, flaw: &Flaw) -> Damage {
        Damage {
            path: column.path().to_owned(),
            offset_bytes: Some(flaw.bytes.start),
            cause: flaw.cause.into(),
        }
    }

    /// Tells damage, which is a finding, from a failure to look.
    pub(super) fn caught<T>(outcome: Result<T, impl Into<Error>>) -> Result<Result<T, Damage>> {
        match outcome.map_err(Into::into) {
            Ok(value) => Ok(Ok(value)),
            Err(Error::Store(StoreError::Damaged { path, offset_bytes, cause })) => {
                Ok(Err(Damage { path, offset_bytes: Some(offset_bytes), cause: cause.into() }))
            }
            Err(Error::Store(StoreError::DamagedCatalog { path, cause })) => {
                Ok(Err(Damage { path, offset_bytes: None, cause }))
            }
            Err(error) => Err(error),
        }
    }
}

impl fmt::Display for Damage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} is damaged", self.path.display())?;
        if let Some(offset_bytes) = self.offset_bytes {
            write!(f, " at byte {offset_bytes}")?;
        }
        write!(f, " ({})", self.cause)
    }
}

/// An item that damage has touched.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Loss {
    /// The item.
    pub name: Name,
    /// How much of it is lost.
    pub kind: LossKind,
}

/// How much of an item is left after a repair.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LossKind {
    /// All of it: what is damaged has a second copy, or can be computed again.
    Nothing,
    /// Its name and content, without its place or its metadata.
    Details,
    /// Its content, under a new name: `lost+found/` and its hash.
    Name,
    /// Nothing, since its content is damaged.
    Content,
    /// Nothing. Its batch has no end: it was never committed, or the file was cut off.
    Unsealed,
}

impl LossKind {
    /// Whether the item is gone after a repair.
    pub fn is_total(self) -> bool {
        matches!(self, LossKind::Content | LossKind::Unsealed)
    }
}

impl fmt::Display for LossKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            LossKind::Nothing => "nothing is lost",
            LossKind::Details => "its place or metadata is lost",
            LossKind::Name => "its own name is lost",
            LossKind::Content => "its content is lost",
            LossKind::Unsealed => "it was never committed, or its commit is cut off",
        })
    }
}
