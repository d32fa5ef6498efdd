//! One writer's changes.

use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyTuple};
use simdb::{Content, Descriptor, Name, Occurrence, Verdict};

use crate::call::{run, run_long};
use crate::draft::{Draft, ended};
use crate::error::Result;
use crate::given::{Given, Ready};
use crate::reader::Reader;
use crate::values::{Object, metadata_of, name_of};
use crate::view::View;

/// Matching this many point sets takes a fraction of a second.
const MAX_BRIEF_PENDING: u64 = 64;

/// Changes that become durable together, from `Store.write`. Its searches see them already.
///
/// A `with` statement commits it, or on an exception rolls it back. A call that fails changes nothing, and the
/// batch can go on. Other writers wait until it ends.
#[pyclass(frozen, extends = Reader, module = "simdb")]
pub struct Batch {
    pub defer: bool,
}

fn draft(batch: &Bound<'_, Batch>) -> Result<Arc<Draft>> {
    if let View::Draft(draft) = batch.as_super().get().view()? { Ok(draft) } else { Err(ended()) }
}

fn change<T: Send>(
    batch: &Bound<'_, Batch>,
    change: impl FnOnce(&mut simdb::Batch<'_>) -> simdb::Result<T> + Send,
) -> Result<T> {
    let draft = draft(batch)?;
    batch.py().detach(|| draft.change(|batch| Ok(change(batch)?)))
}

/// The arguments of `insert`.
struct Entry<'a, 'py> {
    name: &'a Object<'py>,
    content: &'a Object<'py>,
    times: Option<&'a Object<'py>>,
    metadata: Option<&'a Object<'py>>,
}

impl Entry<'_, '_> {
    fn put(&self, batch: &Bound<'_, Batch>, may_replace: bool) -> Result<()> {
        let (py, draft, space) = (batch.py(), draft(batch)?, &batch.as_super().get().space);
        let mut occurrence = Occurrence::new(name_of(self.name)?);
        occurrence.metadata = metadata_of(self.metadata)?;
        let ready = match Given::of(self.content, self.times, Some(space))? {
            Given::Ready(ready) => ready,
            file => {
                let space = space.clone();
                run_long(py, None, move |call| Given::read_all(vec![file], Some(&space), call).remove(0))?
            }
        };
        py.detach(|| draft.change(|batch| put(batch, occurrence, ready, may_replace)))
    }
}

fn put(
    batch: &mut simdb::Batch<'_>,
    occurrence: Occurrence,
    mut ready: Ready,
    may_replace: bool,
) -> Result<()> {
    let mut coordinates = (!ready.names.is_empty()).then(|| batch.coordinates()).transpose()?;
    if let Some(known) = &mut coordinates {
        ready.arrange(known)?;
    }
    let content = match ready.content {
        Content::Points(set) => set.into_element(batch.space().element, batch.space().metric)?.into(),
        video => video,
    };
    if may_replace { batch.replace(occurrence, content) } else { batch.insert(occurrence, content) }?;
    Ok(coordinates.iter().try_for_each(|known| batch.set_coordinates(known))?)
}

#[pymethods]
impl Batch {
    /// Stores an array of points, a `Video`, or the file of a path or of some bytes, under a new name.
    ///
    /// `times` has one for each point. `metadata` is a dictionary of bool, int, float and str values.
    #[pyo3(signature = (name, content, *, times = None, metadata = None))]
    fn insert<'py>(
        slf: &Bound<'py, Self>,
        name: &Object<'py>,
        content: &Object<'py>,
        times: Option<&Object<'py>>,
        metadata: Option<&Object<'py>>,
    ) -> Result<()> {
        Entry { name, content, times, metadata }.put(slf, false)
    }

    /// Like `insert`, but takes the place of any item of that name, metadata and all.
    #[pyo3(signature = (name, content, *, times = None, metadata = None))]
    fn replace<'py>(
        slf: &Bound<'py, Self>,
        name: &Object<'py>,
        content: &Object<'py>,
        times: Option<&Object<'py>>,
        metadata: Option<&Object<'py>>,
    ) -> Result<()> {
        Entry { name, content, times, metadata }.put(slf, true)
    }

    /// Inserts a dictionary from names to contents, or an iterable of `(name, content)` or
    /// `(name, content, metadata)`, and counts them. If one fails, those before it stay in the batch.
    #[pyo3(signature = (items, *, replace = false))]
    fn insert_many<'py>(slf: &Bound<'py, Self>, items: &Object<'py>, replace: bool) -> Result<usize> {
        let items =
            if items.cast::<PyMapping>().is_ok() { items.call_method0("items")? } else { items.clone() };
        let mut count = 0;
        for item in items.try_iter()? {
            slf.py().check_signals()?;
            let parts = item?.cast::<PyTuple>().map(|parts| Vec::from_iter(parts.iter())).unwrap_or_default();
            let ([name, content] | [name, content, _]) = &parts[..] else {
                return Err(PyTypeError::new_err(
                    "give each item as (name, content) or (name, content, metadata)",
                )
                .into());
            };
            Entry { name, content, times: None, metadata: parts.get(2) }.put(slf, replace)?;
            count += 1;
        }
        Ok(count)
    }

    /// Replaces an item's metadata, and nothing else.
    fn set_metadata(
        slf: &Bound<'_, Self>,
        #[pyo3(from_py_with = name_of)] name: Name,
        metadata: &Object<'_>,
    ) -> Result<()> {
        let metadata = metadata_of(Some(metadata))?;
        change(slf, |batch| batch.set_metadata(name, metadata))
    }

    /// Removes an item. Its bytes leave the store at the next `Store.compact`.
    fn remove(slf: &Bound<'_, Self>, #[pyo3(from_py_with = name_of)] name: Name) -> Result<()> {
        change(slf, |batch| batch.remove(name))
    }

    /// Records that two items are the "same" or "different", whatever simdb finds.
    fn mark(slf: &Bound<'_, Self>, a: &Object<'_>, b: &Object<'_>, verdict: &str) -> Result<()> {
        let (a, b, verdict) = (name_of(a)?, name_of(b)?, verdict.parse::<Verdict>()?);
        change(slf, |batch| batch.mark(a, b, verdict))
    }

    /// Chooses the copy to keep in its cluster.
    fn keep(slf: &Bound<'_, Self>, #[pyo3(from_py_with = name_of)] name: Name) -> Result<()> {
        change(slf, |batch| batch.keep(name))
    }

    /// Takes back the latest `mark` of a pair, and gives the verdict that holds now, if any.
    fn undo_mark(slf: &Bound<'_, Self>, a: &Object<'_>, b: &Object<'_>) -> Result<Option<&'static str>> {
        let (a, b) = (name_of(a)?, name_of(b)?);
        Ok(change(slf, |batch| batch.undo_mark(a, b))?.map(Verdict::name))
    }

    /// Takes back the latest `keep` of an item.
    fn undo_keep(slf: &Bound<'_, Self>, #[pyo3(from_py_with = name_of)] name: Name) -> Result<()> {
        change(slf, |batch| batch.undo_keep(name))
    }

    /// Retires an item, or takes that back. It is still found, but is not the copy to keep while there is another.
    #[pyo3(signature = (name, retired = true))]
    fn retire(
        slf: &Bound<'_, Self>,
        #[pyo3(from_py_with = name_of)] name: Name,
        retired: bool,
    ) -> Result<()> {
        change(slf, |batch| batch.set_retired(name, retired))
    }

    /// Makes the changes durable, and then brings the clusters up to date. Ctrl-C stops only the second part.
    fn commit(slf: &Bound<'_, Self>) -> Result<()> {
        let (draft, defer, reader) = (draft(slf)?, slf.get().defer, slf.as_super().get());
        let brief_pending = if Descriptor::of(&reader.space).is_some() { 0 } else { MAX_BRIEF_PENDING };
        reader.close();
        run(slf.py(), move |call| {
            call.takes_long_if(|| draft.change(|batch| Ok(!defer && batch.info()?.pending > brief_pending)))?;
            draft.end()?.finish(|batch| {
                if defer { batch.commit_deferred() } else { batch.commit_with(|it| call.observe(it)) }
            })
        })
    }

    /// Abandons the changes, unless the batch has ended already.
    fn rollback(slf: &Bound<'_, Self>) {
        if let Some(View::Draft(draft)) = slf.as_super().get().close() {
            slf.py().detach(|| drop(draft.end()));
        }
    }

    fn __enter__(slf: Bound<'_, Self>) -> Result<Bound<'_, Self>> {
        draft(&slf).map(|_| slf)
    }

    #[pyo3(signature = (kind, *_rest))]
    fn __exit__(slf: &Bound<'_, Self>, kind: &Object<'_>, _rest: &Bound<'_, PyTuple>) -> Result<()> {
        if kind.is_none() && draft(slf).is_ok() {
            return Batch::commit(slf);
        }
        Batch::rollback(slf);
        Ok(())
    }
}
