//! An open batch that owns its store, and which threads have one.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use simdb::{Batch, Db};

use crate::error::{Error, Result, StateError};
use crate::process::{Own, held};

type Uncommitted<'db> = Option<Batch<'db>>;

self_cell::self_cell! {
    pub struct Turn {
        owner: Db,
        #[not_covariant]
        dependent: Uncommitted,
    }
}

impl Turn {
    /// `None` if another writer has it.
    pub fn try_take(db: Db) -> simdb::Result<Option<Turn>> {
        let turn = Turn::try_new(db, |db| db.try_write())?;
        Ok(turn.with_dependent(|_, batch| batch.is_some()).then_some(turn))
    }

    pub fn take(db: Db) -> simdb::Result<Turn> {
        Turn::try_new(db, |db| db.write().map(Some))
    }

    pub fn finish(mut self, commit: impl FnOnce(Batch<'_>) -> simdb::Result<()>) -> Result<()> {
        Ok(self.with_dependent_mut(|_, batch| batch.take().map_or(Ok(()), commit))?)
    }
}

/// Empty once it is committed or rolled back.
pub struct Draft(Mutex<Option<Turn>>);

thread_local! {
    /// The batches that this thread began, by the real paths of their stores.
    static BEGUN: RefCell<Vec<(PathBuf, Own<Weak<Draft>>)>> = const { RefCell::new(Vec::new()) };
}

impl Draft {
    pub fn begin(real_path: &Path, turn: Turn) -> Arc<Draft> {
        let draft = Arc::new(Draft(Mutex::new(Some(turn))));
        BEGUN.with_borrow_mut(|begun| begun.push((real_path.into(), Own::new(Arc::downgrade(&draft)))));
        draft
    }

    /// Fails if this thread has the turn to write, for which it would otherwise wait until it timed out.
    pub fn refuse_second(real_path: &Path) -> Result<()> {
        let is_open = |draft: Arc<Draft>| draft.0.try_lock().map_or(true, |turn| turn.is_some());
        let has_turn = BEGUN.with_borrow_mut(|begun| {
            begun.retain(|(_, draft)| draft.get().and_then(Weak::upgrade).is_some_and(is_open));
            begun.iter().any(|(path, _)| path == real_path)
        });
        if has_turn {
            let path = real_path.display();
            let message =
                format!("this thread has an open batch on {path}; use that batch, or commit it first");
            return Err(StateError::new_err(message).into());
        }
        Ok(())
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Batch<'_>) -> Result<T>) -> Result<T> {
        let mut turn = held(&self.0);
        turn.as_mut()
            .ok_or_else(ended)?
            .with_dependent_mut(|_, batch| change(batch.as_mut().ok_or_else(ended)?))
    }

    pub fn end(&self) -> Result<Turn> {
        held(&self.0).take().ok_or_else(ended)
    }
}

pub fn ended() -> Error {
    StateError::new_err("the batch is committed or rolled back; begin another with `write`").into()
}
