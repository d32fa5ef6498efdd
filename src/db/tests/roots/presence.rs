use std::fs;
use std::os::unix::fs::symlink;

use super::{Shelf, refusal};
use crate::db::Presence::{Changed, Missing, Offline, Present, Unreadable};
use crate::db::{Filter, Result, RootError, RootState};

fn missing(shelf: &Shelf, filter: &Filter) -> Result<Vec<String>> {
    Ok(shelf.db.read()?.missing(filter)?.items.iter().map(|item| shelf.short(&item.name)).collect())
}

#[test]
fn only_a_file_that_is_certainly_gone_is_missing() {
    let shelf = Shelf::new();
    for path in ["r/changed", "r/deleted", "r/faulty/a", "r/kept", "r/link", "r/sub/a#1", "r/sub/a#2"] {
        shelf.add(path, 1);
    }
    shelf.write("r/changed", 2);
    ["r/deleted", "r/link"].iter().for_each(|file| fs::remove_file(shelf.path(file)).unwrap());
    ["r/faulty", "r/sub"].iter().for_each(|folder| fs::remove_dir_all(shelf.path(folder)).unwrap());
    // A loop is an error that even root gets.
    symlink("faulty", shelf.path("r/faulty")).unwrap();
    symlink("../unplugged/a", shelf.path("r/link")).unwrap();

    assert_eq!(shelf.presences(), [Changed, Missing, Unreadable, Present, Offline, Missing, Missing]);
    assert_eq!(missing(&shelf, &Filter::new()).unwrap(), ["r/deleted", "r/sub/a#1", "r/sub/a#2"]);
    assert_eq!(missing(&shelf, &Filter::new().under(shelf.path("r/sub"))).unwrap().len(), 2);
    assert_eq!(shelf.db.read().unwrap().missing(&Filter::new()).unwrap().unknown.len(), 2);
}

#[test]
fn nothing_is_missing_from_a_root_that_is_away() {
    let shelf = Shelf::new();
    ["drive/a", "home/a", "home/b"].iter().for_each(|path| shelf.add(path, 1));
    fs::remove_file(shelf.path("home/b")).unwrap();
    let is_refused = |expected| {
        assert_eq!(shelf.presences(), [Offline, Present, Missing]);
        assert_eq!(missing(&shelf, &Filter::new().under(shelf.path("home"))).unwrap(), ["home/b"]);
        matches!(refusal(missing(&shelf, &Filter::new())), RootError::Offline { state, .. } if state == expected)
    };
    shelf.rename("drive", "drawer");
    assert!(is_refused(RootState::Gone));
    fs::create_dir(shelf.path("drive")).unwrap();
    assert!(is_refused(RootState::Empty));
    shelf.write("drive/stranger", 1);
    assert!(matches!(refusal(missing(&shelf, &Filter::new())), RootError::Deserted(_)));

    shelf.rename("drawer/a", "drive/a");
    assert_eq!(missing(&shelf, &Filter::new()).unwrap(), ["home/b"]);
}

#[test]
fn two_drives_at_one_path_both_keep_their_files_and_names() {
    let shelf = Shelf::new();
    ["m/a", "m/z"].iter().for_each(|path| shelf.write(path, 1));
    ["m/a", "m/z#1"].iter().for_each(|path| shelf.store(path, Some("the other drive")));
    for _ in 0..2 {
        ["m/a", "m/z#2"].iter().for_each(|path| shelf.store(path, None));
        assert_eq!(shelf.names(), ["m/a", "m/a@", "m/z#1", "m/z@#2"]);
    }
    assert_eq!(shelf.presences(), [Offline, Present, Offline, Present]);
    let members: Vec<_> = shelf.db.read().unwrap().clusters().unwrap().remove(0).members;
    assert_eq!(members[0].presence, Present);
    let state = RootState::Replaced;
    assert!(
        matches!(refusal(missing(&shelf, &Filter::new())), RootError::Offline { state: it, .. } if it == state)
    );

    let (store, other) =
        (shelf.db.read().unwrap(), shelf.items().remove(0).place.unwrap().root.drive().unwrap());
    assert!(matches!(
        refusal(store.items_of_root(shelf.path("m"), &Filter::new())),
        RootError::SeveralDrives { .. }
    ));
    let mut batch = shelf.db.write().unwrap();
    for item in store.items_of_root(shelf.path("m"), &Filter::new().drive(&other)).unwrap() {
        batch.remove(item.name).unwrap();
    }
    batch.commit().unwrap();
    shelf.store("m/a", None);
    assert_eq!(shelf.names(), ["m/a@", "m/z@#2"]);
}

#[test]
fn a_merge_keeps_two_drives_apart_in_whichever_order_they_came() {
    let shelf = Shelf::new();
    let mut other = Shelf::new();
    other.top.clone_from(&shelf.top);
    ["m/a", "m/z"].iter().for_each(|path| shelf.write(path, 1));
    for (store, volumes) in [(&shelf, &["first"][..]), (&other, &["second", "first"])] {
        volumes.iter().for_each(|&it| ["m/a", "m/z#1"].iter().for_each(|path| store.store(path, Some(it))));
    }
    for added in [2, 0] {
        assert_eq!(shelf.db.merge(&other.db.read().unwrap()).unwrap().added, added);
        assert_eq!(shelf.names(), ["m/a", "m/a@", "m/z#1", "m/z@#1"]);
    }
}
