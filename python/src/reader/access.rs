//! How a reader gets at its store.

use std::sync::Mutex;

use pyo3::prelude::*;
use simdb::{ClusterOptions, Db, Filter, Snapshot, Space};

use super::Reader;
use crate::call::{Call, MAX_BRIEF_ITEMS, run};
use crate::draft::ended;
use crate::error::{Result, StateError};
use crate::process::{Own, held};
use crate::view::View;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Store,
    Snapshot,
    Batch,
}

impl Reader {
    pub fn derive(&self, kind: Kind, view: View) -> Reader {
        let view = Mutex::new(Some(Own::new(view)));
        Reader { kind, path: self.path.clone(), space: self.space.clone(), timeout: self.timeout, view }
    }

    pub fn view(&self) -> Result<View> {
        let refuse = |state| Err(StateError::new_err(format!("this {:?} {state}", self.kind)).into());
        let mut slot = held(&self.view);
        match slot.as_ref().map(|view| view.get().cloned()) {
            Some(Some(view)) => Ok(view),
            Some(None) if self.kind == Kind::Store => {
                let view = View::Latest(Db::open(&self.path)?.with_write_timeout(self.timeout));
                *slot = Some(Own::new(view.clone()));
                Ok(view)
            }
            Some(None) => refuse("belongs to the process that forked this one; take another from the store"),
            None if self.kind == Kind::Batch => Err(ended()),
            None => refuse("is closed"),
        }
    }

    /// Gives up the view, if it is open and this process's.
    pub fn close(&self) -> Option<View> {
        held(&self.view).take()?.into_inner()
    }

    /// For a look-up, which neither takes long nor uses other threads.
    pub fn look_up<T: Send>(
        &self,
        py: Python<'_>,
        read: impl FnOnce(&Snapshot) -> Result<T> + Send,
    ) -> Result<T> {
        let view = self.view()?;
        py.detach(|| view.read(read))
    }

    /// For work that grows with the store.
    pub fn scan<T: Send + 'static>(
        &self,
        py: Python<'_>,
        read: impl Fn(&Snapshot, &Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        self.scan_unless(py, false, read)
    }

    /// Like `scan`, but spares work that is known to be brief the move to another thread.
    pub fn scan_unless<T: Send + 'static>(
        &self,
        py: Python<'_>,
        is_brief: bool,
        read: impl Fn(&Snapshot, &Call) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let view = self.view()?;
        run(py, move |call| {
            view.read(|store| {
                call.takes_long_if(|| Ok(!is_brief && store.info()?.items > MAX_BRIEF_ITEMS))?;
                read(store, call)
            })
        })
    }

    /// Whether a few clusters can be read without grouping all items.
    pub fn has_stored_clusters(&self, options: &ClusterOptions) -> bool {
        options.threshold.is_none() && self.space == Space::video()
    }

    pub fn list(&self, py: Python<'_>, filter: Filter) -> Result<Vec<simdb::Item>> {
        self.scan(py, move |store, call| {
            let is_cancelled = call.cancellation();
            Ok(store.items_where(&filter).take_while(|_| !is_cancelled()).collect::<simdb::Result<_>>()?)
        })
    }
}
