//! Flipped bits and cut files: each is named, or changes no answer.

use std::path::{Path, PathBuf};

use super::answers::every_answer;
use super::fixtures::{INDEXED, after, set, sets};
use super::ordeal::{Process, STORE, effort};
use crate::db::{Metadata, Result};
use crate::points::Random;
use crate::store::Moment;

/// A store, and what it answers while it is sound.
struct Subject<'a> {
    start: &'a Moment,
    files: Vec<(PathBuf, Vec<u8>)>,
    /// As it is, and after a commit.
    expected: [String; 2],
}

fn read(process: &Process) -> Result<String> {
    every_answer(process.db()?)
}

/// A writer reads parts of the catalog that no reader does.
fn write_and_read(process: &Process) -> Result<String> {
    let mut batch = process.db()?.write()?;
    batch.set_metadata("0", Metadata::from([("changed".into(), true.into())]))?;
    batch.remove("1")?;
    batch.commit()?;
    read(process)
}

impl<'a> Subject<'a> {
    fn new(start: &'a Moment) -> Subject<'a> {
        let disk = start.after_kill();
        let paths =
            disk.shared().list(STORE.as_ref()).unwrap().into_iter().map(|name| Path::new(STORE).join(name));
        let files = paths.map(|path| (path.clone(), disk.bytes_of(&path))).filter(|file| !file.1.is_empty());
        let expected = [read, write_and_read].map(|ask| ask(&Process::on(start.after_kill())).unwrap());
        Subject { start, files: files.collect(), expected }
    }

    /// Whether the damage is noticed. It is a failure if it changes an answer, or if the error misleads.
    fn is_noticed(&self, path: &Path, bytes: Vec<u8>, is_writer: bool, case: &str) -> bool {
        let process = Process::on(self.start.after_kill());
        process.disk.overwrite(path, bytes);
        match [read, write_and_read][usize::from(is_writer)](&process) {
            Ok(found) => {
                assert!(
                    found == self.expected[usize::from(is_writer)],
                    "{path:?}, {case}: an answer changed"
                );
                false
            }
            Err(error) => {
                let (text, parts) = (
                    error.to_string(),
                    [format!("{} is damaged", path.display()), format!("`simdb repair {STORE}`")],
                );
                assert!(parts.iter().all(|part| text.contains(part)), "{path:?}, {case}: {text}");
                true
            }
        }
    }

    /// Damages each file in turn. One case in five is a cut.
    fn endure(&self, case_count: usize) {
        let (mut random, mut noticed) = (Random::new(case_count as u64), vec![0; self.files.len()]);
        for file in (0..case_count * effort()).map(|case| case % self.files.len()) {
            let (path, mut bytes) = self.files[file].clone();
            let at = random.below(bytes.len());
            let case = if random.below(5) == 0 {
                bytes.truncate(at);
                format!("cut at {at}")
            } else {
                let bit = random.below(8);
                bytes[at] ^= 1 << bit;
                format!("bit {bit} of byte {at}")
            };
            noticed[file] += usize::from(self.is_noticed(&path, bytes, random.below(2) == 0, &case));
        }
        println!(
            "{} of {} noticed, the others harmless",
            noticed.iter().sum::<usize>(),
            case_count * effort()
        );
        assert!(noticed.iter().all(|&count| count > 0), "{noticed:?}");
    }
}

#[test]
fn in_a_store_of_sets() {
    Subject::new(&sets(60)).endure(7600);
}

#[test]
fn in_a_store_whose_writer_was_killed() {
    let process = Process::on(sets(10).after_kill());
    let mut batch = process.db().unwrap().write().unwrap();
    batch.remove("9").unwrap();
    batch.commit().unwrap();
    Subject::new(&process.disk.now()).endure(2000);
}

#[test]
fn in_a_store_of_videos_with_an_index() {
    Subject::new(&INDEXED).endure(400);
}

/// One of these bits says which of two commits is the latest.
#[test]
fn every_bit_of_the_catalogs_header_is_checked() {
    let start = sets(4);
    let subject = Subject::new(&start);
    let (path, sound) = subject.files.iter().find(|(path, _)| path.ends_with("catalog.redb")).unwrap();
    for bit in 0..512 * 8 {
        let mut bytes = sound.clone();
        bytes[bit / 8] ^= 1 << (bit % 8);
        assert!(subject.is_noticed(path, bytes, false, &format!("bit {bit}")), "bit {bit}");
    }
}

#[test]
fn an_old_copy_of_the_catalog_is_noticed() {
    let (old, path) = (sets(4), Path::new(STORE).join("catalog.redb"));
    let new = after(&old, |db| {
        ["a", "b"].into_iter().try_for_each(|name| {
            let mut batch = db.write()?;
            batch.insert(name, set(9, 1))?;
            batch.commit()
        })
    });
    assert!(Subject::new(&new).is_noticed(&path, old.after_kill().bytes_of(&path), false, "an old copy"));
}
