//! A frozen store as files: `NAME.tar.gz` has the folder `store` and any inputs, and `NAME.txt` what it says.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use flate2::{Compression, read::GzDecoder, write::GzEncoder};
use tempfile::TempDir;

use super::answers::{answers, notes};
use super::recipes::Recipe;

pub(super) const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/format-1");

/// The time of every file in a bundle.
pub(super) const MODIFIED_S: u64 = 1_600_000_000;

/// An unpacked copy, which is deleted with the value.
pub(super) struct Bundle {
    pub(super) name: String,
    pub(super) folder: TempDir,
    pub(super) answers: String,
    pub(super) notes: String,
}

impl Bundle {
    pub(super) fn all() -> Vec<Bundle> {
        let names = super::recipes::ALL.map(|(name, _)| name);
        names.into_iter().map(Bundle::unpack).collect()
    }

    pub(super) fn unpack(name: &str) -> Bundle {
        let folder = tempfile::tempdir().unwrap();
        let archive = File::open(format!("{FOLDER}/{name}.tar.gz")).unwrap();
        tar::Archive::new(GzDecoder::new(archive)).unpack(&folder).unwrap();
        let text = fs::read_to_string(format!("{FOLDER}/{name}.txt")).unwrap().replace("\r\n", "\n");
        let (answers, notes) = text.split_once("\n\n").unwrap();
        Bundle { name: name.into(), folder, answers: answers.into(), notes: notes.into() }
    }

    pub(super) fn store(&self) -> PathBuf {
        self.folder.path().join("store")
    }

    /// False if it is there already.
    pub(super) fn write(name: &str, recipe: Recipe) -> bool {
        let path = format!("{FOLDER}/{name}.tar.gz");
        if fs::exists(&path).unwrap() {
            return false;
        }
        let folder = tempfile::tempdir().unwrap();
        let snapshot = recipe(&folder.path().join("store")).and_then(|db| db.read()).unwrap();
        let text = [answers(&snapshot).unwrap(), notes(&snapshot).unwrap()].join("\n");
        drop(snapshot);

        let mut encoder = GzEncoder::new(Vec::new(), Compression::best());
        encoder.write_all(&packed(folder.path())).unwrap();
        fs::create_dir_all(FOLDER).unwrap();
        fs::write(format!("{FOLDER}/{name}.txt"), text).unwrap();
        File::create_new(path).unwrap().write_all(&encoder.finish().unwrap()).unwrap();
        true
    }
}

/// The files in the subfolders, with nothing that tells of this machine.
fn packed(folder: &Path) -> Vec<u8> {
    let entries = |path: &Path| fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path());
    let mut paths = Vec::from_iter(entries(folder).flat_map(|subfolder| entries(&subfolder)));
    paths.sort();
    let mut builder = tar::Builder::new(Vec::new());
    for path in paths {
        let (bytes, mut header) = (fs::read(&path).unwrap(), tar::Header::new_ustar());
        header.set_size(bytes.len() as u64);
        header.set_mode(0o644);
        header.set_mtime(MODIFIED_S);
        builder.append_data(&mut header, path.strip_prefix(folder).unwrap(), &bytes[..]).unwrap();
    }
    let (archive, root) = (builder.into_inner().unwrap(), crate::Root::of(folder).unwrap());
    for trace in root.volume.iter().map(String::as_bytes).chain([root.path.as_bytes()]) {
        assert_eq!(memchr::memmem::find(&archive, trace), None, "it has {}", trace.escape_ascii());
    }
    archive
}
