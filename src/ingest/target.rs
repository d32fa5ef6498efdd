//! The store that an ingest goes into, which need not exist yet.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::db::{Db, Error, Result, Snapshot};
use crate::points::Space;
use crate::store::StoreError;

/// A store that is created when it is first written to, so that a run which fails at once leaves nothing behind.
pub(super) struct Target {
    path: PathBuf,
    /// That of the store, or what a new one is to have. Without one, no store is made.
    pub(super) space: Option<Space>,
    db: OnceLock<Db>,
}

impl Target {
    pub(super) fn of(db: Db) -> Target {
        Target { path: db.path().to_owned(), space: Some(db.space().clone()), db: db.into() }
    }

    pub(super) fn at(path: &Path) -> Result<Target> {
        match Db::open(path) {
            Err(Error::Store(StoreError::Missing(path))) => {
                Ok(Target { path, space: None, db: OnceLock::new() })
            }
            opened => Ok(Target::of(opened?)),
        }
    }

    /// Settles on a space, which a store that exists must have.
    pub(super) fn require(&mut self, space: Space) -> Result<()> {
        match self.space.get_or_insert_with(|| space.clone()) {
            store if *store == space => Ok(()),
            store => Err(Error::WrongSpace { store: store.clone(), given: space.to_string() }),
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

    /// `None` if there is no space to make it for.
    pub(super) fn get_or_create(&self) -> Result<Option<&Db>> {
        if let (None, Some(space)) = (self.db.get(), &self.space) {
            let db = Db::open_or_create(&self.path, space.clone())?;
            self.db.get_or_init(|| db);
        }
        Ok(self.db.get())
    }
}
