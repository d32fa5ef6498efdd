//! What a store, a snapshot and a batch can all be asked.

mod access;
mod labels;

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Duration;

use pyo3::prelude::*;
use pyo3::types::{PyIterator, PyList};
use simdb::{Filter, Name, Space};

pub use self::access::Kind;
use crate::call::{Call, MAX_BRIEF_ITEMS, run_long};
use crate::error::Result;
use crate::extract;
use crate::given::Given;
use crate::options::{Keywords, Options};
use crate::process::{Own, held};
use crate::records::{self, Record};
use crate::search::{self, Queries};
use crate::values::{Object, float, name_of, text};
use crate::video::Video;
use crate::view::View;

/// The calls that read. A `Store` answers as of its last commit, a `Snapshot` as of when it was taken, and a
/// `Batch` with its own changes. `len`, `in` and iteration go by the items' names.
///
/// The filters of `items`, the searches and `clusters` are: `where` (a dictionary of metadata), `words`, `site`,
/// `since`, `until`, `under` (paths), `drive`, and `min_length` and `max_length` in seconds.
#[pyclass(frozen, subclass, module = "simdb")]
pub struct Reader {
    pub kind: Kind,
    /// The store's folder, with links resolved.
    #[pyo3(get)]
    pub path: PathBuf,
    pub space: Space,
    pub timeout: Duration,
    /// Locked only under the GIL, so never at a fork.
    pub view: Mutex<Option<Own<View>>>,
}

