//! Names, metadata and numbers, in both directions.

use std::path::PathBuf;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBytes, PyDict, PyMapping, PyString};
use pyo3::{IntoPyObjectExt, intern};
use simdb::{Metadata, Name, Value};

use crate::error::{InputError, Result, invalid};

pub type Object<'py> = Bound<'py, PyAny>;

/// A name that is not UTF-8 is a `str` as `os.fsdecode` gives it, so it finds its item and opens its file.
const ESCAPING: (&str, &str) = ("utf-8", "surrogateescape");

pub fn name_of(given: &Object<'_>) -> PyResult<Name> {
    if let Ok(text) = given.cast::<PyString>() {
        return text.to_str().map(Name::from).or_else(|_| name_of(&text.call_method1("encode", ESCAPING)?));
    }
    match given.cast::<PyBytes>() {
        Ok(bytes) => Ok(bytes.as_bytes().into()),
        Err(_) => Ok(given.extract::<PathBuf>()?.into()),
    }
}

pub fn text<'py>(py: Python<'py>, name: &Name) -> PyResult<Object<'py>> {
    match str::from_utf8(name.as_bytes()) {
        Ok(text) => text.into_bound_py_any(py),
        Err(_) => PyBytes::new(py, name.as_bytes()).call_method1("decode", ESCAPING),
    }
}

pub fn metadata_of(given: Option<&Object<'_>>) -> PyResult<Metadata> {
    let Some(given) = given.filter(|given| !given.is_none()) else { return Ok(Metadata::new()) };
    let entry = |entry: Object<'_>| {
        let (key, value): (String, Object<'_>) = entry.extract()?;
        value_of(&key, &value).map(|value| (key, value))
    };
    given.cast::<PyMapping>()?.items()?.iter().map(entry).collect()
}

fn value_of(key: &str, given: &Object<'_>) -> PyResult<Value> {
    if given.is_instance_of::<PyString>() {
        given.extract().map(Value::Text)
    } else if let Ok(truth) = given.extract() {
        Ok(Value::Bool(truth))
    } else if given.hasattr(intern!(given.py(), "__index__"))? {
        let refusal = |_| {
            InputError::new_err(format!("the metadata {key:?} is no integer of 64 bits; give it as text"))
        };
        given.extract().map(Value::Integer).map_err(refusal)
    } else {
        let refusal = |_| {
            PyTypeError::new_err(format!("the metadata {key:?} must be a bool, an int, a float or a str"))
        };
        given.extract().map(Value::Float).map_err(refusal)
    }
}

pub fn dictionary<'py>(py: Python<'py>, metadata: &Metadata) -> PyResult<Bound<'py, PyDict>> {
    let dictionary = PyDict::new(py);
    for (key, value) in metadata {
        match value {
            Value::Bool(value) => dictionary.set_item(key, value),
            Value::Integer(value) => dictionary.set_item(key, value),
            Value::Float(value) => dictionary.set_item(key, value),
            text => dictionary.set_item(key, text.to_string()),
        }?;
    }
    Ok(dictionary)
}

/// The float that prints as this one does: 0.1, and not 0.10000000149.
pub fn float(number: f32) -> f64 {
    number.to_string().parse().unwrap_or(number.into())
}

/// The word that JSON has for a variant.
pub fn word(variant: impl serde::Serialize) -> Option<String> {
    serde_json::from_value(serde_json::to_value(variant).ok()?).ok()
}

/// `math.inf` is for ever.
pub fn duration_of(option: &str, seconds: f64) -> Result<Duration> {
    if seconds.is_nan() || seconds < 0.0 {
        return Err(invalid(format_args!("`{option}` is {seconds}; give a number of seconds, 0 or more")));
    }
    Ok(Duration::from_secs_f64(seconds.min(u32::MAX.into())))
}

/// One value, or an iterable of them.
pub fn one_or_many<'py, T: FromPyObjectOwned<'py>>(given: &Object<'py>) -> PyResult<Vec<T>> {
    match given.extract() {
        Ok(one) => Ok(vec![one]),
        Err(_) => given.try_iter()?.map(|one| one?.extract().map_err(Into::into)).collect(),
    }
}
