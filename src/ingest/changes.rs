//! What one finding changes in a store, and the reports that say so.

use std::collections::HashMap;

use super::finding::{Finding, Part, Refusal, Stored};
use super::moves::Moves;
use super::plan::{Input, is_from};
use super::{Report, Status};
use crate::db::{Batch, Content, Item, Metadata, Name, Occurrence, Result};

/// Applies the findings of one run.
pub(super) struct Changes<'a> {
    /// The caller's, for every item.
    metadata: &'a Metadata,
    moves: Moves,
    /// The items that were removed because their files hold them no more.
    pub(super) removed: usize,
}

impl<'a> Changes<'a> {
    pub(super) fn new(metadata: &'a Metadata) -> Changes<'a> {
        Changes { metadata, moves: Moves::default(), removed: 0 }
    }

    /// `reports` are those of [`reports`], and get their final status.
    pub(super) fn apply(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        finding: &Finding,
        reports: &mut [Report],
    ) -> Result<()> {
        match finding {
            Finding::Unread(_) => {}
            Finding::Unchanged(items) => {
                for stored in items.iter().filter(|stored| stored.lacks_metadata) {
                    if let Some(item) = batch.item(&stored.name)? {
                        batch.set_metadata(item.name, self.with_own(item.metadata))?;
                    }
                }
            }
            Finding::Read(stamp, Ok(harvest)) => {
                let mut formers: HashMap<Name, Item> =
                    input.items(batch)?.into_iter().map(|it| (it.name.clone(), it)).collect();
                for (part, report) in harvest.parts.iter().zip(reports) {
                    let occurrence = Occurrence::new(&report.name).at(input.place(), *stamp);
                    self.store(batch, occurrence, part, formers.remove(&report.name), report)?;
                }
                if harvest.parts.iter().any(|part| part.member.is_some()) {
                    batch.set_member_count(&(&input.path).into(), harvest.parts.len())?;
                }
                let mut gone: Vec<Name> = formers.into_keys().collect();
                gone.sort();
                self.removed += gone.len();
                gone.into_iter().try_for_each(|name| batch.remove(name))?;
            }
            Finding::Read(stamp, Err(refusal)) => {
                for item in input.items(batch)?.into_iter().filter(|item| !is_from(item, stamp)) {
                    batch.remove(item.name)?;
                }
                if let Some(failure) = refusal.lasting(*stamp) {
                    batch.set_failure(&(&input.path).into(), &failure)?;
                }
            }
        }
        Ok(())
    }

    fn store(
        &mut self,
        batch: &mut Batch,
        mut occurrence: Occurrence,
        part: &Part,
        former: Option<Item>,
        report: &mut Report,
    ) -> Result<()> {
        let hash = part.content.hash();
        let same = former.as_ref().filter(|former| former.hash == hash);
        let stamp = occurrence.stamp.filter(|_| same.is_none());
        let origin = stamp.map(|stamp| self.moves.origin(batch, hash, stamp)).transpose()?.flatten();
        let is_unchanged = same.is_some_and(|same| {
            part.metadata.iter().all(|(key, value)| same.metadata.get(key) == Some(value))
        });
        report.status = match (&former, &origin) {
            _ if is_unchanged => Status::Unchanged,
            (Some(_), _) => Status::Updated,
            (None, Some(_)) => Status::Moved,
            (None, None) => Status::Added,
        };
        if let Some(origin) = &origin {
            batch.remove(&origin.name)?;
            report.reason = Some(format!("moved from {}", origin.name));
        }
        let mut metadata = origin.or(former).map(|item| item.metadata).unwrap_or_default();
        metadata.extend(part.metadata.clone());
        occurrence.metadata = self.with_own(metadata);
        batch.replace(occurrence, part.content.clone())
    }

    fn with_own(&self, mut metadata: Metadata) -> Metadata {
        metadata.extend(self.metadata.clone());
        metadata
    }
}

/// Whether a finding can change the store.
pub(super) fn is_change(finding: &Finding) -> bool {
    match finding {
        Finding::Unchanged(items) => items.iter().any(|stored| stored.lacks_metadata),
        Finding::Unread(_) => false,
        Finding::Read(..) => true,
    }
}

/// A report for each item of a file, or one for a file that is refused, as far as can be told without the store.
pub(super) fn reports(input: &Input, finding: &Finding) -> Vec<Report> {
    let file = Name::from(&input.path);
    match finding {
        Finding::Unchanged(items) => items.iter().map(unchanged).collect(),
        Finding::Read(_, Ok(harvest)) => harvest.parts.iter().map(|part| added(&file, part)).collect(),
        Finding::Unread(refusal) | Finding::Read(_, Err(refusal)) => {
            let Refusal { reason, is_other_kind, .. } = refusal;
            let status = if *is_other_kind && !input.is_named { Status::Skipped } else { Status::Failed };
            vec![Report { name: file, status, reason: Some(reason.clone()), points: 0, seconds: 0.0 }]
        }
    }
}

fn unchanged(&Stored { ref name, points, seconds, .. }: &Stored) -> Report {
    Report { name: name.clone(), status: Status::Unchanged, reason: None, points, seconds }
}

fn added(file: &Name, part: &Part) -> Report {
    let (flaw, seconds) = match &part.content {
        Content::Video(video) => {
            let partial = video.facts().partial.then_some("cut off or damaged; stored as far as it goes");
            let blank = || video.is_blank().then_some("every frame is black or flat, so it matches nothing");
            (partial.or_else(blank), video.facts().seconds)
        }
        Content::Points(_) => (None, 0.0),
    };
    let name = part.member.as_ref().map_or_else(|| file.clone(), |member| file.member(member));
    Report { name, status: Status::Added, reason: flaw.map(Into::into), points: part.points(), seconds }
}
