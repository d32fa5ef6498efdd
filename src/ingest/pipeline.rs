//! One run: reading, committing and maintenance, each going on while the others do.

use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver, Sender};
use std::{panic, ptr, thread};

use super::IngestError;
use super::input::Input;
use super::job::Step;
use super::progress::Monitor;
use super::queue::in_order;
use super::reader::Reader;
use super::scanner::Scanner;
use super::target::Target;
use super::writer::Writer;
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
) -> Result<(), IngestError> {
    let Reader { target, monitor, .. } = *reader;
    // Maintenance stays on this thread, so that it runs in the caller's rayon pool if there is one.
    let threads = rayon::current_num_threads();
    let (on_commit, commits) = mpsc::channel();
    thread::scope(|scope| {
        let storing = scope.spawn(move || store(inputs, threads, reader, writer, on_commit));
        let followed = if defer { Ok(()) } else { follow(&commits, target, monitor) };
        let followed = followed.inspect_err(|_| monitor.stop());
        storing.join().unwrap_or_else(|cause| panic::resume_unwind(cause))?;
        Ok(followed?)
    })
}

/// Reads and commits. After an error or a cancellation, whatever has been read is still committed.
fn store<'a>(
    inputs: &'a [Input],
    threads: usize,
    reader: &Reader,
    mut writer: Writer<'a>,
    on_commit: Sender<()>,
) -> Result<(), IngestError> {
    let monitor = reader.monitor;
    let commit = |writer: &mut Writer| writer.commit().map(|()| _ = on_commit.send(()));
    let (mut scanned, mut outcome, mut cut_short) = (Ok(()), Ok(()), None);
    let scan = |offer: &dyn Fn(_)| {
        scanned = Scanner::new(reader, threads, offer).scan(inputs).inspect_err(|_| monitor.stop());
    };
    let read = |job| reader.read(job).inspect_err(|_| monitor.stop());
    let ahead = if reader.parse.is_some() { TABLE_JOBS_AHEAD } else { VIDEO_JOBS_AHEAD };
    in_order(scan, threads, threads * ahead, read, |steps| {
        // A job or a commit that failed leaves a gap, and a checkpoint must never get past one.
        if outcome.is_err() {
            return;
        }
        let taken = steps.transpose().and_then(|steps| {
            hand_on(steps.unwrap_or_default(), &mut cut_short, &mut writer);
            if writer.is_due() && !monitor.was_stopped() { Ok(commit(&mut writer)?) } else { Ok(()) }
        });
        if taken.is_err() {
            monitor.stop();
            outcome = taken;
        }
    });
    monitor.finish_reading();
    let committed = if writer.has_work() || !monitor.was_stopped() { commit(&mut writer) } else { Ok(()) };
    writer.finish();
    outcome?;
    Ok(scanned.and(committed)?)
}

/// Once a step of an input is left unfinished, because the run is stopped, so are all that follow it.
fn hand_on<'a>(steps: Vec<(&'a Input, Step)>, cut_short: &mut Option<&'a Input>, writer: &mut Writer<'a>) {
    for (input, step) in steps {
        match step.finish() {
            _ if cut_short.is_some_and(|last| ptr::eq(last, input)) => {}
            Some(finding) => writer.push(input, finding),
            None => *cut_short = Some(input),
        }
    }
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
