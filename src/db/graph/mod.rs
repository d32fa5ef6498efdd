//! The stored matches of videos, and what follows from them.
//!
//! ```text
//! matches → common footage → links → groups of whole copies → guests → ranks
//! ```
//!
//! Each step reads only what lies near the changes of the step before. `audit` derives everything from the links
//! afresh, and has to agree.

mod audit;
mod groups;
mod guests;
mod links;
mod matches;
mod ranks;
mod recordings;
mod seats;
mod witnesses;

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

pub(super) use self::groups::QUOTA;
pub use self::ranks::ClusterOrder;
pub(super) use self::ranks::{Footing, Ladder, Rank, Stakes};
pub(super) use self::recordings::{horizon, widens_horizon};
pub(super) use self::seats::{MemberKey, Names, Seat, Tally, Weight};
use super::content::ContentId;
use super::{Result, Snapshot};
use crate::points::ContentHash;

/// Content, ordered by its hash, so that ties do not depend on the order of arrival.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Node {
    pub(super) hash: ContentHash,
    pub(super) id: ContentId,
}

/// The videos whose derived data a commit has made stale. They may have died since they were noted.
#[derive(Default)]
pub(super) struct Disturbance {
    /// Those that gained or lost names, or whose items changed in another way.
    pub(super) renamed: BTreeMap<ContentId, Names>,
    /// Those that gained or lost a verdict.
    pub(super) judged: BTreeSet<ContentId>,
    /// Those that lost a witness.
    pub(super) bereft: BTreeSet<ContentId>,
    /// Those whose link to a whole copy came, went or changed.
    relinked: BTreeSet<ContentId>,
    /// Those in a crowd's core that lost a link within it.
    frayed: BTreeSet<ContentId>,
    /// The heads of the crowds that have to be read whole.
    dissolved: BTreeSet<ContentId>,
    /// Those that may now attach to another cluster, or to none.
    unsure: BTreeSet<ContentId>,
    /// The heads of the clusters that a part has left, which may have kept others out.
    reopened: BTreeSet<ContentId>,
    /// The heads of the clusters whose tallies changed.
    retallied: BTreeSet<ContentId>,
}

impl Snapshot {
    pub(super) fn node(&self, id: ContentId) -> Result<Node> {
        Ok(Node { hash: self.record(id)?.hash, id })
    }

    /// Brings the clusters up to date. Every commit that changes a name, a match or a verdict ends with this.
    pub(super) fn settle(&mut self, mut disturbance: Disturbance) -> Result<()> {
        let disturbance = &mut disturbance;
        for id in self.take_live(&mut disturbance.renamed.keys().copied().collect())? {
            self.weigh(id, disturbance)?;
        }
        for id in self.take_live(&mut disturbance.bereft)? {
            self.hear_afresh(id, disturbance)?;
        }
        // Point sets are grouped when they are read, since their threshold moves with the data.
        if !self.holds_video() {
            return Ok(());
        }
        self.settle_groups(disturbance)?;
        self.settle_guests(disturbance)?;
        disturbance.retallied.iter().try_for_each(|&head| self.rerank(head))
    }

    /// Empties the set.
    fn take_live(&self, ids: &mut BTreeSet<ContentId>) -> Result<Vec<ContentId>> {
        let live = |id| self.entry(id).map(|entry| entry.is_live.then_some(id)).transpose();
        mem::take(ids).into_iter().filter_map(live).collect()
    }
}
