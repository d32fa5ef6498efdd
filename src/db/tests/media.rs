//! Disks that cannot be written or locked, writers that wait, and stores of other versions.

use std::thread;

use super::answers::items;
use super::fixtures::{set, sets};
use super::ordeal::{Process, STORE};
use crate::db::records::{COLUMNS, SPACE};
use crate::db::{Db, Error, Result};
use crate::picture::Descriptor;
use crate::points::Space;
use crate::store::{SimulatedDisk, Store, StoreError, encode};

fn add(db: &Db, name: &str) -> Result<()> {
    let mut batch = db.write()?;
    batch.insert(name, set(100, 1))?;
    batch.commit()
}

#[test]
fn read_only_media_give_the_last_commit_of_a_writer_that_lost_power() -> Result<()> {
    let writer = Process::on(sets(2).after_kill());
    add(writer.db()?, "last")?;
    for seed in 0..20 {
        let reader = Process::on(writer.disk.now().after_power_loss(seed));
        reader.disk.set_read_only(true);
        assert_eq!(items(reader.db()?)?, items(writer.db()?)?);
        let refusal = add(reader.db()?, "more").unwrap_err().to_string();
        assert!(refusal.contains("a copy of it can be changed"), "{refusal}");
    }
    Ok(())
}

#[test]
fn without_locks_a_store_is_read_and_never_written() -> Result<()> {
    let process = Process::on(sets(2).after_kill());
    process.disk.set_lockless();
    assert_eq!(process.db()?.read()?.info()?.items, 2);
    let (outcome, changes) = process.disk.record(|| add(process.db()?, "more"));
    assert!(matches!(outcome, Err(Error::Store(StoreError::NoLocks(_)))));
    assert!(changes.iter().all(|change| change.call.contains("open")));
    let created = Db::create_on(process.disk.shared(), "/new".as_ref(), Space::euclidean(2));
    assert!(matches!(created, Err(Error::Store(StoreError::NoLocks(_)))));
    Ok(())
}

#[test]
fn writers_get_their_turns_in_the_order_in_which_they_came() -> Result<()> {
    let process = Process::on(sets(0).after_kill());
    let take_number = |db: &Db| {
        let mut batch = db.write()?;
        let number = batch.info()?.items;
        batch.insert(number.to_string(), set(0, 1))?;
        batch.commit().map(|()| number)
    };
    let (db, disk) = (process.db()?, &process.disk);
    let batch = db.write()?;
    thread::scope(|scope| {
        let waiters = [(); 4].map(|()| {
            let (other, locks) = (Db::open_on(disk.shared(), STORE.as_ref()).unwrap(), disk.lock_count());
            let waiter = scope.spawn(move || take_number(&other).unwrap());
            while disk.lock_count() == locks {
                thread::yield_now();
            }
            waiter
        });
        // It asks again at once, as a long ingest does.
        batch.commit()?;
        assert_eq!(take_number(db)?, 4);
        assert_eq!(waiters.map(|waiter| waiter.join().unwrap()), [0, 1, 2, 3]);
        Ok(())
    })
}

#[test]
fn a_store_of_another_version_of_a_descriptor_is_refused() -> Result<()> {
    for descriptor in Descriptor::ALL {
        let space = Space { tag: format!("{descriptor}/0"), ..descriptor.space() };
        let disk = SimulatedDisk::default().shared();
        let created = Db::create_on(disk.clone(), STORE.as_ref(), space.clone());
        assert!(matches!(created, Err(Error::OtherDescriptor { .. })));
        Store::create(disk.clone(), STORE.as_ref(), &COLUMNS, (SPACE, &encode(&space)?))?;
        let refusal = Db::open_on(disk, STORE.as_ref()).unwrap_err().to_string();
        assert!(refusal.contains(&space.tag) && refusal.contains(&descriptor.space().tag), "{refusal}");
    }
    let own = Space { tag: "structure/of-proteins".into(), ..Space::euclidean(3) };
    Db::create_on(SimulatedDisk::default().shared(), STORE.as_ref(), own).map(drop)
}
