//! What the passages of archives change in a store.

use std::collections::BTreeMap;

use super::passage::{Member, Passage};
use crate::db::{ArchiveNote, Batch, Cause, Name, Occurrence, Place, Refusal, Result, Stamp};
use crate::ingest::Report;
use crate::ingest::changes::Changes;
use crate::ingest::finding::Harvest;
use crate::ingest::input::Input;
use crate::ingest::tally::News;

/// What one passage has to know of those before it.
#[derive(Default)]
pub(in crate::ingest) struct Crawl {
    /// The last archive with a failure that may pass. Its checkpoint stays before that, for the next run.
    held_back: Option<Name>,
    /// For each archive of this run, how many of its revisits still wait for their originals.
    pub(super) orphans: BTreeMap<Name, usize>,
}

impl Crawl {
    pub(in crate::ingest) fn into_news(self) -> News {
        let mut news = News::default();
        for (file, count) in self.orphans.into_iter().filter(|&(_, count)| count > 0) {
            let reason = format!(
                "no stored video is the original of {count} of its revisit records; they wait for one"
            );
            news.reports
                .push((Report::refused(file, &Refusal::new(Cause::NoOriginal, reason), false), false));
        }
        news
    }
}

impl Changes<'_> {
    pub(in crate::ingest) fn pass(
        &mut self,
        batch: Option<&mut Batch>,
        input: &Input,
        stamp: Stamp,
        passage: Passage,
    ) -> Result<()> {
        match (passage, batch) {
            (Passage::Remembered(name, refusal), _) => {
                self.news.repeat(Report::refused(name, &refusal, false))
            }
            (_, None) => {}
            (Passage::Video(member, Ok(harvest)), Some(batch)) => {
                self.video(batch, input, stamp, member, &harvest)?
            }
            (
                Passage::Video(Member { name, .. }, Err(refusal)) | Passage::Refused(name, refusal),
                Some(batch),
            ) => {
                if refusal.cause.may_pass() {
                    self.crawl.held_back = Some(input.name.clone());
                } else if batch.item(&name)?.is_some_and(|item| item.stamp != Some(stamp)) {
                    batch.remove(&name)?;
                }
                self.refuse(batch, input, name, Some(stamp), refusal)?;
            }
            (Passage::Revisit(member, may_be_video), Some(batch)) => {
                self.revisit(batch, input, stamp, member, may_be_video)?;
            }
            (Passage::Stale(name), Some(batch)) => match batch.item(&name)? {
                // The scanner goes by the last commit, and this may have been stored since.
                Some(item) if item.stamp == Some(stamp) => {}
                Some(_) => batch.remove(name).map(|()| self.news.removed += 1)?,
                None => batch.forget_failure(&name),
            },
            (Passage::Mark(note), Some(batch)) => self.mark(batch, input, note)?,
        }
        Ok(())
    }

    fn video(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        stamp: Stamp,
        member: Member,
        harvest: &Harvest,
    ) -> Result<()> {
        let Some(part) = harvest.parts.first() else { return Ok(()) };
        let (former, keys) = (batch.item(&member.name)?, member.keys.clone());
        let report = self.store(batch, member.at(input, stamp), part, former)?;
        self.news.add(input, report);
        self.adopt(batch, input, &keys, part)
    }

    fn mark(&mut self, batch: &mut Batch, input: &Input, mut note: ArchiveNote) -> Result<()> {
        if note.is_complete {
            note.item_count = batch.members(&input.name, &input.place()).count();
            batch.forget_failure(&input.name);
        }
        // A reading starts with a mark, so the stored note is this reading's.
        if self.crawl.held_back.as_ref() == Some(&input.name)
            && let Some(stored) = batch.archive_note(&input.name)?
        {
            note = ArchiveNote { item_count: note.item_count, ..stored };
        }
        batch.set_archive_note(&input.name, &note)
    }
}

impl Member {
    pub(super) fn at(self, input: &Input, stamp: Stamp) -> Occurrence {
        let mut occurrence =
            Occurrence::new(self.name).at(Place { inside: Some(self.inside), ..input.place() }, stamp);
        occurrence.metadata = self.metadata;
        occurrence
    }
}