#[pymethods]
impl Reader {
    /// The kind of point that the store holds.
    #[getter]
    fn space<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.space.record(py)
    }

    fn __repr__(&self) -> String {
        let state = if held(&self.view).is_some() { "" } else { ", closed" };
        format!("<simdb.{:?} {:?}: {}{state}>", self.kind, self.path, self.space)
    }

    fn __len__(&self, py: Python<'_>) -> Result<usize> {
        self.look_up(py, |store| Ok(store.info()?.items as usize))
    }

    fn __contains__(&self, py: Python<'_>, #[pyo3(from_py_with = name_of)] name: Name) -> Result<bool> {
        self.look_up(py, |store| Ok(store.item(name)?.is_some()))
    }

    fn __iter__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyIterator>> {
        let names = self.list(py, Filter::new())?.into_iter().map(|item| text(py, &item.name));
        PyList::new(py, names.collect::<PyResult<Vec<_>>>()?)?.try_iter()
    }

    /// The size and state of the store.
    fn info<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        (self.path.as_path(), self.look_up(py, |store| Ok(store.info()?))?).record(py)
    }

    /// The item of this name. Raises `UnknownNameError` if there is none.
    fn item<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = name_of)] name: Name,
    ) -> PyResult<Object<'py>> {
        self.look_up(py, |store| Ok(store.item(&name)?.ok_or(simdb::Error::UnknownName(name))?))?.record(py)
    }

    /// The items that pass the filters, in the order of their names.
    #[pyo3(signature = (**options))]
    fn items<'py>(&self, py: Python<'py>, options: Option<&Keywords<'py>>) -> PyResult<Object<'py>> {
        records::rows(py, "Item", self.list(py, Options::parse(options, Options::filter)?)?)
    }

    /// The `Video` or the `PointSet` that is stored under this name.
    fn content<'py>(
        &self,
        py: Python<'py>,
        #[pyo3(from_py_with = name_of)] name: Name,
    ) -> PyResult<Object<'py>> {
        match self.look_up(py, |store| Ok(store.content(name)?))? {
            simdb::Content::Video(video) => Ok(Bound::new(py, Video(video))?.into_any()),
            simdb::Content::Points(set) => set.record(py),
        }
    }

    /// The copies of a video, or the nearest sets to some points, best first. The query is an array, a `Video`,
    /// a path or a video's bytes. With `times`, the sets that share a stretch with it come first.
    ///
    /// top: the most hits to give, by default 100.
    /// within: lists the hits up to this distance, and no others.
    /// measure: one of `MEASURES`, with the settings of `simdb.compare`.
    /// near_misses, common: also list the videos that nearly match, or share only an intro or the like.
    /// recall: the share of the matches that pruning is to keep, by default 0.99; 1 is exact.
    /// exhaustive: compares with every item.
    /// also: other stores to search, whose hits are ranked with this one's.
    /// explain: fills `Hits.stages`.
    ///
    /// Filters apply before `top`; see `Reader`.
    #[pyo3(signature = (query, *, times = None, **options))]
    fn search<'py>(
        &self,
        query: &Object<'py>,
        times: Option<&Object<'py>>,
        options: Option<&Keywords<'py>>,
    ) -> Result<Object<'py>> {
        search::ask(
            query.py(),
            self,
            Queries::one(query.py(), Given::of(query, times, Some(&self.space))?)?,
            options,
        )
    }

    /// Like `search`, with a stored item as the query. It is left out of the hits.
    #[pyo3(signature = (name, **options))]
    fn search_item<'py>(&self, name: &Object<'py>, options: Option<&Keywords<'py>>) -> Result<Object<'py>> {
        search::ask(name.py(), self, Queries::item(name)?, options)
    }

    /// Like `search`, for a list or a dictionary of queries, or for all items of another store, on all threads.
    ///
    /// A hit's `query` is the key, the name, the path or else the position. A query that is blank or cannot be
    /// read gives a warning, and is in `Hits.failed`.
    #[pyo3(signature = (queries, **options))]
    fn search_many<'py>(
        &self,
        queries: &Object<'py>,
        options: Option<&Keywords<'py>>,
    ) -> Result<Object<'py>> {
        search::ask(queries.py(), self, Queries::many(queries, &self.space)?, options)
    }

    /// The groups of copies, or of point sets that lie close together.
    ///
    /// threshold: regroups by the edges up to this distance, without comparing again.
    /// keep: which copy to keep, "best" or "earliest".
    /// protect: paths whose files are kept before others.
    /// sort: "gain" or "size".
    /// top: the most groups to give.
    ///
    /// Filters choose the groups that have such a member; see `Reader`.
    #[pyo3(signature = (**options))]
    fn clusters<'py>(&self, py: Python<'py>, options: Option<&Keywords<'py>>) -> PyResult<Object<'py>> {
        let options = Options::parse(options, Options::clustering)?;
        let is_brief = options.top.is_some_and(|top| top as u64 <= MAX_BRIEF_ITEMS)
            && options.filter.is_empty()
            && self.has_stored_clusters(&options);
        let clusters = self.scan_unless(py, is_brief, move |store, _| Ok(store.clusters_with(&options)?))?;
        records::container(py, "Clusters")?.call1((records::lazy(clusters),))
    }

    /// The cluster that an item is in, or None. The options are those of `clusters`.
    #[pyo3(signature = (name, **options))]
    fn cluster_of<'py>(
        &self,
        name: &Object<'py>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Option<Object<'py>>> {
        let (py, name, options) = (name.py(), name_of(name)?, Options::parse(options, Options::clustering)?);
        let is_brief = self.has_stored_clusters(&options);
        let cluster =
            self.scan_unless(py, is_brief, move |store, _| Ok(store.cluster_of(&name, &options)?))?;
        cluster.map(|cluster| cluster.record(py)).transpose()
    }

    /// The verdict that was given on two items, "same" or "different", or None.
    fn verdict(&self, a: &Object<'_>, b: &Object<'_>) -> Result<Option<&'static str>> {
        let (py, a, b) = (a.py(), name_of(a)?, name_of(b)?);
        self.look_up(py, |store| Ok(store.verdict(a, b)?.map(simdb::Verdict::name)))
    }

    /// The longest edge that clusters are made from, unless another threshold is given.
    fn threshold(&self, py: Python<'_>) -> Result<f64> {
        self.scan(py, |store, _| Ok(float(store.threshold()?)))
    }

    /// Every match between videos, or each point set's nearest among those stored before it.
    fn edges<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        records::rows(py, "Edge", self.scan(py, |store, _| Ok(store.edges()?))?)
    }

    /// The footage that recurs in many videos, that of the most first.
    fn common_footage<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        records::rows(py, "CommonFootage", self.scan(py, |store, _| Ok(store.common_footage()?))?)
    }

    /// Asks with each labelled item in turn, and judges how a measure ranks the others of its label.
    ///
    /// `labels` is a key of the metadata, or a dictionary from names to labels. The options are the settings of
    /// `simdb.compare`.
    #[pyo3(signature = (labels = None, *, measure = None, **options))]
    #[pyo3(text_signature = "($self, labels='label', *, measure=None, **options)")]
    fn evaluate<'py>(
        &self,
        py: Python<'py>,
        labels: Option<&Object<'py>>,
        measure: Option<&str>,
        options: Option<&Keywords<'py>>,
    ) -> PyResult<Object<'py>> {
        let method = Options::parse(options, |options| options.method(measure))?;
        let labels = labels::of(py, self, labels)?;
        let view = self.view()?;
        let job = move |call: &Call| {
            view.read(|store| Ok(store.evaluate_until(method, labels, call.cancellation())?))
        };
        run_long(py, None, job)?.record(py)
    }

    /// Writes a video's own bytes, from its file or its archive, to a new file, and lists the files written.
    ///
    /// A stream's separate soundtrack goes beside it, as NAME.sound.EXT. No file is overwritten.
    fn extract(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = name_of)] name: Name,
        path: PathBuf,
    ) -> Result<Vec<PathBuf>> {
        let view = self.view()?;
        run_long(py, None, move |call| view.read(|store| extract::save(store, name, path, call)))
    }

    /// Writes the "points", "signatures" or "edges" to a new .npz or .parquet file, and counts its rows.
    #[pyo3(signature = (path, what = "points"))]
    fn export(&self, py: Python<'_>, path: PathBuf, what: &str) -> Result<usize> {
        let (view, what) = (self.view()?, what.parse()?);
        run_long(py, None, move |call| {
            view.read(|store| Ok(store.export_until(what, path, call.cancellation())?))
        })
    }
}
