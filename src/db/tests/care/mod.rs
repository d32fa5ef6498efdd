//! Verify, compact, repair, backup and merge, on a disk in memory.

mod auditing;
mod backups;
mod compacting;
mod merging;
mod mixups;
mod neighbours;
mod repairing;
mod salvaging;
mod undoing;

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use super::ordeal::STORE;
use crate::db::{Batch, CareProgress, Db, Loss, LossKind, Repair, Result, Verification};
use crate::store::{Access, Moment, SimulatedDisk};

/// A disk with a store on it, whose files a test can get at.
struct Bench(SimulatedDisk);

impl Bench {
    fn new(start: &Moment) -> Bench {
        Bench(start.after_kill())
    }

    fn db(&self) -> Db {
        self.open(STORE).unwrap()
    }

    fn open(&self, path: &str) -> Result<Db> {
        Db::open_on(self.0.shared(), Path::new(path))
    }

    fn change(&self, changes: impl FnOnce(&mut Batch) -> Result<()>) {
        change(&self.db(), changes);
    }

    fn verify(&self) -> Verification {
        Db::verify_on(self.0.shared(), Path::new(STORE), go_on).unwrap()
    }

    fn try_repair(&self) -> Result<Repair> {
        Db::repair_on(self.0.shared(), Path::new(STORE), go_on)
    }

    /// Repairs the store, which must then be sound.
    #[track_caller]
    fn repair(&self) -> Repair {
        let repair = self.try_repair().unwrap();
        assert_eq!(self.verify().damage, []);
        repair
    }

    fn names(&self, folder: &str) -> Vec<String> {
        let mut names = self.0.shared().list(Path::new(folder)).unwrap();
        names.sort();
        names
    }

    /// The store's own files, without its subfolders.
    fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let names = self.names(STORE).into_iter().filter(|name| name.contains('.'));
        names.map(|name| (name.clone(), self.0.bytes_of(&Path::new(STORE).join(name)))).collect()
    }

    /// The file whose name starts like this.
    fn path(&self, start: &str) -> PathBuf {
        Path::new(STORE).join(self.names(STORE).iter().find(|name| name.starts_with(start)).unwrap())
    }

    fn bytes(&self, start: &str) -> Vec<u8> {
        self.0.bytes_of(&self.path(start))
    }

    fn edit(&self, start: &str, edit: impl FnOnce(&mut Vec<u8>)) {
        let mut bytes = self.bytes(start);
        edit(&mut bytes);
        self.0.overwrite(&self.path(start), bytes);
    }

    /// Puts a file into the store's folder, or into a subfolder.
    fn put(&self, name: &str, bytes: &[u8]) -> PathBuf {
        let (disk, path) = (self.0.shared(), Path::new(STORE).join(name));
        disk.create_folder(path.parent().unwrap()).unwrap();
        disk.open(&path, Access::Create).unwrap();
        self.0.overwrite(&path, bytes.to_vec());
        path
    }

    fn delete(&self, start: &str) {
        self.0.shared().remove(&self.path(start)).unwrap();
        self.0.shared().sync_folder(Path::new(STORE)).unwrap();
    }
}

fn go_on(_: CareProgress) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

fn change(db: &Db, changes: impl FnOnce(&mut Batch) -> Result<()>) {
    let mut batch = db.write().unwrap();
    changes(&mut batch).unwrap();
    batch.commit().unwrap();
}

fn item_names(db: &Db) -> Vec<String> {
    db.read().unwrap().items().map(|item| item.unwrap().name.to_string()).collect()
}

fn losses(losses: &[Loss]) -> Vec<(String, LossKind)> {
    losses.iter().map(|loss| (loss.name.to_string(), loss.kind)).collect()
}

fn find(bytes: &[u8], needle: &[u8]) -> Option<usize> {
    bytes.windows(needle.len()).position(|window| window == needle)
}
