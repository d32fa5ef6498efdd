use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::time::{Duration, UNIX_EPOCH};

use super::{Shelf, refusal};
use crate::db::Presence::{Missing, Offline, Present};
use crate::db::{Db, Mismatch, RelocateOptions, Relocation, Result, RootError, Verdict};

impl Shelf {
    fn relocate(&self, old: &str, new: &str, choose: fn(&mut RelocateOptions)) -> Result<Relocation> {
        let mut options = RelocateOptions::default();
        choose(&mut options);
        self.db.relocate(self.path(old), self.path(new), &options)
    }

    fn set_time(&self, path: &str, time: Duration) {
        File::options().write(true).open(self.path(path)).unwrap().set_modified(UNIX_EPOCH + time).unwrap();
    }
}

#[test]
fn a_move_keeps_all_else_and_outlasts_every_rebuild() {
    let shelf = Shelf::new();
    [("old/a", 1), ("old/b", 1), ("old/sub/z#x/y", 9), ("older/c", 5)]
        .iter()
        .for_each(|&(it, len)| shelf.add(it, len));
    let mut batch = shelf.db.write().unwrap();
    batch.mark(shelf.path("old/a"), shelf.path("old/sub/z#x/y"), Verdict::Same).unwrap();
    batch.keep(shelf.path("old/b")).unwrap();
    batch.commit().unwrap();
    let (before, cluster) = (shelf.items(), shelf.db.read().unwrap().clusters().unwrap().remove(0));
    shelf.rename("old", "new");
    symlink("new", shelf.path("old")).unwrap();

    let planned = shelf.relocate("old", "new", |it| it.dry_run = true).unwrap();
    assert_eq!(shelf.items(), before);
    assert_eq!(shelf.relocate("old/", "new/", |_| ()).unwrap(), planned);
    assert_eq!(shelf.names(), ["new/a", "new/b", "new/sub/z#x/y", "older/c"]);
    let after = shelf.items();
    assert_eq!(after[2].place, Some(shelf.locate("new/sub/z").0));
    assert!(
        before.iter().zip(&after).all(|(old, new)| (old.hash, &old.metadata) == (new.hash, &new.metadata))
    );

    let check = |db: &Db| {
        let store = db.read().unwrap();
        assert!(
            store.items().map(Result::unwrap).eq(after.clone()) && Db::verify(db.path()).unwrap().is_sound()
        );
        let now = store.clusters().unwrap().remove(0);
        assert_eq!((now.id, now.members.len()), (cluster.id, cluster.members.len()));
        assert_eq!(shelf.short(&now.keep().item.name), "new/b");
    };
    check(&shelf.db);
    let merged = Shelf::new();
    merged.db.merge(&shelf.db.read().unwrap()).unwrap();
    check(&merged.db);
    fs::remove_file(shelf.path("store/catalog.redb")).unwrap();
    Db::repair(shelf.path("store")).unwrap();
    let repaired = Db::open(shelf.path("store")).unwrap();
    check(&repaired);
    repaired.compact().unwrap();
    check(&repaired);
}

#[test]
fn a_wrong_target_is_refused_with_its_cause() {
    let shelf = Shelf::new();
    ["old/a", "old/b"].iter().for_each(|path| shelf.add(path, 1));
    let cause = || match refusal(shelf.relocate("old", "new", |_| ())) {
        RootError::WrongTarget { found, stored: 2, mismatch, .. } => (found, mismatch),
        other => panic!("{other}"),
    };
    assert!(matches!(refusal(shelf.relocate("old", "new", |_| ())), RootError::NoTarget { .. }));
    assert!(matches!(refusal(shelf.relocate("ol", "old", |_| ())), RootError::NothingStored(_)));
    shelf.write("new/a", 2);
    assert_eq!(cause(), (0, Mismatch::OtherSize));
    refusal(shelf.relocate("old", "new", |it| (it.partial, it.size_only) = (true, true)));
    shelf.write("new/a", 1);
    shelf.set_time("new/a", Duration::from_secs(5));
    assert_eq!(cause(), (0, Mismatch::OtherTime));
    shelf.rename("old/a", "new/a");
    assert_eq!(cause(), (1, Mismatch::Absent));
    assert_eq!(shelf.names(), ["old/a", "old/b"]);

    assert_eq!(shelf.relocate("old", "new", |it| it.partial = true).unwrap().left.len(), 1);
    assert_eq!(shelf.names(), ["new/a", "old/b"]);
}

