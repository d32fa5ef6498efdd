//! Hits and comparisons.

use std::path::Path;

use pyo3::prelude::*;
use pyo3::types::PyDict;
use simdb::{
    Comparison, Descriptor, Evaluation, Hit, Measure, Name, Resemblance, Segment, Stage, Test, Transform,
    Verdict,
};

use super::{Record, list};
use crate::values::{Object, dictionary, float, text, word};

type Fields<'py> = Bound<'py, PyDict>;

pub fn hit<'py>(query: &Object<'py>, hit: &Hit, store: &Path) -> PyResult<Object<'py>> {
    let py = query.py();
    record!(py, Hit: evidence(py, hit.test, hit.comparison.as_ref())?;
        query: query,
        item: text(py, &hit.name)?,
        score: float(hit.score),
        match: hit.is_match,
        distance: float(hit.distance),
        common: hit.is_common,
        verdict: hit.verdict.map(Verdict::name),
        metadata: dictionary(py, &hit.metadata)?,
        store: store.as_os_str(),
    )
}

pub fn comparison<'py>(
    py: Python<'py>,
    [query, item]: &[Option<Name>; 2],
    found: &Resemblance,
    descriptor: Option<Descriptor>,
) -> PyResult<Object<'py>> {
    record!(py, Comparison: evidence(py, found.test, found.comparison.as_ref())?;
        query: query.as_ref().map(|name| text(py, name)).transpose()?,
        item: item.as_ref().map(|name| text(py, name)).transpose()?,
        measure: found.measure.map(Measure::name),
        descriptor: descriptor.map(Descriptor::name),
        distance: found.distance,
        score: found.comparison.as_ref().map(|it| float(it.score())),
        match: found.is_match,
        blank: found.is_blank,
        query_points: found.point_counts[0],
        item_points: found.point_counts[1],
    )
}

pub fn stage<'py>(query: &Object<'py>, stage: &Stage) -> PyResult<Object<'py>> {
    let &Stage { name, unit, examined, kept, time, .. } = stage;
    record!(
        query.py(),
        Stage {
            query: query,
            stage: name,
            unit: unit,
            examined: examined,
            kept: kept,
            seconds: time.as_secs_f64()
        }
    )
}

fn evidence<'py>(
    py: Python<'py>,
    test: Option<Test>,
    comparison: Option<&Comparison>,
) -> PyResult<Fields<'py>> {
    let mut fields = PyDict::new(py);
    if let Some(test) = test {
        fields = fields!(fields, statistic: test.statistic, p_value: test.p_value);
    }
    let Some(comparison) = comparison else { return Ok(fields) };
    if let Some(best) = comparison.segments().first() {
        fields = placement(fields, best)?;
    }
    Ok(fields!(fields,
        relation: comparison.relation().and_then(word),
        query_coverage: float(comparison.query_coverage()),
        item_coverage: float(comparison.item_coverage()),
        segments: list(py, comparison.segments())?,
    ))
}

fn placement<'py>(fields: Fields<'py>, segment: &Segment) -> PyResult<Fields<'py>> {
    let transform = segment.transform.record(fields.py())?;
    Ok(fields!(fields,
        query_start: float(segment.query.start_s),
        query_end: float(segment.query.end_s),
        item_start: float(segment.item.start_s),
        item_end: float(segment.item.end_s),
        transform: transform,
    ))
}

impl Record for Segment {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(py, Segment: placement(PyDict::new(py), self)?; score: float(self.score))
    }
}

impl Record for Transform {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Transform {
                mirrored: self.mirrored,
                degrees: float(self.degrees),
                speed: float(self.speed),
                query_region: self.query_region.map(float),
                item_region: self.item_region.map(float),
            }
        )
    }
}

impl Record for Evaluation {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Evaluation {
                measure: self.measure.map(Measure::name),
                map: self.ranking.mean_average_precision,
                queries: self.ranking.queries,
                seconds_per_comparison: self.time_per_comparison.as_secs_f64(),
                seconds_per_item: self.time_per_item.as_secs_f64(),
                curve: &self.ranking.curve,
            }
        )
    }
}
