//! Runs a job on a simulated disk, and lets each of its calls fail, and the power go at each.

use std::cell::OnceCell;
use std::ops::ControlFlow::Continue;
use std::path::Path;
use std::sync::LazyLock;

use super::answers::{answers, derived, items};
use crate::db::{Content, Db, Error, Result};
use crate::picture::synthetic::Clip;
use crate::points::{PointSet, Space};
use crate::store::{Fault, Moment, SimulatedDisk, StoreError};

/// Where the tests keep their store.
pub(in crate::db) const STORE: &str = "/archive/store";

/// A search for a video costs more than all the other checks together, so only one case in so many has it.
const SEARCH_INTERVAL: usize = 11;

/// How many times the usual number of cases to run. `tools/torture` sets it.
pub(in crate::db) fn effort() -> usize {
    std::env::var("SIMDB_TORTURE").map_or(1, |rounds| rounds.parse().unwrap())
}

/// A program that uses a disk, with its handle on the store there.
pub(in crate::db) struct Process {
    pub(in crate::db) disk: SimulatedDisk,
    db: OnceCell<Db>,
}

impl Process {
    pub(in crate::db) fn on(disk: SimulatedDisk) -> Process {
        Process { disk, db: OnceCell::new() }
    }

    /// Opened at first use.
    pub(in crate::db) fn db(&self) -> Result<&Db> {
        if let Some(db) = self.db.get() {
            return Ok(db);
        }
        Db::open_on(self.disk.shared(), Path::new(STORE)).map(|db| self.db.get_or_init(|| db))
    }

    /// Creates the store, unless it is there.
    pub(in crate::db) fn create(&self, space: Space) -> Result<()> {
        match Db::create_on(self.disk.shared(), Path::new(STORE), space) {
            Err(Error::Store(StoreError::Exists(_))) => Ok(()),
            created => created.map(drop),
        }
    }

    fn restarted(self) -> Process {
        Process::on(self.disk)
    }
}

/// The disk once a new store has been made and filled, and its process has ended.
pub(in crate::db) fn prepared(space: Space, fill: impl FnOnce(&Db) -> Result<()>) -> Moment {
    let process = Process::on(SimulatedDisk::default());
    process.create(space).and_then(|()| fill(process.db()?)).unwrap();
    process.restarted().disk.now()
}

/// What the tests report: the number of cases that passed, or the first that did not.
pub(in crate::db) type Finding<T = usize> = std::result::Result<T, String>;

type Job<'a> = &'a dyn Fn(&Process) -> Result<()>;

/// A job that changes the items in one step or not at all, and that can be run again.
///
/// Whatever befalls it, the store has the items from before or those from after, and the latter once the job
/// has returned. Running it again then leads to the answers of an undisturbed run, and a further commit lasts.
pub(in crate::db) struct Ordeal<'a> {
    start: &'a Moment,
    job: Job<'a>,
    /// The store that the job makes or changes.
    target: &'a Path,
    /// `None` if there was no store that could be read.
    before: Option<String>,
    after: String,
    derived: String,
    answers: String,
    /// The calls of an undisturbed run.
    call_count: usize,
    /// Only at one call in so many is the job made to fail, or run again.
    interval: usize,
    /// The disk before each change, and whether the job had returned by then.
    moments: Vec<(Moment, bool)>,
}

