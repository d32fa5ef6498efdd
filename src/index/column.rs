//! The columns of a segment, each a sequence of blocks numbered from 0.

use std::{fmt, ops::Range};

use serde::{Deserialize, Serialize};

/// The items whose T** vectors share a block. It is part of the file format, and bounds a build's memory.
const PAGE_ITEMS: u32 = 4096;

/// One of the columns of a segment. A model says which it has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) enum Column {
    /// A block for each item: its ranked signature, or all `0xff` if it is blank or gone.
    Signatures,
    /// For each page of 4,096 items, a block for each seed: 8 bytes of T** for each item of the page.
    Projections,
    /// The inverted lists, a few neighbouring cells to a block.
    Lists,
    /// A block for each node of the tree of places, aligned to 4 bytes.
    Places,
    /// A block for each item: for each point of its signature, a byte for its distance to each seed.
    Distances,
}

impl Column {
    /// The stem of its files' names.
    pub(crate) const fn name(self) -> &'static str {
        match self {
            Column::Signatures => "signatures",
            Column::Projections => "projections",
            Column::Lists => "lists",
            Column::Places => "places",
            Column::Distances => "distances",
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

/// A segment's items, page by page.
pub(super) fn pages(items: Range<u32>) -> impl Iterator<Item = Range<u32>> {
    let end = items.end;
    items.step_by(PAGE_ITEMS as usize).map(move |start| start..end.min(start.saturating_add(PAGE_ITEMS)))
}
