//! What one finding changes in a store, and the reports that say so.

use std::collections::BTreeMap;

#[cfg(feature = "archives")]
use super::archives::Crawl;
use super::finding::{Finding, Harvest, Part, Stored, includes};
use super::input::Input;
use super::moves::Moves;
use super::plan::is_from;
use super::tally::News;
use super::{Report, Status};
use crate::db::{
    Batch, Failure, Item, Metadata, Name, Occurrence, Provenance, Refusal, Result, Stamp, is_absent,
};

/// Applies the findings of one run.
pub(super) struct Changes<'a> {
    /// The caller's, for every item.
    metadata: &'a Metadata,
    moves: Moves,
    #[cfg(feature = "archives")]
    pub(super) crawl: Crawl,
    pub(super) news: News,
}

impl<'a> Changes<'a> {
    pub(super) fn new(metadata: &'a Metadata) -> Changes<'a> {
        Changes {
            metadata,
            moves: Moves::default(),
            #[cfg(feature = "archives")]
            crawl: Crawl::default(),
            news: News::default(),
        }
    }

    /// There is no batch in a dry run, nor if no finding changes anything.
    pub(super) fn apply(&mut self, batch: Option<&mut Batch>, input: &Input, finding: Finding) -> Result<()> {
        let refused = |refusal| Report::refused(input.name.clone(), refusal, input.is_named());
        match (finding, batch) {
            (Finding::Unchanged(items), batch) => self.keep(batch, items)?,
            (Finding::Known(refusal), _) => self.news.repeat(refused(&refusal)),
            (Finding::Foreseen(remark), _) => {
                let status = if input.is_known { Status::Updated } else { Status::Added };
                let report =
                    Report { reason: remark.map(Into::into), ..Report::new(input.name.clone(), status) };
                self.news.add(input, report);
            }
            (Finding::Unread(refusal) | Finding::Read(_, Err(refusal)), None) => {
                self.news.add(input, refused(&refusal));
            }
            (Finding::Unread(refusal), Some(batch)) => {
                self.refuse(batch, input, input.name.clone(), None, refusal)?;
            }
            (Finding::Read(stamp, Err(refusal)), Some(batch)) => {
                if !refusal.cause.may_pass() {
                    let mut stale = items(batch, input)?.into_iter().filter(|item| !is_from(item, &stamp));
                    stale.try_for_each(|item| batch.remove(item.name))?;
                }
                self.refuse(batch, input, input.name.clone(), Some(stamp), refusal)?;
            }
            (Finding::Read(_, Ok(harvest)), None) => {
                let status = if input.is_known { Status::Updated } else { Status::Added };
                for part in &harvest.parts {
                    self.news.add(input, Report { status, ..Report::added(name_of(input, part), part) });
                }
            }
            (Finding::Read(stamp, Ok(harvest)), Some(batch)) => {
                self.replace(batch, input, stamp, &harvest)?
            }
            #[cfg(feature = "archives")]
            (Finding::Archived(stamp, passage), batch) => self.pass(batch, input, stamp, *passage)?,
            #[cfg(feature = "archives")]
            (Finding::Described(description), batch) => self.describe(batch, input, description)?,
        }
        Ok(())
    }

    pub(super) fn into_last_news(self) -> News {
        #[cfg(feature = "archives")]
        return self.crawl.into_news();
        #[cfg(not(feature = "archives"))]
        News::default()
    }

    fn keep(&mut self, mut batch: Option<&mut Batch>, items: Vec<Stored>) -> Result<()> {
        for stored in items {
            if let Some(batch) = batch.as_mut().filter(|_| stored.lacks_metadata)
                && let Some(item) = batch.item(&stored.name)?
            {
                batch.set_metadata(item.name, self.with_own(item.metadata))?;
            }
            self.news.repeat(Report::unchanged(stored));
        }
        Ok(())
    }

    fn replace(&mut self, batch: &mut Batch, input: &Input, stamp: Stamp, harvest: &Harvest) -> Result<()> {
        let mut formers: BTreeMap<Name, Item> =
            items(batch, input)?.into_iter().map(|it| (it.name.clone(), it)).collect();
        for part in &harvest.parts {
            let mut occurrence = Occurrence::new(name_of(input, part)).at(input.place(), stamp);
            occurrence.metadata = part.metadata.clone();
            let former = formers.remove(&occurrence.name);
            let report = self.store(batch, occurrence, part, former)?;
            self.news.add(input, report);
        }
        if harvest.parts.iter().any(|part| part.member.is_some()) {
            batch.set_member_count(&input.name, harvest.parts.len())?;
            batch.forget_failure(&input.name);
        }
        self.news.removed += formers.len();
        formers.into_keys().try_for_each(|name| batch.remove(name))
    }

    /// `occurrence` has the metadata that its file gives it, and `former` is the item that has its name now.
    pub(super) fn store(
        &mut self,
        batch: &mut Batch,
        mut occurrence: Occurrence,
        part: &Part,
        former: Option<Item>,
    ) -> Result<Report> {
        let (hash, mut report) = (part.content.hash(), Report::added(occurrence.name.clone(), part));
        occurrence.metadata.retain(|key, _| !self.metadata.contains_key(key));
        let same = former.as_ref().filter(|former| former.hash == hash);
        let origin = if same.is_none() { self.moves.origin(batch, hash, &occurrence)? } else { None };
        report.status = match (&former, &origin) {
            _ if same.is_some_and(|same| includes(&same.metadata, &occurrence.metadata)) => Status::Unchanged,
            (Some(_), _) => Status::Updated,
            (None, Some(_)) => Status::Moved,
            (None, None) => Status::Added,
        };
        if let Some(origin) = &origin {
            batch.remove(&origin.name)?;
            batch.carry_choice(origin, &occurrence.name)?;
            report.reason = Some(format!("moved from {}", origin.name));
        }
        let before = origin.or(former).map(|item| item.metadata).unwrap_or_default();
        occurrence.metadata = self.with_own(overlaid(before, occurrence.metadata));
        match batch.has_content(hash)? {
            true => batch.replace_known(occurrence, hash)?,
            false => batch.replace(occurrence, part.content.clone())?,
        }
        Ok(report)
    }

    /// Reports and remembers a refusal of a file, or of a member of it.
    pub(super) fn refuse(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        name: Name,
        stamp: Option<Stamp>,
        refusal: Refusal,
    ) -> Result<()> {
        let report = Report::refused(name.clone(), &refusal, input.is_named() && name == input.name);
        let suffix_bytes = name.as_bytes().len().saturating_sub(input.path.as_os_str().len());
        let failure = Failure { refusal, stamp, is_skipped: report.status == Status::Skipped, suffix_bytes };
        self.news.add(input, report);
        // A mistyped path is not worth remembering.
        if stamp.is_none() && is_absent(&input.path) {
            return Ok(());
        }
        batch.set_failure(&name, &failure)
    }

    pub(super) fn with_own(&self, mut metadata: Metadata) -> Metadata {
        metadata.extend(self.metadata.clone());
        metadata
    }
}

/// An item's metadata, with what its file now says on top. The title and dates of another URL do not stay.
pub(super) fn overlaid(mut before: Metadata, now: Metadata) -> Metadata {
    if before.get(Provenance::URL).zip(now.get(Provenance::URL)).is_some_and(|(old, new)| old != new) {
        for key in [
            Provenance::SITE,
            Provenance::DATE,
            Provenance::UPLOADED,
            Provenance::TITLE,
            Provenance::UPLOADER,
        ] {
            before.remove(key);
        }
    }
    before.extend(now);
    before
}

fn name_of(input: &Input, part: &Part) -> Name {
    part.member.as_ref().map_or_else(|| input.name.clone(), |member| input.name.member(member))
}

/// The items of a file that is no archive, or is none any more.
fn items(batch: &mut Batch, input: &Input) -> Result<Vec<Item>> {
    #[cfg(feature = "archives")]
    batch.forget_archive(&input.name)?;
    Ok(batch.file_at(&input.place())?.1)
}
