//! Looking after a store: verify, compact, repair, backup and merge.
//!
//! A `survey` reads all of a store's files without trusting them, and gives its `ledger`: which items and
//! decisions there are. Verification compares that with the catalog. Compaction and repair `rebuild` the
//! store from it, through an ordinary [`Batch`](super::Batch), as merge does from a snapshot.

mod audit;
mod backup;
mod carry;
mod compact;
mod damage;
mod decisions;
mod ledger;
mod merge;
mod progress;
mod rebuild;
mod repair;
mod salvage;
mod survey;
mod verify;

pub use self::{
    compact::Compaction,
    damage::{Damage, Loss, LossKind},
    merge::Merger,
    progress::{CareProgress, CareStage},
    repair::Repair,
    verify::Verification,
};
