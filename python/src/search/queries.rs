//! The queries of a search, and the keys that their hits go by.

use std::mem;

use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyList;
use rayon::prelude::*;
use simdb::{Content, Name, PointSet, Query, Snapshot, Space};

use super::Answer;
use super::settings::Settings;
use crate::call::{Call, MAX_BRIEF_NUMBERS};
use crate::error::Result;
use crate::given::{Given, Ready};
use crate::reader::Reader;
use crate::values::{Object, name_of, text};
use crate::view::Other;

/// Queries are read this many for each thread at a time: enough to keep all busy, and a bound on memory.
const QUERIES_PER_THREAD: usize = 64;

pub struct Queries<'py> {
    /// Those of another store's items are added once they are known.
    pub(super) keys: Bound<'py, PyList>,
    pub(super) source: Source,
    pub(super) is_single: bool,
}

pub(super) enum Source {
    Given(Vec<Given>),
    Item(Name),
    Store(Other),
}

impl<'py> Queries<'py> {
    pub fn one(py: Python<'py>, query: Given) -> PyResult<Queries<'py>> {
        let key = query.path().map(|path| text(py, &path.into())).transpose()?;
        Ok(Queries { keys: PyList::new(py, [key])?, source: Source::Given(vec![query]), is_single: true })
    }

    pub fn item(name: &Object<'py>) -> PyResult<Queries<'py>> {
        let (py, name) = (name.py(), name_of(name)?);
        Ok(Queries {
            keys: PyList::new(py, [text(py, &name)?])?,
            source: Source::Item(name),
            is_single: true,
        })
    }

    pub fn many(given: &Object<'py>, space: &Space) -> Result<Queries<'py>> {
        let (py, keys) = (given.py(), PyList::empty(given.py()));
        let source = if given.is_instance_of::<Reader>() {
            Source::Store(Other::of(given)?)
        } else if given.cast::<pyo3::types::PyMapping>().is_ok() {
            given.try_iter()?.try_for_each(|key| keys.append(key?))?;
            Source::Given(Given::all_of(&given.call_method0("values")?, Some(space))?)
        } else {
            let queries = Given::all_of(given, Some(space))?;
            for (place, query) in queries.iter().enumerate() {
                keys.append(
                    query.path().map_or_else(|| place.into_bound_py_any(py), |it| text(py, &it.into()))?,
                )?;
            }
            Source::Given(queries)
        };
        Ok(Queries { keys, source, is_single: false })
    }
}

impl Source {
    /// The query, if it is one small set without times.
    pub(super) fn small_set(&self) -> Option<&PointSet> {
        let Source::Given(queries) = self else { return None };
        let [Given::Ready(Ready { content: Content::Points(set), .. })] = &queries[..] else { return None };
        (set.times().is_none() && set.point_count() * set.dimension() <= MAX_BRIEF_NUMBERS).then_some(set)
    }

    /// An answer for each query, and their names if they are another store's.
    pub(super) fn ask(
        &mut self,
        store: &Snapshot,
        settings: &Settings,
        call: &Call,
    ) -> Result<(Vec<Name>, Vec<Answer>)> {
        call.takes_long_if(|| {
            self.small_set().map_or(Ok(true), |query| Ok(!settings.is_brief(query, &store.info()?)))
        })?;
        let others = settings.also.iter().map(Other::snapshot).collect::<Result<Vec<_>>>()?;
        let (round_len, is_cancelled) =
            (QUERIES_PER_THREAD * rayon::current_num_threads(), call.cancellation());
        let (mut names, mut answers) = (Vec::new(), Vec::new());
        let mut ask_round = |round: Vec<Result<Content>>| {
            let queries = round.iter().flatten().map(Query::from).collect();
            let mut found = settings.run(store, &others, queries, call).into_iter();
            answers.extend(
                round.into_iter().filter_map(|query| query.map_or_else(|it| Some(Err(it)), |_| found.next())),
            );
            if is_cancelled() { Err(simdb::Error::Cancelled) } else { Ok(()) }
        };
        match self {
            Source::Item(name) => {
                answers = settings.run(store, &others, vec![Query::Item(name.clone())], call)
            }
            Source::Given(queries) => {
                let (mut queries, known) = (mem::take(queries).into_iter(), store.coordinates()?);
                while queries.len() > 0 {
                    let round = Given::read_all(
                        queries.by_ref().take(round_len).collect(),
                        Some(store.space()),
                        call,
                    );
                    ask_round(round.into_iter().map(|query| query?.arranged(&mut known.clone())).collect())?;
                }
            }
            Source::Store(other) => {
                let other = other.snapshot()?;
                store.check_queries_from(&other)?;
                names = other.items().map(|item| Ok(item?.name)).collect::<Result<_>>()?;
                for round in names.chunks(round_len) {
                    ask_round(round.par_iter().map(|name| Ok(other.content(name)?)).collect())?;
                }
            }
        }
        Ok((names, answers))
    }
}