#[test]
fn a_copy_whose_times_are_rounded_or_lost_is_unchanged_afterwards() {
    let shelf = Shelf::new();
    for (path, time_ms) in [("ext4/a", 100_567), ("fat/a", 102_000), ("untimed/a", 104_000)] {
        shelf.write(path, 1);
        shelf.set_time(path, Duration::from_millis(time_ms));
    }
    shelf.store("ext4/a", None);
    shelf.relocate("ext4", "fat", |_| ()).unwrap();
    assert_eq!(shelf.presences(), [Present]);
    refusal(shelf.relocate("fat", "untimed", |_| ()));
    shelf.relocate("fat", "untimed", |it| it.size_only = true).unwrap();
    assert_eq!((shelf.names(), shelf.presences()), (vec!["untimed/a".into()], vec![Present]));
}

#[test]
fn a_part_of_a_root_moves_within_it_or_out_of_it() {
    let shelf = Shelf::new();
    ["r/a", "r/s/a", "r/s/s/a", "r/t/z#1"].iter().zip(1..).for_each(|(path, len)| shelf.add(path, len));
    for (from, to) in [("r/s/a", "r/u/a"), ("r/s/s/a", "r/u/s/a"), ("r/t/z", "r/y")] {
        shelf.rename(from, to);
    }
    shelf.relocate("r/s", "r/u", |_| ()).unwrap();
    shelf.relocate("r/t/z", "r/y", |_| ()).unwrap();
    assert_eq!(shelf.items()[1].place, Some(shelf.locate("r/u/a").0));
    shelf.rename("r/u", "out");
    assert_eq!(shelf.presences(), [Present, Missing, Missing, Present]);
    shelf.relocate("r/u", "out", |_| ()).unwrap();
    assert_eq!(shelf.items()[0].place, Some(shelf.locate("out/a").0));

    // One file takes the name that another leaves.
    shelf.rename("out/s/a", "out/s/s/a");
    shelf.rename("out/a", "out/s/a");
    shelf.relocate("out", "out/s", |_| ()).unwrap();
    assert_eq!(shelf.names(), ["out/s/a", "out/s/s/a", "r/a", "r/y#1"]);
    assert_eq!(shelf.presences(), [Present; 4]);
}

#[test]
fn of_two_drives_only_the_one_that_moved_is_followed() {
    let shelf = Shelf::new();
    for (len, volume) in [(1, "stays"), (2, "moves")] {
        shelf.write("m/a", len);
        shelf.store("m/a", Some(volume));
    }
    shelf.store("m/a", Some("its backup"));
    shelf.rename("m", "n");
    assert!(matches!(refusal(shelf.relocate("m", "n", |_| ())), RootError::SeveralDrives { .. }));

    let roots = shelf.items().into_iter().map(|item| item.place.unwrap().root);
    let drive = roots.filter(|root| root.volume.as_deref() == Some("moves")).find_map(|root| root.drive());
    shelf
        .db
        .relocate(shelf.path("m"), shelf.path("n"), &RelocateOptions { drive, ..Default::default() })
        .unwrap();
    assert_eq!(shelf.names(), ["m/a", "m/a@", "n/a"]);
    assert_eq!(shelf.presences(), [Offline, Offline, Present]);
}

#[test]
fn a_new_drive_at_the_old_path_takes_over_even_after_an_ingest() {
    let shelf = Shelf::new();
    ["m/a", "m/b"].iter().for_each(|path| shelf.write(path, 1));
    ["m/a", "m/b"].iter().for_each(|path| shelf.store(path, Some("worn out")));
    shelf.store("m/a", None);
    assert_eq!(shelf.relocate("m", "m", |_| ()).unwrap().moved.len(), 2);
    assert_eq!(shelf.names(), ["m/a@", "m/b"]);
    assert_eq!(shelf.presences(), [Present; 2]);
    assert_eq!(shelf.relocate("m", "m", |_| ()).unwrap(), Relocation::default());
}
