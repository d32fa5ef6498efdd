//! Checks every checksum of a store, and its derived against its primary data.

use std::ops::ControlFlow;
use std::path::Path;
use std::sync::Arc;

use super::damage::{Damage, Loss, LossKind};
use super::ledger::Line;
use super::progress::{CareProgress, CareStage, Observer, go_on};
use super::survey::{Survey, found_name};
use crate::db::content::ContentId;
use crate::db::records::{self, COLUMNS, OccurrenceRecord, POINTS, THUMBNAILS};
use crate::db::schema::Records;
use crate::db::{Db, Result};
use crate::store::{Disk, OsDisk, Store};

/// What [`Db::verify`] found.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Verification {
    /// The number of items, affected ones included.
    pub items: u64,
    /// Every damaged place.
    pub damage: Vec<Damage>,
    /// The items whose records are damaged, by name, each with what a repair would leave of it.
    pub affected: Vec<Loss>,
}

impl Verification {
    /// Whether nothing is damaged.
    pub fn is_sound(&self) -> bool {
        self.damage.is_empty()
    }
}

impl Db {
    /// Checks every checksum of the store at `path`, and its derived against its primary data.
    ///
    /// It changes nothing, and runs beside writers. Damage is a finding and not an error, even if the store
    /// no longer opens.
    ///
    /// ```
    /// # use simdb::{Db, Space};
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path();
    /// # drop(Db::create(path, Space::euclidean(2))?);
    /// assert!(Db::verify(path)?.is_sound());
    ///
    /// std::fs::remove_file(path.join("catalog.redb"))?;
    /// assert_eq!(Db::verify(path)?.damage.len(), 1);
    /// assert!(Db::repair(path)?.losses.is_empty());
    /// assert!(Db::verify(path)?.is_sound());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn verify(path: impl AsRef<Path>) -> Result<Verification> {
        Db::verify_with(path, go_on)
    }

    /// Like [`Db::verify`], and calls `observe` often, from any thread. If that breaks, the check ends with
    /// [`Error::Cancelled`](crate::Error::Cancelled).
    pub fn verify_with(
        path: impl AsRef<Path>,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<Verification> {
        Db::verify_on(Arc::new(OsDisk), path.as_ref(), observe)
    }

    pub(in crate::db) fn verify_on(
        disk: Arc<dyn Disk>,
        path: &Path,
        observe: impl Fn(CareProgress) -> ControlFlow<()> + Sync,
    ) -> Result<Verification> {
        verify(Store::open_damaged(disk, path, &COLUMNS)?, Observer(&observe))
    }
}

pub(super) fn verify(store: Store, observer: Observer) -> Result<Verification> {
    let survey = Survey::take(&store, observer)?;
    let (items, mut damage) = (survey.ledger.items.len() as u64, survey.damage());
    damage.extend(survey.index_damage(observer)?);
    if !damage.is_empty() {
        return Ok(Verification { items, damage, affected: survey.affected(observer)? });
    }
    let (damage, affected) = survey.audit(Db::new(store)?, observer)?;
    Ok(Verification { items, damage, affected })
}

impl Survey {
    fn affected(&self, observer: Observer) -> Result<Vec<Loss>> {
        let mut affected = self.unsealed.clone();
        if self.salvage.damage().next().is_none() {
            return Ok(affected);
        }
        let contents = self.ledger.by_content();
        let meter = observer.meter(CareStage::Checking, contents.len() as u64);
        for (id, lines) in contents {
            let is_touched = !self.is_content_sound(id);
            let is_lost = is_touched && self.content(id).is_none();
            for line in lines {
                let kind = match () {
                    () if is_lost => LossKind::Content,
                    () if !self.occurrence(line).1 => LossKind::Details,
                    () if is_touched || !self.is_line_sound(line) => LossKind::Nothing,
                    () => continue,
                };
                affected.push(Loss { name: line.name.clone(), kind });
            }
            meter.advance(1)?;
        }
        let found = self.nameless.iter().filter_map(|&id| self.content(id));
        affected.extend(found.map(|content| Loss { name: found_name(content.hash()), kind: LossKind::Name }));
        affected.sort();
        Ok(affected)
    }

    fn is_content_sound(&self, id: ContentId) -> bool {
        let Some((record, at)) = self.record(id).zip(self.ledger.contents.get(&id)) else { return false };
        let parts = [
            Some((POINTS, *at, records::CONTENT)),
            Some((POINTS, record.points_at, records::ROWS)),
            record.times_at.map(|at| (POINTS, at, records::TIMES)),
            record.video.thumbnails_at().map(|at| (THUMBNAILS, at, records::PICTURES)),
        ];
        parts.into_iter().flatten().all(|(column, at, kind)| self.salvage.is_sound(column, at, kind))
    }

    fn is_line_sound(&self, line: &Line) -> bool {
        let record: Option<OccurrenceRecord> = self.salvage.small(line.at, records::OCCURRENCE).ok();
        let root_at = record.and_then(|record| self.ledger.roots.get(&record.place?.root));
        self.salvage.is_sound(POINTS, line.at, records::OCCURRENCE)
            && root_at.is_none_or(|&at| self.salvage.is_sound(POINTS, at, records::ROOT))
    }
}
