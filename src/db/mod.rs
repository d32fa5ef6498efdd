//! The database: snapshots, batches, search and maintenance.
//!
//! `records` lists the primary data, and `tables` what the catalog derives from it. [`Batch`] is the only
//! writer of the first; `maintenance` adds the index, the matches and the clusters.

mod alignments;
mod batch;
#[cfg(feature = "ffmpeg")]
mod brief;
mod cancellation;
mod candidates;
mod care;
mod clusters;
mod common;
mod content;
#[cfg(feature = "archives")]
mod crawls;
mod date;
mod deputy;
mod distances;
mod echo;
mod edges;
mod error;
mod evaluation;
#[cfg_attr(not(feature = "ffmpeg"), allow(dead_code, reason = "only ingest writes these"))]
mod failure;
mod files;
mod filter;
mod finder;
mod glance;
mod graph;
mod groups;
mod handle;
mod info;
mod inside;
mod item;
mod maintenance;
mod metadata;
mod name;
#[cfg(feature = "ffmpeg")]
mod notes;
mod place;
mod profile;
mod provenance;
mod reading;
mod recordings;
mod records;
#[cfg_attr(not(feature = "ffmpeg"), allow(dead_code, reason = "only the check of files writes these"))]
mod redundancy;
mod register;
mod resemblance;
mod roots;
mod search;
mod segments;
mod sets;
mod snapshot;
mod tables;
#[cfg(test)]
mod tests;
mod thumbnail;
mod verdict;
mod workers;

#[cfg(feature = "archives")]
pub(crate) use self::crawls::{ArchiveNote, OriginalKey, Orphan, SidecarNote};
pub use self::{
    batch::Batch,
    care::{CareProgress, CareStage, Compaction, Damage, Loss, LossKind, Merger, Repair, Verification},
    clusters::{
        Branch, BranchKind, Cluster, ClusterOptions, ClusterStatistics, Cursor, CursorError, Keep,
        KeepReason, LargeCluster, Member, Page, PageOptions, Preview,
    },
    common::{CommonFootage, Sighting},
    content::Content,
    date::{Date, DateError},
    distances::Distances,
    edges::Edge,
    error::{Error, Result},
    evaluation::Evaluation,
    failure::Cause,
    filter::Filter,
    glance::Candidate,
    graph::ClusterOrder,
    groups::GroupedItem,
    handle::Db,
    info::Info,
    inside::Inside,
    item::{Item, Occurrence},
    maintenance::MaintenanceProgress,
    metadata::{Metadata, Value},
    name::Name,
    place::{Place, Root, Stamp},
    provenance::Provenance,
    register::Census,
    resemblance::Resemblance,
    roots::{Drives, Mismatch, Missing, Presence, RelocateOptions, Relocation, RootError, RootState},
    search::{Hit, Query, Search},
    sets::RankedSignature,
    snapshot::Snapshot,
    thumbnail::Thumbnail,
    verdict::Verdict,
};
#[cfg(feature = "ffmpeg")]
pub(crate) use self::{brief::Brief, failure::Refusal};
pub(crate) use self::{cancellation::Cancellation, failure::Failure, redundancy::Redundancy};
#[cfg(feature = "archives")]
pub(crate) use inside::{Coding, Piece, Spot};
