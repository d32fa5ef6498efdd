//! Makes each revisit an occurrence of its original's content, whichever of the two is read first.

use super::Crawl;
use super::passage::Member;
use crate::db::{Batch, Item, Name, Occurrence, OriginalKey, Orphan, Result, Snapshot, Stamp};
use crate::ingest::Report;
use crate::ingest::changes::Changes;
use crate::ingest::finding::{Part, includes};
use crate::ingest::input::Input;
use crate::ingest::plan::is_from;

impl Changes<'_> {
    pub(super) fn revisit(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        stamp: Stamp,
        member: Member,
        may_be_video: bool,
    ) -> Result<()> {
        let former = batch.item(&member.name)?;
        // A merged or repaired store has the item, and not the keys of its original.
        let kept = former.as_ref().filter(|item| is_from(item, &stamp) || member.is_record_of(item));
        let hash = batch.original(&member.keys)?.or(kept.map(|item| item.hash));
        if let Some(content) = hash.map(|hash| batch.content_with(hash)).transpose()?.flatten() {
            let report = self.store(batch, member.at(input, stamp), &Part::whole(content), former)?;
            self.news.add(input, report);
            return Ok(());
        }

        if let Some(former) = former {
            batch.remove(former.name)?;
            self.news.removed += 1;
        }
        if !may_be_video {
            return Ok(());
        }
        let (Member { name, metadata, inside, keys }, place) = (member, input.place());
        let (file, metadata) = (input.name.clone(), self.with_own(metadata));
        let orphan = Orphan {
            file,
            root: place.root,
            relative_path: place.relative_path,
            inside,
            stamp,
            metadata,
            keys,
        };
        batch.set_orphan(&name, &orphan)?;
        *self.crawl.orphans.entry(orphan.file).or_default() += 1;
        Ok(())
    }

    /// Stores the revisits that were waiting for this part of `input`, which has these keys.
    pub(super) fn adopt(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        keys: &[OriginalKey],
        part: &Part,
    ) -> Result<()> {
        for (name, orphan) in batch.set_original(keys, part.content.hash())? {
            if let Some(report) = self.crawl.adopt(batch, name, orphan, part)? {
                self.news.add(input, report);
            }
        }
        Ok(())
    }
}

impl Crawl {
    /// Takes what a worker knows of its archives, and stores the revisits whose originals the other side had.
    pub(in crate::ingest) fn take_over(
        &mut self,
        batch: &mut Batch,
        worker: &Snapshot,
    ) -> Result<Vec<Report>> {
        let (mut matches, mut reports) = (Vec::new(), Vec::new());
        for (name, orphan) in worker.orphans()? {
            *self.orphans.entry(orphan.file.clone()).or_default() += 1;
            match batch.original(&orphan.keys)? {
                Some(hash) => matches.push((name, orphan, hash)),
                None => batch.set_orphan(&name, &orphan)?,
            }
        }
        matches.extend(batch.take_worker_crawls(worker)?);
        for (name, orphan, hash) in matches {
            if let Some(content) = batch.content_with(hash)? {
                reports.extend(self.adopt(batch, name, orphan, &Part::whole(content))?);
            }
        }
        Ok(reports)
    }

    /// Stores a revisit of `part`, unless its archive has changed or gone.
    fn adopt(
        &mut self,
        batch: &mut Batch,
        name: Name,
        orphan: Orphan,
        part: &Part,
    ) -> Result<Option<Report>> {
        let note = batch.archive_note(&orphan.file)?.filter(|note| note.covers(&orphan.stamp));
        let (Some(mut note), None) = (note, batch.item(&name)?) else { return Ok(None) };
        if orphan.stamp.is_deleted_from(&orphan.place().path()) {
            // If it comes back, it has to be read again.
            return batch.forget_archive(&orphan.file).map(|()| None);
        }
        note.item_count += 1;
        batch.set_archive_note(&orphan.file, &note)?;
        self.orphans.entry(orphan.file.clone()).and_modify(|count| *count = count.saturating_sub(1));
        let mut occurrence = Occurrence::new(name).at(orphan.place(), orphan.stamp);
        occurrence.metadata = orphan.metadata;
        let report = Report::added(occurrence.name.clone(), part);
        batch.insert_known(occurrence, part.content.hash())?;
        Ok(Some(report))
    }
}

impl Member {
    /// Whether an item is of the same URL and date, at the same offset.
    fn is_record_of(&self, item: &Item) -> bool {
        item.place.as_ref().is_some_and(|place| place.inside.as_ref() == Some(&self.inside))
            && includes(&item.metadata, &self.metadata)
    }
}
