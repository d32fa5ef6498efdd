//! The database: snapshots, batches, search and maintenance.
//!
//! | Folder | Job |
//! | --- | --- |
//! | `item/` | Names, places and metadata, as a caller gives and gets them |
//! | `schema/` | The primary records, which only a [`Batch`] writes, and the tables that are derived from them |
//! | `maintenance/` | The job that follows a commit: it fills `segments/` and `graph/` |
//! | `segments/` | The index's files |
//! | `candidates/`, `sets/` | Finding what shares a stretch with a query, and the nearest point sets |
//! | `search/`, `pairs/` | A caller's searches, and comparisons that need no index |
//! | `graph/` | The stored matches, and the clusters that are kept current with them |
//! | `clusters/`, `register/` | Clusters as a caller reads them; words and statistics |
//! | `roots/`, `notes/` | Drives that come and go; what an ingest remembers |
//! | `care/` | Verify, compact, repair, backup and merge |

mod batch;
mod cancellation;
mod candidates;
mod care;
mod clusters;
mod content;
mod error;
mod filter;
mod graph;
mod handle;
mod info;
mod item;
mod maintenance;
mod notes;
mod pairs;
mod profile;
mod register;
mod roots;
mod schema;
mod search;
mod segments;
mod sets;
mod snapshot;
#[cfg(test)]
mod tests;
mod verdict;
mod workers;

#[cfg(feature = "archives")]
pub(crate) use self::item::{Coding, Piece, Spot};
#[cfg(feature = "archives")]
pub(crate) use self::notes::crawls::{ArchiveNote, OriginalKey, Orphan, SidecarNote};
#[cfg(feature = "ffmpeg")]
pub(crate) use self::notes::{Brief, Refusal};
#[cfg(feature = "ffmpeg")]
pub(crate) use self::roots::is_absent;
use self::schema::{records, tables};
pub use self::{
    batch::Batch,
    candidates::Candidate,
    care::{CareProgress, CareStage, Compaction, Damage, Loss, LossKind, Merger, Repair, Verification},
    clusters::{
        Branch, BranchKind, Cluster, ClusterOptions, ClusterStatistics, CommonFootage, Cursor, CursorError,
        Edge, GroupedItem, Keep, KeepReason, LargeCluster, Member, Page, PageOptions, Preview, Sighting,
    },
    content::Content,
    error::{Error, Result},
    filter::Filter,
    graph::ClusterOrder,
    handle::Db,
    info::Info,
    item::{
        Date, DateError, Inside, Item, Metadata, Name, Occurrence, Place, Provenance, Root, Stamp, Thumbnail,
        Value,
    },
    maintenance::MaintenanceProgress,
    notes::Cause,
    pairs::{Distances, Evaluation, Resemblance},
    register::Census,
    roots::{Drives, Mismatch, Missing, Presence, RelocateOptions, Relocation, RootError, RootState},
    search::{Hit, Query, Search},
    sets::RankedSignature,
    snapshot::Snapshot,
    verdict::Verdict,
};
pub(crate) use self::{
    cancellation::Cancellation,
    notes::{Failure, Redundancy},
};
