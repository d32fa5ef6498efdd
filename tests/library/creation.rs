//! A store is made only where nothing else is, and opened only if it is one.

use std::fs;
use std::path::Path;

use simdb::{Db, Error, Space, StoreError};

use crate::stores::{Outcome, names, store};

fn files(folder: &Path) -> Outcome<Vec<(std::path::PathBuf, Vec<u8>)>> {
    let read = |entry: fs::DirEntry| Ok((entry.path(), fs::read(entry.path())?));
    let mut files = fs::read_dir(folder)?.map(|entry| read(entry?)).collect::<Outcome<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

/// The errors of opening and of creating, neither of which may touch a file.
fn refusals(folder: &Path) -> Outcome<[StoreError; 2]> {
    let before = files(folder)?;
    let outcomes = [Db::open(folder), Db::open_or_create(folder, Space::euclidean(2))];
    assert!(files(folder)? == before);
    match outcomes {
        [Err(Error::Store(first)), Err(Error::Store(second))] => Ok([first, second]),
        other => Err(format!("{other:?}").into()),
    }
}

#[test]
fn a_folder_of_other_files_is_left_alone() -> Outcome {
    for name in ["holiday.mp4", "catalog.redb", "catalog.new", "notes-2024.col"] {
        let folder = tempfile::tempdir()?;
        fs::write(folder.path().join(name), "not written by simdb")?;
        assert!(matches!(refusals(folder.path())?, [StoreError::NotAStore(_), StoreError::NotAStore(_)]));
        assert!(matches!(Db::open(folder.path().join(name)), Err(Error::Store(StoreError::NotAStore(_)))));
    }
    Ok(())
}

#[test]
fn a_store_is_created_once_and_for_one_space() -> Outcome {
    let folder = tempfile::tempdir()?;
    let path = folder.path().join("new/sets.simdb");
    assert!(matches!(Db::open(&path), Err(Error::Store(StoreError::Missing(_)))));
    assert!(matches!(Db::create(&path, Space::euclidean(0)), Err(Error::UnsupportedSpace(_))));
    store(&path, &["a"])?;
    assert!(matches!(Db::create(&path, Space::euclidean(2)), Err(Error::Store(StoreError::Exists(_)))));
    assert!(matches!(Db::open_or_create(&path, Space::video()), Err(Error::WrongSpace { .. })));
    assert_eq!(names(&Db::open_or_create(&path, Space::euclidean(2))?.read()?)?, ["a"]);
    Ok(())
}

#[test]
fn an_interrupted_creation_can_be_run_again() -> Outcome {
    let left_behind = ["maintenance.lock", "catalog.new", "points-0001.col", "thumbnails-0001.col"];
    for count in 1..=left_behind.len() {
        let folder = tempfile::tempdir()?;
        left_behind[..count].iter().try_for_each(|name| fs::write(folder.path().join(name), "torn"))?;
        assert!(matches!(Db::open(folder.path()), Err(Error::Store(StoreError::Missing(_)))));
        assert_eq!(names(&store(folder.path(), &["a"])?.read()?)?, ["a"]);
        assert_eq!(files(folder.path())?.len(), 3);
    }
    Ok(())
}

#[test]
fn an_empty_or_missing_catalog_is_damage_and_never_a_new_store() -> Outcome {
    let folder = tempfile::tempdir()?;
    store(folder.path(), &["a"])?;
    let is_damage = |error: &StoreError| matches!(error, StoreError::DamagedCatalog { .. });
    fs::write(folder.path().join("catalog.redb"), "")?;
    assert!(refusals(folder.path())?.iter().all(is_damage));
    fs::remove_file(folder.path().join("catalog.redb"))?;
    assert!(refusals(folder.path())?.iter().all(is_damage));
    Ok(())
}

#[test]
fn a_newer_format_is_refused_by_name() -> Outcome {
    let folder = tempfile::tempdir()?;
    store(folder.path(), &["a"])?;
    let column = folder.path().join("points-0001.col");
    let mut bytes = fs::read(&column)?;
    bytes[8] = 2;
    let checksum = crc32fast::hash(&bytes[..12]);
    bytes[12..16].copy_from_slice(&checksum.to_le_bytes());
    fs::write(column, bytes)?;
    for error in refusals(folder.path())? {
        assert!(error.to_string().contains("points-0001.col has format version 2"), "{error}");
    }
    Ok(())
}

#[test]
fn reading_writes_to_no_file() -> Outcome {
    let folder = tempfile::tempdir()?;
    store(folder.path(), &["a"])?;
    let before = files(folder.path())?;
    assert_eq!(names(&Db::open(folder.path())?.read()?)?, ["a"]);
    assert!(files(folder.path())? == before);
    Ok(())
}

#[cfg(unix)]
#[test]
fn a_private_store_stays_private() -> Outcome {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir()?;
    let db = store(folder.path(), &["a"])?;
    for (path, _) in files(folder.path())? {
        fs::set_permissions(path, fs::Permissions::from_mode(0o600))?;
    }
    let mut batch = db.write()?;
    (1..300).try_for_each(|number| batch.insert(number.to_string(), crate::stores::set(number)))?;
    batch.commit()?;
    db.compact()?;
    assert_eq!(db.read()?.info()?.segments, 1);
    for (path, _) in files(folder.path())? {
        assert_eq!(path.metadata()?.permissions().mode() & 0o777, 0o600, "{}", path.display());
    }
    Ok(())
}
