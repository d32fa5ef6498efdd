//! The store that an ingest goes into, which need not exist yet.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::db::{Db, Error, Result, Snapshot};
use crate::points::Space;
use crate::store::StoreError;

/// A store that is created when it is first written to, so that a run which fails at once leaves nothing behind.
pub(super) struct Target {
    path: PathBuf,
    db: OnceLock<Db>,
}

impl Target {
    pub(super) fn of(db: Db) -> Result<Target> {
        if *db.space() != Space::video() {
            return Err(Error::WrongSpace { store: db.space().clone(), given: "video".into() });
        }
        Ok(Target { path: db.path().to_owned(), db: db.into() })
    }

    pub(super) fn at(path: &Path) -> Result<Target> {
        match Db::open(path) {
            Err(Error::Store(StoreError::Missing(path))) => Ok(Target { path, db: OnceLock::new() }),
            opened => Target::of(opened?),
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn exists(&self) -> bool {
        self.db.get().is_some()
    }

    pub(super) fn read(&self) -> Result<Option<Snapshot>> {
        self.db.get().map(Db::read).transpose()
    }

    pub(super) fn get_or_create(&self) -> Result<&Db> {
        if let Some(db) = self.db.get() {
            return Ok(db);
        }
        let db = Db::open_or_create(&self.path, Space::video())?;
        Ok(self.db.get_or_init(|| db))
    }
}
