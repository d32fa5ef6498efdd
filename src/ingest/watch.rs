//! Picks, from one listing after another, the files that are worth an ingest.
//!
//! It polls, since notifications do not cross a network mount or outlast an unplugged drive. It goes by what it sees
//! change and not by the times of files, which are those of another machine's clock.

use std::collections::HashMap;
use std::path::PathBuf;
use std::thread;
use std::time::{Duration, Instant};

use super::input::{Input, Mention};
use super::progress::Monitor;
use crate::db::{Stamp, is_absent};
use crate::points::ContentHash;

/// A pause is at least this many times as long as the listing before it, however large or slow the folder.
const MIN_PAUSE_PER_LISTING: u32 = 20;
/// How often a pause asks whether the caller has had enough.
const NAP: Duration = Duration::from_millis(100);
/// A failure that may pass is tried again after this many looks, and after twice as many each further time.
const FIRST_RETRY_LOOKS: u64 = 12;

/// What is remembered of the last listing, and of nothing before it.
#[derive(Default)]
pub(super) struct Watch {
    files: HashMap<PathBuf, Sighting>,
    looks: u64,
}

struct Sighting {
    /// Of the file and its sidecars, and whether the listing has ruled it out.
    state: (Option<Stamp>, Option<ContentHash>, bool),
    /// The look at which to take it, unless it changes first.
    due: u64,
    failures: u32,
}

impl Watch {
    /// The files that are as they were at the last look and have not been taken so, and those that keep changing.
    pub(super) fn pick(&mut self, mut inputs: Vec<Input>) -> Vec<Input> {
        self.looks += 1;
        let mut files = HashMap::with_capacity(inputs.len());
        // A path that leads nowhere is a drive that may come back.
        inputs.retain(|it| it.stamp.is_some() || it.mention == Mention::Found || !is_absent(&it.path));
        inputs.retain_mut(|input| {
            let (state, last) =
                ((input.stamp, input.sidecars, input.settled.is_some()), self.files.remove(&input.path));
            input.is_growing = last.as_ref().is_some_and(|last| last.state.0 != state.0);
            let fresh = Sighting { state, due: self.looks + 1, failures: 0 };
            let sighting = last.filter(|last| last.state == state).unwrap_or(fresh);
            let is_due = sighting.due == self.looks;
            files.insert(input.path.clone(), sighting);
            is_due || (input.is_growing && input.settled.is_none())
        });
        self.files = files;
        inputs
    }

    /// Has files taken again later, although they do not change.
    pub(super) fn retry(&mut self, mut troubled: Vec<PathBuf>) {
        troubled.dedup();
        for path in troubled {
            if let Some(sighting) = self.files.get_mut(&path).filter(|sighting| sighting.due <= self.looks) {
                sighting.due = self.looks + (FIRST_RETRY_LOOKS << sighting.failures);
                sighting.failures += 1;
            }
        }
    }
}

/// Waits until the next look is due, or the run is stopped.
pub(super) fn pause(interval: Duration, listing: Duration, monitor: &Monitor) {
    let (begun, pause) = (Instant::now(), interval.max(listing * MIN_PAUSE_PER_LISTING));
    while let Some(left) = pause.checked_sub(begun.elapsed()).filter(|_| !monitor.should_stop()) {
        thread::sleep(left.min(NAP));
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::ingest::exclusions::Exclusions;
    use crate::ingest::listing::list;

    #[test]
    fn a_file_is_taken_once_it_has_settled_and_again_after_trouble() {
        let scratch = tempfile::tempdir().unwrap();
        let folder = scratch.path().canonicalize().unwrap().join("drive");
        let (file, paths) = (folder.join("a"), [(folder.clone(), Mention::Named)]);
        let (exclusions, monitor) =
            (Exclusions::new(&[], "".as_ref()).unwrap(), Monitor::new(&|_| (), &|| false));
        let look = |watch: &mut Watch| -> Vec<bool> {
            watch.pick(list(&paths, &exclusions, &monitor)).iter().map(|input| input.is_growing).collect()
        };
        let (watch, none) = (&mut Watch::default(), Vec::<bool>::new);
        assert_eq!([look(watch), look(watch)], [none(), none()]);

        fs::create_dir(&folder).unwrap();
        fs::write(&file, "1").unwrap();
        assert_eq!(look(watch), none());
        fs::write(&file, "12").unwrap();
        assert_eq!([look(watch), look(watch), look(watch)], [vec![true], vec![false], none()]);

        for looks in [FIRST_RETRY_LOOKS, 2 * FIRST_RETRY_LOOKS] {
            watch.retry(vec![file.clone()]);
            assert_eq!((1..100).find(|_| !look(watch).is_empty()), Some(looks));
        }
        fs::remove_dir_all(&folder).unwrap();
        assert!(look(watch).is_empty() && watch.files.is_empty());
    }

    #[cfg(feature = "archives")]
    #[test]
    fn a_record_that_was_cut_off_is_no_failure_once_its_crawler_has_gone_on() {
        use std::sync::atomic::{AtomicUsize, Ordering};

        use crate::{Db, Ingest, IngestProgress, Space, Status};

        let scratch = tempfile::tempdir().unwrap();
        let file = scratch.path().join("a.warc");
        let record =
            format!("WARC/1.0\r\nWARC-Type: warcinfo\r\nContent-Length: 200\r\n\r\n{:x<200}\r\n\r\n", "");
        let write_halves =
            |count: usize| fs::write(&file, &record.repeat(3)[..count * record.len() / 2]).unwrap();
        write_halves(3);
        let db = Db::open_or_create(scratch.path().join("store"), Space::video()).unwrap();
        let (looks, mut failures) = (AtomicUsize::new(0), 0);
        let summary = Ingest::new([&file])
            .watch(Duration::ZERO)
            .on_progress(|progress| {
                if progress == IngestProgress::Watching && looks.fetch_add(1, Ordering::SeqCst) == 1 {
                    write_halves(5);
                }
            })
            .on_report(|report| failures += usize::from(report.status == Status::Failed))
            .cancel_when(|| looks.load(Ordering::SeqCst) >= 3)
            .run(&db)
            .unwrap();
        assert_eq!((failures, summary.count(Status::Failed)), (1, 0));
    }
}
