//! Writers take turns, across threads, handles and processes, and readers never wait.

use std::process::{Child, Command, Stdio};
use std::time::Duration;
use std::{env, thread};

use rayon::prelude::*;
use simdb::{Db, Error, Space, StoreError};

use crate::stores::{Outcome, names, set, store};

#[test]
fn writers_with_their_own_handles_lose_nothing_and_readers_see_whole_batches() -> Outcome {
    let folder = tempfile::tempdir()?;
    let write = || -> simdb::Result<()> {
        let db = Db::open_or_create(folder.path(), Space::euclidean(2))?;
        for _ in 0..15 {
            let mut batch = db.write()?;
            let count = batch.info()?.items as u32;
            (count..count + 2).try_for_each(|number| batch.insert(number.to_string(), set(number)))?;
            batch.commit()?;
            assert_eq!(Db::open(folder.path())?.read()?.search(&set(0)).run()?.len() % 2, 0);
        }
        Ok(())
    };
    let outcomes = thread::scope(|scope| [(); 3].map(|()| scope.spawn(write)).map(|writer| writer.join()));
    for outcome in outcomes {
        outcome.map_err(|_| "a writer panicked")??;
    }
    assert_eq!(names(&Db::open(folder.path())?.read()?)?.len(), 90);
    Ok(())
}

#[test]
fn a_writer_gives_up_after_its_time_out_and_a_reader_goes_ahead() -> Outcome {
    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &["a"])?;
    let batch = db.write()?;
    let handles = [db.clone(), Db::open(folder.path())?];
    for other in &handles {
        assert_eq!(names(&other.read()?)?, ["a"]);
        let impatient = other.clone().with_write_timeout(Duration::from_millis(20));
        assert!(matches!(impatient.write(), Err(Error::Store(StoreError::Busy { .. }))));
    }
    drop(batch);
    handles.iter().try_for_each(|other| other.write()?.commit())?;
    Ok(())
}

#[test]
fn checking_and_inserting_is_one_step_even_from_a_rayon_pool() -> Outcome {
    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &[])?;
    let upload = |number: u32| {
        let mut batch = db.write()?;
        if batch.search(&set(number % 20)).within(0.0).run()?.is_empty() {
            batch.insert(number.to_string(), set(number % 20))?;
        }
        batch.commit()
    };
    rayon::ThreadPoolBuilder::new()
        .num_threads(4)
        .build()?
        .install(|| (0..80).into_par_iter().try_for_each(upload))?;
    assert_eq!(db.read()?.info()?.items, 20);
    Ok(())
}

/// The test below runs this in processes of its own.
#[test]
#[ignore = "a part of another test"]
fn child_writer() -> Outcome {
    let Some(folder) = env::var_os("SIMDB_CHILD_STORE") else { return Ok(()) };
    let db = Db::open(folder)?;
    loop {
        let mut batch = db.write()?;
        let count = batch.info()?.items as u32;
        (count..count + 2).try_for_each(|number| batch.insert(number.to_string(), set(number)))?;
        batch.commit_deferred()?;
    }
}

struct KilledOnDrop(Child);

impl Drop for KilledOnDrop {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn a_writer_gets_in_between_processes_that_never_pause_and_after_they_are_killed() -> Outcome {
    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &[])?;
    let mut command = Command::new(env::current_exe()?);
    command.args(["--ignored", "child_writer"]).env("SIMDB_CHILD_STORE", folder.path()).stdout(Stdio::null());
    let mut seen = 0;
    for _ in 0..5 {
        let mut children = [KilledOnDrop(command.spawn()?), KilledOnDrop(command.spawn()?)];
        let goal = seen + 20;
        while seen < goal {
            assert!(children.iter_mut().all(|child| matches!(child.0.try_wait(), Ok(None))));
            let batch = db.write()?;
            assert!(batch.info()?.items >= seen);
            seen = batch.info()?.items;
        }
        drop(children);
        let count = names(&Db::open(folder.path())?.read()?)?.len() as u64;
        assert!(count >= seen && count.is_multiple_of(2), "{count} items after {seen}");
    }
    db.write()?.commit_deferred()?;
    assert!(Db::verify(folder.path())?.is_sound());
    Ok(())
}
