//! Rules for the repository's own files.

#![cfg(test)]

mod features;
mod layers;
mod links;

use std::fs;
use std::path::{Path, PathBuf};

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// The path from the root and the text of each file at or under `path` with this extension.
fn files(path: impl AsRef<Path>, extension: &str) -> Vec<(PathBuf, String)> {
    let (path, whole) = (path.as_ref(), root().join(&path));
    match fs::read_dir(&whole) {
        Ok(entries) => entries.flat_map(|it| files(path.join(it.unwrap().file_name()), extension)).collect(),
        Err(_) if path.extension().is_some_and(|it| it == extension) => {
            vec![(path.into(), fs::read_to_string(whole).unwrap())]
        }
        Err(_) => Vec::new(),
    }
}

#[track_caller]
fn assert_none(faults: &[String]) {
    assert!(faults.is_empty(), "\n{}\n", faults.join("\n"));
}
