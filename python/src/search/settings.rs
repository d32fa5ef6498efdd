//! The options of a search.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use simdb::{Filter, Method, Query, Search, Snapshot};

use super::Answer;
use crate::call::Call;
use crate::error::{Result, invalid};
use crate::options::Options;
use crate::reader::Reader;
use crate::values::Object;
use crate::view::Other;

pub struct Settings {
    method: Method,
    filter: Filter,
    top: Option<usize>,
    within: Option<f32>,
    recall: Option<f32>,
    near_misses: bool,
    common: bool,
    exhaustive: bool,
    explain: bool,
    pub also: Vec<Other>,
}

impl Settings {
    pub fn of(options: &mut Options<'_>) -> Result<Settings> {
        let (measure, recall) = (options.take::<String>("measure")?, options.number("recall")?);
        if recall.is_some_and(|recall| recall <= 0.0 || recall > 1.0) {
            return Err(invalid("argument 'recall': give a number above 0 and up to 1, such as 0.999"));
        }
        Ok(Settings {
            method: options.method(measure.as_deref())?,
            filter: options.filter()?,
            top: options.count("top")?,
            within: options.number("within")?,
            recall,
            near_misses: options.flag("near_misses")?,
            common: options.flag("common")?,
            exhaustive: options.flag("exhaustive")?,
            explain: options.flag("explain")?,
            also: options.object("also").map_or(Ok(Vec::new()), |stores| others(&stores))?,
        })
    }

    /// Whether the index alone answers it, so that it is brief however large the store is.
    pub fn is_plain(&self) -> bool {
        let is_usual = self.method == Method::default() && self.filter.is_empty() && self.also.is_empty();
        is_usual && !self.exhaustive && self.within.or(self.recall).is_none()
    }

    pub fn run(
        &self,
        store: &Snapshot,
        others: &[Arc<Snapshot>],
        queries: Vec<Query<'_>>,
        call: &Call,
    ) -> Vec<Answer> {
        let is_single = queries.len() == 1;
        let searches = queries.into_iter().map(|query| {
            let search = store.search(query).measure(self.method.clone()).only(self.filter.clone());
            let search = search.near_misses(self.near_misses).common(self.common).exhaustive(self.exhaustive);
            let search = others.iter().fold(search, |search, other| search.also(other));
            let search = self.top.into_iter().fold(search, Search::top);
            let search = self.within.into_iter().fold(search, Search::within);
            self.recall.into_iter().fold(search, Search::recall).cancel_when(call.cancellation())
        });
        let unexplained = |hits: simdb::Result<_>| Ok((hits?, Vec::new()));
        match (self.explain, is_single) {
            (true, _) => searches.map(|search| Ok(search.explain()?)).collect(),
            (_, true) => searches.map(Search::run).map(unexplained).collect(),
            _ => Search::run_all(searches).into_iter().map(unexplained).collect(),
        }
    }
}

fn others(given: &Object<'_>) -> PyResult<Vec<Other>> {
    if given.is_instance_of::<Reader>() || given.extract::<PathBuf>().is_ok() {
        return Ok(vec![Other::of(given)?]);
    }
    given.try_iter()?.map(|store| Other::of(&store?)).collect()
}
