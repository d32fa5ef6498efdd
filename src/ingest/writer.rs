//! Commits findings in the order of the input, and reports them.

use std::mem;
use std::time::{Duration, Instant};

use super::claims::Claims;
use super::finding::{Finding, Refusal};
use super::moves::Moves;
use super::plan::Input;
use super::target::Target;
use super::{Report, Status, Summary};
use crate::db::{Batch, Metadata, Name, Occurrence, Result, Stamp};
use crate::picture::Video;

/// A kill loses about this much work, and the syncs of a commit cost a small part of it.
const COMMIT_INTERVAL: Duration = Duration::from_secs(3);

/// Bounds the memory that waiting videos take, and the time for which other writers are kept out.
const COMMIT_VIDEOS: usize = 256;

/// The findings that wait for the next commit.
pub(super) struct Writer<'a> {
    target: &'a Target,
    claims: &'a Claims,
    metadata: &'a Metadata,
    on_report: &'a mut (dyn FnMut(&Report) + Send),
    waiting: Vec<(&'a Input, Finding)>,
    waiting_videos: usize,
    last_commit: Instant,
    moves: Moves,
    summary: Summary,
}

impl<'a> Writer<'a> {
    pub(super) fn new(
        target: &'a Target,
        claims: &'a Claims,
        metadata: &'a Metadata,
        on_report: &'a mut (dyn FnMut(&Report) + Send),
    ) -> Writer<'a> {
        Writer {
            target,
            claims,
            metadata,
            on_report,
            waiting: Vec::new(),
            waiting_videos: 0,
            last_commit: Instant::now(),
            moves: Moves::default(),
            summary: Summary::default(),
        }
    }

    pub(super) fn extend(&mut self, findings: Vec<(&'a Input, Finding)>) {
        self.waiting_videos +=
            findings.iter().filter(|(_, it)| matches!(it, Finding::Read(_, Ok(_)))).count();
        self.waiting.extend(findings);
    }

    /// Whether there is something to commit that does not leave a new store empty.
    pub(super) fn has_work(&self) -> bool {
        self.waiting_videos > 0 || (self.target.exists() && !self.waiting.is_empty())
    }

    pub(super) fn is_due(&self) -> bool {
        self.has_work()
            && (self.waiting_videos >= COMMIT_VIDEOS || self.last_commit.elapsed() >= COMMIT_INTERVAL)
    }

    pub(super) fn commit(&mut self) -> Result<()> {
        let (db, findings) = (self.target.get_or_create()?, mem::take(&mut self.waiting));
        self.waiting_videos = 0;
        // A run that changes nothing takes no turn to write.
        let mut batch = None;
        let mut reports = Vec::with_capacity(findings.len());
        for (input, finding) in &findings {
            let is_change =
                matches!(finding, Finding::Read(..) | Finding::Unchanged { lacks_metadata: true, .. });
            if is_change && batch.is_none() {
                batch = Some(db.write()?);
            }
            let mut report = report(input, finding);
            if let Some(batch) = &mut batch {
                self.apply(batch, input, finding, &mut report)?;
            }
            reports.push(report);
        }
        batch.map_or(Ok(()), Batch::commit_deferred)?;
        self.last_commit = Instant::now();

        for ((_, finding), report) in findings.iter().zip(&reports) {
            if let Finding::Read(_, Ok(video)) = finding {
                self.claims.release(video.facts().hash);
            }
            self.summary.add(report);
            (self.on_report)(report);
        }
        Ok(())
    }

    pub(super) fn into_summary(self) -> Summary {
        self.summary
    }

    fn apply(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        finding: &Finding,
        report: &mut Report,
    ) -> Result<()> {
        match finding {
            Finding::Unchanged { lacks_metadata: true, .. } => match batch.item(&report.name)? {
                Some(item) => batch.set_metadata(item.name, self.with_own(item.metadata)),
                None => Ok(()),
            },
            Finding::Unchanged { .. } | Finding::Unread(_) => Ok(()),
            Finding::Read(stamp, Ok(video)) => self.store(batch, input, *stamp, video, report),
            Finding::Read(stamp, Err(refusal)) => refuse(batch, &report.name, *stamp, refusal),
        }
    }

    fn store(
        &mut self,
        batch: &mut Batch,
        input: &Input,
        stamp: Stamp,
        video: &Video,
        report: &mut Report,
    ) -> Result<()> {
        let (hash, former) = (video.facts().hash, batch.item(&report.name)?);
        let is_unchanged = former.as_ref().is_some_and(|former| former.hash == hash);
        let origin = if is_unchanged { None } else { self.moves.origin(batch, hash, stamp)? };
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
        let mut occurrence = Occurrence::new(&report.name).at(input.place(), stamp);
        occurrence.metadata = self.with_own(origin.or(former).map(|item| item.metadata).unwrap_or_default());
        batch.replace(occurrence, video.clone())
    }

    fn with_own(&self, mut metadata: Metadata) -> Metadata {
        metadata.extend(self.metadata.clone());
        metadata
    }
}

fn refuse(batch: &mut Batch, name: &Name, stamp: Stamp, refusal: &Refusal) -> Result<()> {
    if batch.item(name)?.is_some() {
        batch.remove(name)?;
    }
    refusal.lasting(stamp).map_or(Ok(()), |failure| batch.set_failure(name, &failure))
}

/// The report as far as it can be told without the store.
fn report(input: &Input, finding: &Finding) -> Report {
    let (status, reason, points, seconds) = match finding {
        &Finding::Unchanged { points, seconds, .. } => (Status::Unchanged, None, points, seconds),
        Finding::Read(_, Ok(video)) => {
            (Status::Added, flaw(video), video.point_count(), video.facts().seconds)
        }
        Finding::Unread(refusal) | Finding::Read(_, Err(refusal)) => {
            let status =
                if refusal.is_not_video && !input.is_named { Status::Skipped } else { Status::Failed };
            (status, Some(refusal.reason.as_str()), 0, 0.0)
        }
    };
    Report { name: (&input.path).into(), status, reason: reason.map(str::to_owned), points, seconds }
}

fn flaw(video: &Video) -> Option<&'static str> {
    let partial = video.facts().partial.then_some("cut off or damaged; stored as far as it goes");
    partial.or_else(|| video.is_blank().then_some("every frame is black or flat, so it matches nothing"))
}
