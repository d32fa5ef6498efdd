//! Derived against primary data, in a store whose checksums are all right.

use std::collections::{BTreeMap, BTreeSet};

use rayon::prelude::*;

use super::damage::{Damage, Loss, LossKind};
use super::progress::{CareStage, Meter, Observer};
use super::survey::Survey;
use crate::db::content::ContentId;
use crate::db::records::POINTS;
use crate::db::schema::Records;
use crate::db::tables::{
    COMMON, CONTENTS, HASHES, MATCHES, NEAREST, REMATCH, ROOT_IDS, ROOTS, Totals, VERDICTS, WITNESSES,
};
use crate::db::{Content, Db, Result, Snapshot};

impl Survey {
    pub(super) fn audit(mut self, db: Db, observer: Observer) -> Result<(Vec<Damage>, Vec<Loss>)> {
        let contents = self.ledger.by_content();
        let meter = observer.meter(CareStage::Checking, contents.len() as u64);
        let judge = |(&id, _)| meter.advance(1).map(|()| Some(id).zip(self.misfit(id))).transpose();
        let misfits: Vec<_> = db.shared.workers.run(|| contents.par_iter().filter_map(judge).collect())?;
        let (mut damage, mut affected) = (Vec::new(), Vec::new());
        for (id, kind) in misfits {
            let path = self.salvage.columns[POINTS.0].path().to_owned();
            let offset_bytes = self.record(id).map(|record| record.points_at.bytes());
            damage.push(Damage { path, offset_bytes, cause: "the points do not fit their content".into() });
            affected.extend(contents[&id].iter().map(|line| Loss { name: line.name.clone(), kind }));
        }
        affected.sort();

        let live: BTreeSet<_> = contents.into_keys().collect();
        let items = std::mem::take(&mut self.ledger.items);
        if let (Ok(view), true) = (self.catalog, damage.is_empty()) {
            let snapshot = db.snapshot_of(view);
            let last_item = items.last_key_value().map(|(id, _)| *id);
            let meter = observer.meter(CareStage::Indexing, 0);
            let check = || {
                snapshot.audit_tables(&live, items.len() as u64, last_item)?;
                snapshot.audit_graph(&live, &meter)?;
                snapshot.audit_index(&|| meter.advance(0))
            };
            damage.extend(Damage::caught(db.shared.workers.run(check))?.err());
        }
        Ok((damage, affected))
    }

    /// Whether points differ from their hash, or from what their thumbnails give.
    fn misfit(&self, id: ContentId) -> Option<LossKind> {
        match self.content(id).zip(self.record(id)) {
            Some((Content::Video(video), record)) if record.video.thumbnails_at().is_some() => {
                let stored = self.salvage.rows(&self.space, &record).ok().and_then(|rows| rows.codes());
                (stored != Some(video.codes())).then_some(LossKind::Nothing)
            }
            Some(_) => None,
            None => Some(LossKind::Content),
        }
    }
}

impl Snapshot {
    /// The tables that a ledger leaves out.
    fn audit_tables(&self, live: &BTreeSet<ContentId>, items: u64, last_item: Option<u32>) -> Result<()> {
        let (stored, mut counted, mut hashes) = (self.totals()?, Totals::default(), BTreeMap::new());
        for (id, entry) in self.view.scan(CONTENTS, &())? {
            self.expect(id.0 == counted.next_content && entry.is_live == live.contains(&id), "contents")?;
            counted.next_content += 1;
            if entry.is_live {
                let record = self.record(id)?;
                counted.add(&record);
                hashes.insert(record.hash, id);
            }
        }
        self.expect(
            hashes.len() == live.len() && hashes.into_iter().eq(self.view.scan(HASHES, &())?),
            "hashes",
        )?;

        let roots = self.view.scan(ROOTS, &())?.len();
        self.expect(self.view.scan(ROOT_IDS, &())?.len() == roots, "roots")?;
        for ((a, b), verdict) in self.view.scan(VERDICTS, &())? {
            self.expect(self.view.get(VERDICTS, &(b, a))? == Some(verdict), "verdicts")?;
        }
        let Totals { next_occurrence, next_choice, .. } = stored;
        let counted =
            Totals { occurrences: items, next_root: roots as u32, next_occurrence, next_choice, ..counted };
        self.expect(stored == counted && last_item < Some(next_occurrence), "totals")
    }

    /// Whether matches join live videos, and give the stored groups. The matches are not made again.
    fn audit_graph(&self, live: &BTreeSet<ContentId>, meter: &Meter) -> Result<()> {
        for (id, nearest) in self.view.scan(NEAREST, &())? {
            self.expect(nearest.iter().all(|(other, _)| *other < id), "edges")?;
        }
        if !self.keeps_matches() {
            return Ok(());
        }
        for id in (0..self.totals()?.next_content).map(ContentId) {
            meter.advance(0)?;
            for ((_, other), comparison) in self.view.scan(MATCHES, &id)? {
                let is_mirrored = self.view.get(MATCHES, &(other, id))?.is_some();
                self.expect(
                    live.contains(&id) && is_mirrored && comparison.is_some() == (id > other),
                    "matches",
                )?;
            }
            let is_listed = self.view.get(COMMON, &id)?.is_some()
                || self.view.get(WITNESSES, &id)?.is_some()
                || self.view.get(REMATCH, &id)?.is_some();
            self.expect(live.contains(&id) || !is_listed, "matches")?;
            self.audit_links(id)?;
        }
        if self.holds_video() { self.audit_clusters() } else { Ok(()) }
    }

    pub(in crate::db) fn expect(&self, holds: bool, what: &str) -> Result<()> {
        if holds { Ok(()) } else { Err(self.view.inconsistent(&format!("its {what} are wrong")).into()) }
    }
}
