//! The options of a search.

use std::path::PathBuf;
use std::sync::Arc;

use pyo3::prelude::*;
use simdb::{Descriptor, Filter, Info, Measure, Method, PointSet, Query, Search, Snapshot};

use super::Answer;
use crate::call::{Call, MAX_BRIEF_ITEMS, MAX_BRIEF_PAIRS};
use crate::error::{Result, invalid};
use crate::options::Options;
use crate::reader::Reader;
use crate::values::Object;
use crate::view::Other;

/// With their usual settings, these do little more than look at each pair of points.
const PAIRWISE: [Measure; 7] =
    [Measure::Chamfer, Measure::Mean, Measure::Dtw, Measure::Ed, Measure::Edr, Measure::Lcss, Measure::Mmd];
/// A pair of points with more numbers than this counts as several.
const PAIR_DIMENSION: usize = 16;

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

    /// Whether a search for one small set takes a fraction of a second.
    pub fn is_brief(&self, query: &PointSet, store: &Info) -> bool {
        self.also.is_empty() && (self.is_indexed(store) || self.is_short_scan(query, store))
    }

    /// Whether the index alone answers it, however large the store is.
    fn is_indexed(&self, store: &Info) -> bool {
        let is_usual = self.method == Method::default()
            || (self.method == Method::new(Measure::Sliced) && Descriptor::of(&store.space).is_none());
        let is_plain = self.filter.is_empty() && !self.exhaustive && self.within.or(self.recall).is_none();
        is_usual && is_plain && store.unindexed <= MAX_BRIEF_ITEMS
    }

    fn is_short_scan(&self, query: &PointSet, store: &Info) -> bool {
        // A measure may pair a stored set's points with each other too.
        let partners = (store.points / store.contents.max(1)).max(query.point_count() as u64);
        let weight = query.dimension().div_ceil(PAIR_DIMENSION) as u64;
        PAIRWISE.into_iter().any(|measure| self.method == Method::new(measure))
            && store.items <= MAX_BRIEF_ITEMS
            && store.points.saturating_mul(partners * weight) <= MAX_BRIEF_PAIRS as u64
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