impl<'a> Ordeal<'a> {
    pub(in crate::db) fn new(start: &'a Moment, job: Job<'a>) -> Ordeal<'a> {
        Ordeal::of(STORE, start, job)
    }

    pub(in crate::db) fn of(target: &'a str, start: &'a Moment, job: Job<'a>) -> Ordeal<'a> {
        let (disk, target) = (start.after_kill(), Path::new(target));
        let open = |disk: SimulatedDisk| Db::open_on(disk.shared(), target);
        let process = Process::on(disk.clone());
        let ((), during) = disk.record(|| job(&process).unwrap());
        let (call_count, returned) = (disk.calls(), disk.now());
        let ((), closing) = disk.record(|| drop(process));
        let later = [returned].into_iter().chain(closing).chain([disk.now()]).map(|moment| (moment, true));
        let moments = during.into_iter().map(|moment| (moment, false)).chain(later).collect();

        let before = open(start.after_kill()).and_then(|db| items(&db)).ok();
        let db = open(disk).unwrap();
        let [after, derived, answers] = [items, derived, answers].map(|ask| ask(&db).unwrap());
        Ordeal { start, job, target, before, after, derived, answers, call_count, interval: 1, moments }
    }

    /// For a job that takes long. It still loses power at every call, and enough effort does all the rest.
    pub(in crate::db) fn rerun_at_one_call_in(self, interval: usize) -> Ordeal<'a> {
        Ordeal { interval: interval.div_ceil(effort()), ..self }
    }

    /// Cuts the power at every change, in `case_count` ways in all or a few more.
    fn lose_power(&self, case_count: usize) -> Finding {
        self.lose_power_and_go_on(case_count, effort())
    }

    /// The same, without running the job again.
    pub(in crate::db) fn lose_power_only(&self, case_count: usize) -> Finding {
        self.lose_power_and_go_on(case_count, 0)
    }

    /// Going on costs many times more than looking, so it follows only some of the ways at each change.
    fn lose_power_and_go_on(&self, case_count: usize, ways_on: usize) -> Finding {
        let ways = (case_count * effort()).div_ceil(self.moments.len());
        for (number, (moment, has_returned)) in self.moments.iter().enumerate() {
            for seed in (number * ways..).take(ways) {
                let disk = moment.after_power_loss(seed as u64);
                let case = |cause| format!("power loss {seed} before {}: {cause}", moment.call);
                self.expect_whole(&disk, *has_returned).map_err(case)?;
                if seed % ways < ways_on && number.is_multiple_of(self.interval) {
                    self.go_on(Process::on(disk), seed).map_err(case)?;
                }
            }
        }
        Ok(ways * self.moments.len())
    }

    /// Kills the process at every change. The next one builds on what was not yet synced.
    fn kill(&self) -> Finding {
        for (seed, (moment, has_returned)) in self.moments.iter().enumerate() {
            let (disk, case) = (moment.after_kill(), |cause| format!("kill before {}: {cause}", moment.call));
            self.expect_whole(&disk, *has_returned).map_err(case)?;
            if seed.is_multiple_of(self.interval) {
                self.go_on(Process::on(disk), seed).map_err(case)?;
            }
        }
        Ok(self.moments.len())
    }

    /// Fails every call: alone or with all that follow, and going on with the same handle or a new one.
    fn fail_calls(&self) -> Finding {
        let ways = effort().min(8);
        for (call, way) in (0..self.call_count)
            .step_by(self.interval)
            .flat_map(|call| (call..call + ways).map(move |way| (call, way)))
        {
            let (count, fault) = ([1, usize::MAX][way / 2 % 2], [Fault::Broken, Fault::Full][way / 4 % 2]);
            let case = |cause| format!("{fault:?} for {count} calls from call {call}: {cause}");
            let process = Process::on(self.start.after_kill());
            process.disk.fail(call, count, fault);
            let outcome = (self.job)(&process);
            process.disk.stop_failing();
            if let Some(error) = outcome.as_ref().err().filter(|error| !is_refusal(error)) {
                return Err(case(format!("the error does not give the cause: {error}")));
            }
            let lost = process.disk.now().after_power_loss(way as u64);
            [&process.disk, &lost]
                .iter()
                .try_for_each(|disk| self.expect_whole(disk, outcome.is_ok()))
                .map_err(case)?;
            self.go_on(if way % 2 == 0 { process } else { process.restarted() }, way).map_err(case)?;
        }
        Ok(self.call_count.div_ceil(self.interval) * ways)
    }

    /// All three, with at least `case_count` power losses.
    pub(in crate::db) fn pass(&self, case_count: usize) {
        let counts = [self.lose_power(case_count), self.kill(), self.fail_calls()].map(Finding::unwrap);
        println!("{} power losses, {} kills, {} failed calls", counts[0], counts[1], counts[2]);
    }

    fn open(&self, disk: &SimulatedDisk) -> Result<Db> {
        Db::open_on(disk.shared(), self.target)
    }

    /// Looks as if the disk had been copied to read-only media.
    fn expect_whole(&self, disk: &SimulatedDisk, has_returned: bool) -> Finding<()> {
        disk.set_read_only(true);
        let found = self.open(disk).and_then(|db| items(&db));
        disk.set_read_only(false);
        match found {
            Ok(found) if found == self.after => Ok(()),
            found if !has_returned && found.as_ref().ok() == self.before.as_ref() => Ok(()),
            Ok(found) if Some(&found) == self.before.as_ref() => Err("a commit is lost".into()),
            Ok(found) => Err(format!("the items are neither those from before nor from after:\n{found}")),
            Err(error) => Err(error.to_string()),
        }
    }

    fn go_on(&self, process: Process, seed: usize) -> Finding<()> {
        let check = || {
            (self.job)(&process)?;
            let db = self.open(&process.disk)?;
            if let Some(damage) =
                Db::verify_on(process.disk.shared(), self.target, |_| Continue(()))?.damage.pop()
            {
                return Ok(Err(format!("going on leaves damage: {damage}")));
            }
            let is_searched = seed.is_multiple_of(SEARCH_INTERVAL);
            if derived(&db)? != self.derived || (is_searched && answers(&db)? != self.answers) {
                return Ok(Err("the answers are not those of an undisturbed run".into()));
            }
            let mut batch = db.write()?;
            batch.insert("further", further_content(db.space())?)?;
            batch.commit_deferred()?;
            let lost = process.disk.now().after_power_loss(seed as u64);
            let has_lasted = items(&self.open(&lost)?)? == items(&db)?;
            Ok(has_lasted.then_some(()).ok_or("a further commit is lost".into()))
        };
        check().map_err(|error: Error| format!("going on: {error}"))?
    }
}

/// A failing disk is never to be taken for a damaged store.
fn is_refusal(error: &Error) -> bool {
    match error {
        Error::AfterCommit(cause) => is_refusal(cause),
        other => matches!(other, Error::Store(StoreError::Io { .. })),
    }
}

fn further_content(space: &Space) -> Result<Content> {
    static VIDEO: LazyLock<Content> = LazyLock::new(|| Clip::black(0.3).video().into());
    Ok(if *space == Space::video() { VIDEO.clone() } else { PointSet::from_rows(&[[-1.0, -1.0]])?.into() })
}
