//! Items, and groups of them.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use simdb::{Cluster, CommonFootage, Edge, Finding, Item, Member, PointSet, Report, Sighting};

use super::{Record, list};
use crate::array::arrays;
use crate::values::{Object, dictionary, float, text, word};

fn item_fields<'py>(py: Python<'py>, item: &Item) -> PyResult<Bound<'py, PyDict>> {
    let fields = fields!(PyDict::new(py),
        name: text(py, &item.name)?,
        points: item.point_count,
        hash: item.hash.to_string(),
        metadata: dictionary(py, &item.metadata)?,
    );
    let Some(facts) = &item.facts else { return Ok(fields) };
    Ok(fields!(fields,
        seconds: float(facts.seconds),
        width: facts.width,
        height: facts.height,
        frame_rate: float(facts.frame_rate),
        codec: &facts.codec,
        has_sound: facts.has_sound,
        partial: facts.partial,
        size_bytes: facts.size_bytes,
    ))
}

impl Record for Item {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        super::container(py, "Item")?.call((), Some(&item_fields(py, self)?))
    }
}

impl Record for PointSet {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        super::container(py, "PointSet")?.call1(arrays(py, self)?)
    }
}

impl Record for Cluster {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (id, earliest) = (self.id.to_string(), self.earliest().map(|member| &member.item));
        let member = |(place, member): (usize, &Member)| {
            record!(py, Member: item_fields(py, &member.item)?;
                cluster: &id,
                keep: place == 0,
                relation: word(member.relation),
                presence: word(member.presence),
                chosen: member.is_chosen,
                retired: member.is_retired,
                protected: member.is_protected,
                link: member.is_link,
                selected: member.is_selected,
                gain_bytes: member.gain_bytes,
            )
        };
        record!(
            py,
            Cluster {
                id: &id,
                size: self.members.len(),
                density: float(self.density),
                keep: text(py, &self.keep().item.name)?,
                reason: self.reason.to_string(),
                gain_bytes: self.gain_bytes(),
                earliest: earliest.map(|item| text(py, &item.name)).transpose()?,
                earliest_date: earliest.and_then(|item| item.provenance().date).map(|date| date.to_string()),
                sites: self.sites(),
                items: self.members.iter().enumerate().map(member).collect::<PyResult<Vec<_>>>()?,
            }
        )
    }
}

impl Record for Edge {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(py, Edge { a: text(py, &self.a)?, b: text(py, &self.b)?, distance: float(self.distance) })
    }
}

impl Record for CommonFootage {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            CommonFootage {
                seconds: float(self.seconds),
                videos: self.videos,
                items: list(py, &self.sightings)?
            }
        )
    }
}

impl Record for Sighting {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Sighting {
                name: text(py, &self.name)?,
                start: float(self.span.start_s),
                end: float(self.span.end_s)
            }
        )
    }
}

impl Record for Finding {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let name = self.outcome.as_ref().map_or_else(|_| self.item.name.clone(), Into::into);
        record!(
            py,
            Finding {
                name: text(py, &name)?,
                keep: text(py, &self.kept)?,
                size_bytes: self.item.facts.as_ref().map_or(0, |facts| facts.size_bytes),
                redundant: self.outcome.is_ok(),
                reason: self.outcome.as_ref().err().map(ToString::to_string),
            }
        )
    }
}

impl Record for Report {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Report {
                name: text(py, &self.name)?,
                status: word(self.status),
                cause: self.cause.and_then(word),
                reason: &self.reason,
                points: self.points,
                seconds: float(self.seconds),
            }
        )
    }
}
