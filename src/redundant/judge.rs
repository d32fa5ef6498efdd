//! The tests that one file must pass, in their order.

use std::collections::BTreeSet;
use std::sync::OnceLock;

use super::RedundancyError;
use super::file::{Found, Mark};
use super::inspection::{Pair, REVISION};
use super::reason::{Withheld, require};
use crate::db::{Cluster, Db, Error, Member, Presence};
use crate::source::{DecodeError, Extractor};

/// What ends the work on one file early.
pub(super) enum Stop {
    Withheld(Withheld),
    Failed(RedundancyError),
}

pub(super) struct Judge<'r> {
    db: &'r Db,
    extractor: &'r Extractor,
    is_cancelled: &'r (dyn Fn() -> bool + Sync),
    /// Of all clusters.
    kept: BTreeSet<Mark>,
    protected: BTreeSet<Mark>,
    pub(super) not_remembered: OnceLock<Error>,
}

impl<'r> Judge<'r> {
    pub(super) fn new(
        db: &'r Db,
        extractor: &'r Extractor,
        is_cancelled: &'r (dyn Fn() -> bool + Sync),
        clusters: &[Cluster],
        kept: &[Result<Found, Withheld>],
    ) -> Judge<'r> {
        let protected = clusters.iter().flat_map(|it| &it.members).filter(|member| member.is_protected);
        Judge {
            db,
            extractor,
            is_cancelled,
            kept: kept.iter().flatten().flat_map(Found::marks).collect(),
            protected: protected.filter_map(|it| Found::new(&it.item)).flat_map(|it| it.marks()).collect(),
            not_remembered: OnceLock::new(),
        }
    }

    /// The two files, if the member is redundant. The cheapest tests come first.
    pub(super) fn judge<'f>(
        &self,
        member: &'f Member,
        kept: &'f Result<Found<'f>, Withheld>,
    ) -> Result<(Found<'f>, &'f Found<'f>), Stop> {
        if (self.is_cancelled)() {
            return Err(Error::Cancelled.into());
        }
        require(!member.is_protected, Withheld::Protected)?;
        let (copy, kept) = (find(member, Withheld::Changed)?, kept.as_ref().map_err(Withheld::clone)?);
        let is_kept = copy.marks().any(|mark| self.kept.contains(&mark)) || copy.mirrors(kept);
        require(!is_kept && !copy.is_symlink(), Withheld::Link)?;
        require(!copy.marks().any(|mark| self.protected.contains(&mark)), Withheld::Protected)?;
        if copy.item.hash != kept.item.hash {
            self.compare(&copy, kept)?;
        }
        intact(&copy, kept)?;
        Ok((copy, kept))
    }

    fn compare(&self, copy: &Found, kept: &Found) -> Result<(), Stop> {
        let hashes = [copy.item.hash, kept.item.hash];
        let (comparison, remembered) = {
            let snapshot = self.db.read()?;
            (snapshot.comparison(hashes[0], hashes[1])?, snapshot.redundancy(hashes, REVISION)?)
        };
        let pair = Pair::new([copy, kept], &comparison)?;
        if let Some(found) = remembered {
            return Ok(Withheld::unless_redundant(found)?);
        }
        // A result is remembered by hash, so it must come from those very bytes.
        intact(copy, kept)?;
        let found = pair.inspect(self.extractor, self.is_cancelled)?;
        untouched(copy, kept)?;
        if self.not_remembered.get().is_none() {
            let stored = self.db.write().and_then(|mut batch| {
                batch.set_redundancy(hashes, REVISION, found)?;
                batch.commit_deferred()
            });
            stored.unwrap_or_else(|error| _ = self.not_remembered.set(error));
        }
        Ok(Withheld::unless_redundant(found)?)
    }
}

pub(super) fn find(member: &Member, if_changed: Withheld) -> Result<Found<'_>, Withheld> {
    require(member.item.is_loose() && member.item.stamp.is_some(), Withheld::NotLoose)?;
    // What is at its path belongs to another drive.
    require(member.presence != Presence::Offline, Withheld::Offline)?;
    Found::new(&member.item).ok_or(if_changed)
}

fn intact(copy: &Found, kept: &Found) -> Result<(), Withheld> {
    require(kept.has_stored_bytes().map_err(Withheld::Unchecked)?, Withheld::KeptChanged)?;
    require(copy.has_stored_bytes().map_err(Withheld::Unchecked)?, Withheld::Changed)
}

pub(super) fn untouched(copy: &Found, kept: &Found) -> Result<(), Withheld> {
    require(kept.is_untouched(), Withheld::KeptChanged)?;
    require(copy.is_untouched(), Withheld::Changed)
}

impl From<Withheld> for Stop {
    fn from(reason: Withheld) -> Stop {
        Stop::Withheld(reason)
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Stop {
        Stop::Failed(error.into())
    }
}

impl From<DecodeError> for Stop {
    fn from(error: DecodeError) -> Stop {
        match error {
            DecodeError::Cancelled => Error::Cancelled.into(),
            DecodeError::NoFfmpeg { .. } => Stop::Failed(RedundancyError::Decoder(error)),
            error => Withheld::Unchecked(error.to_string()).into(),
        }
    }
}
