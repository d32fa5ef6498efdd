//! What a call to the database can fail with.

use std::path::PathBuf;

use super::pairs::MAX_LABELLED_ITEMS;
use super::{Name, RootError};
use crate::index::MalformedBlock;
use crate::measure::MeasureError;
use crate::points::{ContentHash, PointsError, Space};
use crate::store::StoreError;

/// The result of a call to the database.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call to the database failed.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The store's files are missing, damaged, busy, or cannot be used.
    #[error(transparent)]
    Store(#[from] StoreError),

    /// What the drives show is no ground for moving or dropping items.
    #[error(transparent)]
    Root(#[from] RootError),

    /// Some numbers are not a point set.
    #[error(transparent)]
    Points(#[from] PointsError),

    /// Two sets cannot be compared in the way that was asked for.
    #[error(transparent)]
    Measure(#[from] MeasureError),
    /// The index has the right checksums, and yet is not what this version would have built.
    #[error("{0}; search exhaustively, or run `simdb compact`")]
    MalformedIndex(String),

    /// No store can be made for this space.
    #[error("a store cannot hold {0}; give 1 to {max} numbers a point", max = Space::MAX_DIMENSION)]
    UnsupportedSpace(Space),

    /// An item or a query is not of the store's space.
    #[error("the store holds {store}, and this is {given}; use a store of that kind")]
    WrongSpace {
        /// What the store holds.
        store: Space,
        /// What was given.
        given: String,
    },

    /// Stores of different spaces were to be searched together.
    #[error("{first}, and {other}; only stores of one kind can be searched together")]
    MixedSpaces {
        /// The first store, and what it holds.
        first: String,
        /// The same of the store that differs.
        other: String,
    },

    /// The points are by another version of one of simdb's descriptors, so they mean something else.
    #[error(
        "the descriptor {stored} is not this simdb's {current}, and their points cannot be compared; \
         use the simdb that made the store, or ingest the videos into a new one"
    )]
    OtherDescriptor {
        /// The tag of the store's space.
        stored: String,
        /// The tag of this version.
        current: String,
    },

    /// The call is for stores of videos.
    #[error("only a store of videos has {0}; this one holds plain point sets")]
    VideoOnly(&'static str),

    /// There is nothing to evaluate.
    #[error("no two of the labelled items share a label, so there is no right answer to look for")]
    NoSharedLabel,
    /// An evaluation compares every pair.
    #[error(
        "{0} items have labels, and an evaluation takes up to {MAX_LABELLED_ITEMS}; label a sample of them"
    )]
    TooManyLabels(usize),
    /// An item has this name already.
    #[error("an item named {0} is stored already; replace it, or choose another name")]
    NameTaken(Name),

    /// No item has this name.
    #[error("no item is named {0}; list the store to see its names")]
    UnknownName(Name),

    /// No item has this content.
    #[error("no stored content has the hash {0}; insert the content itself")]
    UnknownContent(ContentHash),

    /// A verdict was given on two names for the same bytes.
    #[error("{0} and {1} are identical, byte for byte, so a verdict on them changes nothing")]
    Identical(Name, Name),

    /// No verdict on this pair, or no choice of this item, is left to take back.
    #[error("{0}, so there is nothing to take back")]
    NothingToUndo(String),

    /// The query shows nothing, so it says nothing about what is stored.
    #[error("the query is blank: every frame is black or flat; ask with footage that shows something")]
    BlankQuery,

    /// The store has used up its numbers for items.
    #[error("the store has taken {} items, which is its limit; start another one", u32::MAX)]
    Full,

    /// The disk has too little room for a compaction, a repair or a backup.
    #[error(
        "{} needs about {} MB of free room for this, and has {} MB; make room and try again",
        .path.display(), .needed_bytes.div_ceil(1_000_000), .free_bytes / 1_000_000
    )]
    NoRoom {
        /// The folder to be written to.
        path: PathBuf,
        /// An estimate.
        needed_bytes: u64,
        /// What the system reports.
        free_bytes: u64,
    },

    /// Compaction found damage, and changed nothing.
    #[error("{cause}; run `simdb repair {}` first", .path.display())]
    Unsound {
        /// The store.
        path: PathBuf,
        /// The first damage.
        cause: String,
    },

    /// A backup failed its check, and was deleted.
    #[error("the copy failed its check: {cause}; run `simdb verify {}` to see if the store is at fault", .path.display())]
    BadCopy {
        /// The store that was copied.
        path: PathBuf,
        /// The first damage in the copy.
        cause: String,
    },

    /// A column has a record that this version can neither understand nor skip.
    #[error("{} has a record of kind {kind}, which a later simdb wrote; upgrade simdb", .path.display())]
    UnknownRecord {
        /// The column.
        path: PathBuf,
        /// The number of the kind.
        kind: u32,
    },

    /// Too little is left to tell even what kind of point the store held.
    #[error("{} has no column that can be read; check the path, or restore a backup", .0.display())]
    BeyondRepair(PathBuf),

    /// A matrix of distances is too large.
    #[error("{rows} by {columns} distances do not fit in memory; compare fewer at a time")]
    NoMemory {
        /// The matrix's height.
        rows: usize,
        /// Its width.
        columns: usize,
    },

    /// The system would not start a thread.
    #[error("cannot start a thread ({0}); ask for fewer threads")]
    Threads(String),

    /// The caller stopped the work. What was committed stays.
    #[error("cancelled")]
    Cancelled,

    /// The batch is durable, but the maintenance that follows it failed.
    #[error("the batch is committed, but clusters are not current until maintenance runs again: {0}")]
    AfterCommit(Box<Error>),
}

impl From<MalformedBlock> for Error {
    fn from(block: MalformedBlock) -> Error {
        Error::MalformedIndex(block.to_string())
    }
}
