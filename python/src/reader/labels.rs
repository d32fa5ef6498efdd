//! The labels of an evaluation.

use pyo3::prelude::*;
use pyo3::types::PyDict;
use simdb::{Filter, Item, Name};

use super::Reader;
use crate::error::{Result, invalid};
use crate::values::{Object, name_of};

type Labels = Vec<(Name, String)>;

pub fn of(py: Python<'_>, reader: &Reader, given: Option<&Object<'_>>) -> Result<Labels> {
    let key = match given.map(|given| (given, given.extract::<String>())) {
        Some((labels, Err(_))) => return Ok(numbered(labels)?),
        Some((_, Ok(key))) => key,
        None => "label".into(),
    };
    let label = |item: Item| Some((item.name, item.metadata.get(&key)?.to_string()));
    let labels = Labels::from_iter(reader.list(py, Filter::new())?.into_iter().filter_map(label));
    if labels.is_empty() {
        return Err(invalid(format_args!(
            "no item has the metadata {key:?}; give another key, or a dictionary"
        )));
    }
    Ok(labels)
}

/// Labels that Python takes for equal get one number. None and NaN are no labels.
fn numbered(given: &Object<'_>) -> PyResult<Labels> {
    let (numbers, mut labels) = (PyDict::new(given.py()), Labels::new());
    for entry in given.call_method0("items")?.try_iter()? {
        let (name, label): (Object<'_>, Object<'_>) = entry?.extract()?;
        if !label.is_none() && label.eq(&label)? {
            let number = numbers.call_method1("setdefault", (label, numbers.len()))?;
            labels.push((name_of(&name)?, number.to_string()));
        }
    }
    Ok(labels)
}
