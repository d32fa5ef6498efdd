//! Where and when a cluster's copies were found.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::{Cluster, Member};
use crate::db::{Date, Item};

/// Greater for an earlier copy. A file's time often says only when it was last copied, so any date outranks it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Age {
    Unknown,
    ModifiedNs(Reverse<i64>),
    Dated(Reverse<Date>),
}

impl Age {
    pub(super) fn of(item: &Item) -> Age {
        match (item.provenance().date, item.stamp) {
            (Some(date), _) => Age::Dated(Reverse(date)),
            (None, Some(stamp)) => Age::ModifiedNs(Reverse(stamp.modified_ns)),
            (None, None) => Age::Unknown,
        }
    }
}

impl Cluster {
    /// The copy with the earliest [date](crate::Provenance::date), or if none has one, the oldest file.
    pub fn earliest(&self) -> Option<&Member> {
        let aged = self.members.iter().map(|member| (Age::of(&member.item), member));
        aged.filter(|(age, _)| *age != Age::Unknown).min_by_key(|(age, _)| Reverse(*age)).map(|(_, it)| it)
    }

    /// The sites that its copies are from, in the order in which they had one.
    pub fn sites(&self) -> Vec<String> {
        let origins = self.members.iter().map(|member| member.item.provenance());
        let dated =
            BTreeSet::from_iter(origins.filter_map(|it| Some((it.date.is_none(), it.date, it.site?))));
        let mut seen = BTreeSet::new();
        dated.into_iter().map(|(.., site)| site).filter(|site| seen.insert(site.clone())).collect()
    }
}
