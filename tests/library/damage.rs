//! Damage gives an error that names its place, never a wrong answer.

use std::fs;
use std::path::Path;

use simdb::{Db, Error, StoreError};

use crate::stores::{Outcome, names, set, store};

/// All that can be read from a store.
fn contents(folder: &Path) -> Result<String, Error> {
    let snapshot = Db::open(folder)?.read()?;
    let mut text = format!("{:?} {:?}", snapshot.space(), snapshot.search(&set(1)).run()?);
    for item in snapshot.items() {
        let item = item?;
        text += &format!("{item:?} {:?}", snapshot.content(&item.name)?);
    }
    Ok(text)
}

#[test]
fn a_flipped_bit_in_a_column_is_named_or_harmless() -> Outcome {
    let folder = tempfile::tempdir()?;
    store(folder.path(), &["a", "b"])?;
    let column = folder.path().join("points-0001.col");
    let (sound, expected) = (fs::read(&column)?, contents(folder.path())?);
    let mut named = 0;
    for at in 0..sound.len() {
        let mut bytes = sound.clone();
        bytes[at] ^= 1 << (at % 8);
        fs::write(&column, bytes)?;
        match contents(folder.path()) {
            // Padding, seals and echoes are not read.
            Ok(found) => assert_eq!(found, expected, "byte {at}"),
            Err(Error::Store(StoreError::Damaged { path, offset_bytes, .. })) => {
                assert!(path == column && (offset_bytes..offset_bytes + 80).contains(&(at as u64)));
                named += 1;
            }
            Err(other) => return Err(other.into()),
        }
    }
    assert!(named > sound.len() / 3);
    Ok(())
}

#[test]
fn a_short_or_missing_file_is_an_error() -> Outcome {
    let folder = tempfile::tempdir()?;
    store(folder.path(), &["a", "b"])?;
    let expected = contents(folder.path())?;
    for name in ["points-0001.col", "catalog.redb"] {
        let path = folder.path().join(name);
        let sound = fs::read(&path)?;
        for len_bytes in [0, 7, 16, sound.len() / 2, sound.len() - 1] {
            fs::write(&path, &sound[..len_bytes])?;
            match contents(folder.path()) {
                // The catalog may end in pages that are not in use.
                Ok(found) => assert!(name == "catalog.redb" && found == expected, "{name}, {len_bytes}"),
                Err(error) => assert!(error.to_string().contains(&format!("{name} is damaged")), "{error}"),
            }
        }
        fs::remove_file(&path)?;
        assert!(contents(folder.path()).is_err_and(|error| error.to_string().contains(name)));
        fs::write(&path, sound)?;
    }
    Ok(())
}

#[test]
fn a_changed_catalog_entry_is_an_error() -> Outcome {
    let folder = tempfile::tempdir()?;
    store(folder.path(), &["needle"])?;
    let catalog = folder.path().join("catalog.redb");
    let mut bytes = fs::read(&catalog)?;
    while let Some(at) = bytes.windows(6).position(|window| window == b"needle") {
        bytes[at] ^= 2;
    }
    fs::write(catalog, bytes)?;
    assert!(matches!(contents(folder.path()), Err(Error::Store(StoreError::DamagedCatalog { .. }))));
    Ok(())
}

#[test]
fn bytes_past_the_committed_length_are_ignored_and_then_cut_off() -> Outcome {
    let folder = tempfile::tempdir()?;
    store(folder.path(), &["a"])?;
    let (column, expected) = (folder.path().join("points-0001.col"), contents(folder.path())?);
    fs::write(&column, [fs::read(&column)?, vec![0xa5; 5001]].concat())?;
    assert_eq!(contents(folder.path())?, expected);

    let db = Db::open(folder.path())?;
    let mut batch = db.write()?;
    batch.insert("b", set(1))?;
    batch.commit()?;
    assert_eq!(names(&db.read()?)?, ["a", "b"]);
    assert_eq!(fs::metadata(column)?.len(), db.read()?.info()?.points_bytes);
    Ok(())
}

#[test]
fn a_copy_taken_while_a_writer_is_open_has_the_last_commit() -> Outcome {
    let (folder, copy) = (tempfile::tempdir()?, tempfile::tempdir()?);
    let db = store(folder.path(), &["a"])?;
    let mut batch = db.write()?;
    batch.insert("b", set(1))?;
    for entry in fs::read_dir(folder.path())? {
        let entry = entry?;
        fs::copy(entry.path(), copy.path().join(entry.file_name()))?;
    }
    assert_eq!(names(&Db::open(copy.path())?.read()?)?, ["a"]);
    Ok(())
}
