//! Jobs that are made in order, run in parallel, and have their results taken in order.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

/// How often the taker of results gets a turn while it waits for one.
const TICK: Duration = Duration::from_millis(200);

/// Runs `make` on a thread of its own, `work` on this many more, and `take` on this one: with each result in the
/// order of the jobs, and with `None` now and then while it waits.
///
/// `make` is held up until a thread is free for its job, so it is never more than one job ahead of the work. At
/// most `window` jobs are begun behind the one whose result is awaited.
///
/// The threads are not rayon's own: they mostly wait for ffmpeg, and maintenance needs rayon's meanwhile.
pub(super) fn in_order<J: Send, R: Send>(
    make: impl FnOnce(&dyn Fn(J)) + Send,
    threads: usize,
    window: usize,
    work: impl Fn(J) -> R + Sync,
    mut take: impl FnMut(Option<R>),
) {
    thread::scope(|scope| {
        let (offer, offered) = mpsc::sync_channel::<(J, Sender<R>)>(0);
        let (announce, awaited) = mpsc::sync_channel(window);
        // Only the workers hold this, so `make` cannot wait for ever on workers that have panicked.
        for offered in std::iter::repeat_n(Arc::new(Mutex::new(offered)), threads) {
            let next_job = move || offered.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
            let work = &work;
            scope.spawn(move || {
                while let Some((job, deliver)) = next_job() {
                    deliver.send(work(job)).ok();
                }
            });
        }
        scope.spawn(move || {
            make(&|job| {
                let (deliver, result) = mpsc::channel();
                if announce.send(result).is_ok() {
                    offer.send((job, deliver)).ok();
                }
            });
        });
        // A job without a result has panicked, and the scope passes that on.
        while let Some(result) = wait(&awaited, &mut take).and_then(|oldest| wait(&oldest, &mut take)) {
            take(Some(result));
        }
    });
}

fn wait<T, R>(channel: &Receiver<T>, take: &mut impl FnMut(Option<R>)) -> Option<T> {
    loop {
        match channel.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => take(None),
            received => return received.ok(),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Barrier;
    use std::sync::atomic::{AtomicUsize, Ordering};

    use super::*;

    #[test]
    fn results_come_in_order_and_work_stays_within_the_window() {
        let (window, overtaken) = (15, Barrier::new(2));
        let (started, mut taken) = (AtomicUsize::new(0), Vec::new());
        let work = |job| {
            started.fetch_add(1, Ordering::SeqCst);
            if job == 0 || job == window {
                overtaken.wait();
            }
            job
        };
        let take = |result| {
            taken.extend(result);
            assert!(started.load(Ordering::SeqCst) <= taken.len() + window + 1);
        };
        in_order(|offer| (0..100).for_each(offer), 2, window, work, take);
        assert_eq!(taken, Vec::from_iter(0..100));
    }
}
