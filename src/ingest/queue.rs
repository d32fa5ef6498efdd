//! Jobs that run in parallel, and whose results are taken in order.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use crate::source::batches;

/// How often the taker of results gets a turn while it waits for one.
const TICK: Duration = Duration::from_millis(200);

/// Splits files of these sizes into runs to decode together, with work for every thread even if they are few.
pub(super) fn jobs(sizes_bytes: impl IntoIterator<Item = u64>) -> Vec<Range<usize>> {
    let batches = batches(sizes_bytes);
    let files_per_thread = batches.last().map_or(1, |last| last.end.div_ceil(rayon::current_num_threads()));
    let split = |batch: Range<usize>| {
        batch
            .clone()
            .step_by(files_per_thread)
            .map(move |start| start..batch.end.min(start + files_per_thread))
    };
    batches.into_iter().flat_map(split).collect()
}

/// Does `work` on this many threads, and calls `take` on this one: with each result in the order of the
/// jobs, and with `None` now and then while it waits. At most `window` jobs are begun and not yet taken.
///
/// The threads are not rayon's own: they mostly wait for ffmpeg, and maintenance needs rayon's meanwhile.
pub(super) fn in_order<J: Send, R: Send>(
    jobs: impl IntoIterator<Item = J>,
    threads: usize,
    window: usize,
    work: impl Fn(J) -> R + Sync,
    mut take: impl FnMut(Option<R>),
) {
    let (offer, offered) = mpsc::channel::<(J, Sender<R>)>();
    let offered = Mutex::new(offered);
    let next_job = || offered.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
    thread::scope(|scope| {
        let offer = offer;
        let mut jobs = jobs.into_iter().map(|job| {
            let (deliver, result) = mpsc::channel();
            offer.send((job, deliver)).ok();
            result
        });
        let mut awaited: VecDeque<_> = jobs.by_ref().take(window).collect();
        for _ in 0..threads.min(awaited.len()) {
            scope.spawn(|| {
                while let Some((job, deliver)) = next_job() {
                    deliver.send(work(job)).ok();
                }
            });
        }
        while let Some(oldest) = awaited.front() {
            match oldest.recv_timeout(TICK) {
                Ok(result) => {
                    awaited.pop_front();
                    awaited.extend(jobs.next());
                    take(Some(result));
                }
                Err(RecvTimeoutError::Timeout) => take(None),
                // The job has panicked, and the scope passes that on.
                Err(RecvTimeoutError::Disconnected) => break,
            }
        }
    });
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_come_in_order_and_work_stays_within_the_window() {
        let (last_in_window, overtaken) = (15, Barrier::new(2));
        let (started, mut taken) = (AtomicUsize::new(0), Vec::new());
        let work = |job| {
            started.fetch_add(1, Ordering::SeqCst);
            if job == 0 || job == last_in_window {
                overtaken.wait();
            }
            job
        };
        in_order(0..100, 2, last_in_window + 1, work, |result| {
            taken.extend(result);
            assert!(started.load(Ordering::SeqCst) <= taken.len() + last_in_window + 1);
        });
        assert_eq!(taken, Vec::from_iter(0..100));
    }

    #[test]
    fn a_few_small_files_are_shared_among_the_threads() {
        rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(|| {
            assert_eq!(jobs([1; 5]), [0..3, 3..5]);
            assert_eq!(jobs([]), []);
        });
    }
}
