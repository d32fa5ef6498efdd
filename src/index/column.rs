//! The columns of a segment, each a sequence of blocks numbered from 0.

use std::fmt;

use serde::{Deserialize, Serialize};

/// One of the columns of a segment. A model says which it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Column {
    /// A block for each item: the points of its ranked signature. It is empty if the item is blank or gone.
    Signatures,
    /// For each page of items, a block for each seed: the keys of the items that have it among their best.
    Keys,
    /// The inverted lists, a few neighbouring cells to a block.
    Lists,
    /// A block for each node of the tree of places, aligned to 4 bytes.
    Places,
}

impl Column {
    /// The stem of its files' names.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Column::Signatures => "signatures",
            Column::Keys => "keys",
            Column::Lists => "lists",
            Column::Places => "places",
        }
    }
}

impl fmt::Display for Column {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A block that no build could have written for this segment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("block {block} of the index's {column} is malformed")]
pub(crate) struct MalformedBlock {
    pub(crate) column: Column,
    pub(crate) block: u32,
}
