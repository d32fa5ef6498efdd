//! One run: reading, committing and maintenance, each going on while the others do.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{mem, panic, thread};

use super::plan::Input;
use super::progress::Monitor;
use super::queue::{in_order, jobs};
use super::reader::Reader;
use super::target::Target;
use super::writer::Writer;
use super::{IngestError, Summary};
use crate::db::{Error, Result};

/// How far each thread may run ahead of the oldest unfinished job, which bounds the memory that waiting results take.
/// A video shrinks to little, and can take long; a table stays as large as it is.
const VIDEO_JOBS_AHEAD: usize = 8;
const TABLE_JOBS_AHEAD: usize = 1;

/// Stores the inputs. Unless `defer`, clusters are current when it returns uncancelled.
pub(super) fn run<'a>(
    inputs: &'a [Input],
    reader: &Reader,
    writer: Writer<'a>,
    defer: bool,
) -> Result<Summary, IngestError> {
    let Reader { target, monitor, .. } = *reader;
    // Maintenance stays on this thread, so that it runs in the caller's rayon pool if there is one.
    let (jobs, threads) = (split(inputs), rayon::current_num_threads());
    let (on_commit, commits) = mpsc::channel();
    thread::scope(|scope| {
        let storing = scope.spawn(move || store(jobs, threads, reader, writer, on_commit));
        let followed = if defer { Ok(()) } else { follow(&commits, target, monitor) };
        let followed = followed.inspect_err(|_| monitor.stop());
        let mut summary = storing.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        followed?;
        summary.is_cancelled = monitor.was_stopped();
        Ok(summary)
    })
}

/// Runs of inputs whose unread files are worth decoding together. Settled ones ride along, to keep their order.
fn split(inputs: &[Input]) -> Vec<&[Input]> {
    let unread: Vec<usize> = (0..inputs.len()).filter(|&place| inputs[place].settled.is_none()).collect();
    let jobs = jobs(unread.iter().map(|&place| inputs[place].size_bytes()));
    let ends = jobs.into_iter().map(|job| unread[job.end - 1] + 1).chain([inputs.len()]);
    let mut start = 0;
    ends.map(|end| &inputs[mem::replace(&mut start, end)..end]).collect()
}

/// Reads and commits. After an error or a cancellation, whatever has been read is still committed.
fn store<'a>(
    jobs: Vec<&'a [Input]>,
    threads: usize,
    reader: &Reader,
    mut writer: Writer<'a>,
    on_commit: Sender<()>,
) -> Result<Summary, IngestError> {
    let monitor = reader.monitor;
    let commit = |writer: &mut Writer| writer.commit().map(|()| _ = on_commit.send(()));
    let mut outcome = Ok(());
    let jobs = jobs.into_iter().take_while(|_| !monitor.should_stop());
    let read = |inputs| reader.read(inputs).inspect_err(|_| monitor.stop());
    let ahead = if reader.parse.is_some() { TABLE_JOBS_AHEAD } else { VIDEO_JOBS_AHEAD };
    in_order(jobs, threads, threads * ahead, read, |findings| {
        let taken = findings.map_or(Ok(()), |findings| findings.map(|findings| writer.extend(findings)));
        let taken = taken.and_then(|()| if writer.is_due() { Ok(commit(&mut writer)?) } else { Ok(()) });
        if taken.is_err() && outcome.is_ok() {
            monitor.stop();
            outcome = taken;
        }
    });
    monitor.finish_reading();
    let committed = if writer.has_work() || !monitor.was_stopped() { commit(&mut writer) } else { Ok(()) };
    outcome?;
    committed?;
    Ok(writer.into_summary())
}

/// Runs maintenance after each commit, or after several if it falls behind, until the last.
fn follow(commits: &Receiver<()>, target: &Target, monitor: &Monitor) -> Result<()> {
    while commits.recv().is_ok() && !monitor.should_stop() {
        commits.try_iter().for_each(drop);
        let Some(db) = target.get_or_create()? else { continue };
        let maintained = db.maintain_with(|progress| {
            monitor.matched(progress);
            if monitor.should_stop() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        if !matches!(maintained, Err(Error::Cancelled)) {
            maintained?;
        }
    }
    Ok(())
}
