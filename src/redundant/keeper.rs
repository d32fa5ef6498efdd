//! The file that a cluster's other files are checked against.
//!
//! A video inside an archive never makes a loose file needless, even with the same bytes. The file may
//! have been extracted on purpose, and the archive may be the one that is about to go.

use std::cmp::Reverse;

use super::Withheld;
use super::judge::find;
use crate::db::{Cluster, Member};

/// The copy to keep, unless it is inside an archive and a loose file can stand in for it. Every file that
/// is listed has been compared with this one itself, so a poor choice only lists fewer.
pub(super) fn keeper(cluster: &Cluster) -> &Member {
    let best = cluster.keep();
    if best.item.is_loose() {
        return best;
    }
    let is_file = |member: &&Member| find(member, Withheld::Changed).is_ok_and(|it| !it.is_symlink());
    let merit = |member: &&Member| {
        let size_bytes = member.item.stamp.map(|stamp| stamp.size_bytes);
        Reverse((member.item.hash == best.item.hash, member.is_protected, size_bytes))
    };
    cluster.members.iter().filter(is_file).min_by_key(merit).unwrap_or(best)
}
