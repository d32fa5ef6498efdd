//! What a store's files hold and what is damaged in them, with or without a catalog.

use std::collections::BTreeSet;

use super::damage::{Damage, Loss, LossKind};
use super::ledger::{Ledger, Line};
use super::progress::{CareStage, Observer};
use super::salvage::Salvage;
use crate::db::content::ContentId;
use crate::db::records::{self, COLUMNS, Change, ContentRecord, OccurrenceRecord, POINTS};
use crate::db::schema::Records;
use crate::db::tables::{CONTENTS, HASHES};
use crate::db::{Content, Error, Name, Occurrence, Result};
use crate::points::{ContentHash, Space};
use crate::store::{Inspection, Offset, RawColumn, Store, View};

pub(super) struct Survey {
    pub(super) space: Space,
    pub(super) salvage: Salvage,
    /// By the catalog if that is sound, and otherwise by the records.
    pub(super) ledger: Ledger,
    pub(super) catalog: Result<View, Damage>,
    /// Contents whose only name is lost.
    pub(super) nameless: BTreeSet<ContentId>,
    /// The items of a last batch that has no end.
    pub(super) unsealed: Vec<Loss>,
    index_files: Vec<RawColumn>,
}

impl Survey {
    /// Reads the catalog and the primary columns.
    pub(super) fn take(store: &Store, observer: Observer) -> Result<Survey> {
        let damage = match Damage::caught(Survey::by_catalog(store, observer))? {
            Ok(survey) => return Ok(survey),
            Err(damage) => damage,
        };
        Survey::by_records(store, damage, observer)
    }

    fn by_catalog(store: &Store, observer: Observer) -> Result<Survey> {
        let Inspection { view, primary, derived } = store.inspect()?;
        let ledger = Ledger::of_catalog(&view)?;
        if primary.first().is_none_or(RawColumn::is_missing)
            && latest_generation(store, observer)?.is_some_and(|it| it.batch_number > view.batch_number())
        {
            return Err(view.inconsistent("it is of an earlier generation than the columns").into());
        }
        let salvage = Salvage::new(primary, observer)?;
        let space = salvage.space.clone().ok_or_else(|| Error::BeyondRepair(store.path().to_owned()))?;
        let fits = match salvage.damage().next() {
            None => Ledger::of_records(salvage.changes(..)).0 == ledger,
            // Another store's longer catalog looks like a column that is cut off.
            Some(_) => match salvage.last_undamaged_content() {
                Some((at, record)) => is_listed(&view, at, &record)?,
                None => true,
            },
        };
        if !fits {
            return Err(view.inconsistent("it does not fit the columns").into());
        }
        let (nameless, unsealed) = Default::default();
        Ok(Survey { space, salvage, ledger, catalog: Ok(view), nameless, unsealed, index_files: derived })
    }

    /// Leaves the catalog out, because of this damage to it.
    pub(super) fn by_records(store: &Store, damage: Damage, observer: Observer) -> Result<Survey> {
        let found = latest_generation(store, observer)?.and_then(|it| Some((it.space.clone()?, it)));
        let (space, salvage) = found.ok_or_else(|| Error::BeyondRepair(store.path().to_owned()))?;
        let end = salvage.committed_end();
        let (ledger, mut nameless) = Ledger::of_records(salvage.changes(..end));
        if !salvage.has_gaps() {
            // An insertion that failed halfway leaves such content too.
            nameless.clear();
        }
        let unsealed: BTreeSet<_> = salvage
            .changes(end..)
            .filter_map(|(_, change)| match change {
                Change::Occurrence(record) if !ledger.items.contains_key(&record.id) => Some(record.name),
                _ => None,
            })
            .collect();
        let unsealed = unsealed.into_iter().map(|name| Loss { name, kind: LossKind::Unsealed }).collect();
        Ok(Survey {
            space,
            salvage,
            ledger,
            catalog: Err(damage),
            nameless,
            unsealed,
            index_files: Vec::new(),
        })
    }

    /// The damage to the catalog and the primary columns.
    pub(super) fn damage(&self) -> Vec<Damage> {
        self.catalog.as_ref().err().cloned().into_iter().chain(self.salvage.damage()).collect()
    }

    /// Reads the files of the index.
    pub(super) fn index_damage(&self, observer: Observer) -> Result<Vec<Damage>> {
        let meter =
            observer.meter(CareStage::Reading, self.index_files.iter().map(RawColumn::len_bytes).sum());
        let mut damage = Vec::new();
        for file in &self.index_files {
            let walk = file.walk(|_, _, _| false, |_, _, block| meter.advance(block.len() as u64))?;
            damage.extend(walk.flaws.first().map(|flaw| Damage::of_flaw(file, flaw)));
        }
        Ok(damage)
    }

    /// `None` if the record is lost.
    pub(super) fn record(&self, id: ContentId) -> Option<ContentRecord> {
        self.salvage.small(*self.ledger.contents.get(&id)?, records::CONTENT).ok()
    }

    /// `None` if the content is lost.
    pub(super) fn content(&self, id: ContentId) -> Option<Content> {
        let record = self.record(id)?;
        let content = self.salvage.content(&self.space, &record).ok()?;
        (content.hash() == record.hash && content.point_count() == record.point_count).then_some(content)
    }

    /// As much as is left of an item's name, place and metadata, and whether that is all.
    pub(super) fn occurrence(&self, line: &Line) -> (Occurrence, bool) {
        let read = |has_place: bool| {
            let mut record: OccurrenceRecord = self.salvage.small(line.at, records::OCCURRENCE)?;
            record.place = record.place.filter(|_| has_place);
            let missing =
                || self.salvage.columns[POINTS.0].damaged(line.at.bytes(), "a root is missing").into();
            self.salvage.occurrence(record, |root| self.ledger.roots.get(&root).copied().ok_or_else(missing))
        };
        match read(true) {
            Ok(whole) => (whole, true),
            Err(_) => (read(false).unwrap_or_else(|_| Occurrence::new(&line.name)), false),
        }
    }
}

/// Whether the catalog has this content where the column has it.
fn is_listed(view: &View, at: Offset, record: &ContentRecord) -> Result<bool> {
    let Some(entry) = view.get(CONTENTS, &record.id)? else { return Ok(false) };
    Ok(entry.record_at == at && (!entry.is_live || view.get(HASHES, &record.hash)? == Some(record.id)))
}

/// The name for content whose own is lost.
pub(super) fn found_name(hash: ContentHash) -> Name {
    format!("lost+found/{hash}").into()
}

/// Of several generations, the one with the latest batch. A new one starts with the batch after the old
/// one's last, so if both have that batch, the old one stayed in force.
fn latest_generation(store: &Store, observer: Observer) -> Result<Option<Salvage>> {
    let mut latest: Option<Salvage> = None;
    for generation in store.generations(&COLUMNS)? {
        let columns = COLUMNS.iter().map(|stem| store.loose_column(stem, generation));
        let mut salvage = Salvage::new(columns.collect::<Result<_, _>>()?, observer)?;
        let Some(space) = &salvage.space else { continue };
        salvage.forget_missing_from(records::columns_of(space).len());
        if latest.as_ref().is_none_or(|latest| salvage.batch_number > latest.batch_number) {
            latest = Some(salvage);
        }
    }
    Ok(latest)
}
