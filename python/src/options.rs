//! Keyword options as the library's settings. `simdb/_options.py` has their types.

use std::fmt::Display;
use std::num::NonZero;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use simdb::{ClusterOptions, Extractor, Filter, Metadata, Method, Sampling};

use crate::error::{Result, invalid, of_io};
use crate::values::{Object, duration_of, metadata_of, one_or_many};

pub type Keywords<'py> = Bound<'py, PyDict>;

/// The options that have not been taken yet. One that is None counts as not given.
pub struct Options<'py>(Vec<(String, Object<'py>)>);

impl<'py> Options<'py> {
    /// Gives what `parse` makes of some keywords, and refuses any that it leaves.
    pub fn parse<T>(
        keywords: Option<&Keywords<'py>>,
        parse: impl FnOnce(&mut Options<'py>) -> Result<T>,
    ) -> Result<T> {
        let given = keywords.into_iter().flatten().map(|(name, value)| Ok((name.extract()?, value)));
        let mut options = Options(given.collect::<PyResult<_>>()?);
        let parsed = parse(&mut options)?;
        match options.0.first() {
            Some((name, _)) => {
                Err(PyTypeError::new_err(format!("unexpected keyword argument '{name}'")).into())
            }
            None => Ok(parsed),
        }
    }

    pub fn object(&mut self, name: &str) -> Option<Object<'py>> {
        let place = self.0.iter().position(|(given, _)| given == name)?;
        Some(self.0.remove(place).1).filter(|value| !value.is_none())
    }

    pub fn with<T>(
        &mut self,
        name: &str,
        convert: impl FnOnce(&Object<'py>) -> PyResult<T>,
    ) -> Result<Option<T>> {
        let Some(value) = self.object(name) else { return Ok(None) };
        convert(&value).map(Some).map_err(|error| {
            let message = format!("argument '{name}': {}", error.value(value.py()));
            if error.is_instance_of::<PyTypeError>(value.py()) {
                PyTypeError::new_err(message).into()
            } else {
                invalid(message)
            }
        })
    }

    pub fn take<T: FromPyObjectOwned<'py>>(&mut self, name: &str) -> Result<Option<T>> {
        self.with(name, |value| value.extract().map_err(Into::into))
    }

    pub fn list<T: FromPyObjectOwned<'py>>(&mut self, name: &str) -> Result<Vec<T>> {
        Ok(self.with(name, one_or_many)?.unwrap_or_default())
    }

    pub fn flag(&mut self, name: &str) -> Result<bool> {
        Ok(self.take(name)?.unwrap_or_default())
    }

    pub fn count(&mut self, name: &str) -> Result<Option<usize>> {
        Ok(self.take(name)?.map(NonZero::<usize>::get))
    }

    pub fn number(&mut self, name: &str) -> Result<Option<f32>> {
        match self.take::<f32>(name)? {
            Some(number) if number.is_nan() => {
                Err(invalid(format_args!("argument '{name}': give a number, not NaN")))
            }
            number => Ok(number),
        }
    }

    pub fn duration(&mut self, name: &str) -> Result<Option<Duration>> {
        self.take(name)?.map(|seconds| duration_of(name, seconds)).transpose()
    }

    pub fn metadata(&mut self, name: &str) -> Result<Metadata> {
        Ok(self.with(name, |value| metadata_of(Some(value)))?.unwrap_or_default())
    }

    /// A choice by its name, or a date.
    pub fn parsed<T: FromStr<Err: Display>>(&mut self, name: &str) -> Result<Option<T>> {
        let parse = |value: Object<'py>| value.to_string().parse();
        self.object(name)
            .map(parse)
            .transpose()
            .map_err(|cause| invalid(format_args!("argument '{name}': {cause}")))
    }

    pub fn method(&mut self, measure: Option<&str>) -> Result<Method> {
        let samplings = [
            self.count("sample")?.map(Sampling::Systematic),
            self.count("sample_random")?.map(Sampling::Random),
            self.count("every")?.map(Sampling::Every),
        ];
        if samplings.iter().flatten().count() > 1 {
            return Err(invalid("give only one of sample, sample_random and every"));
        }
        let method = measure.map(str::parse).transpose()?.map_or_else(Method::default, Method::new);
        let method = samplings.into_iter().flatten().fold(method, Method::sample);
        let method = self.parsed("metric")?.into_iter().fold(method, Method::metric);
        let method = self.parsed("normalize")?.into_iter().fold(method, Method::normalize);
        let method = self.parsed("kernel")?.into_iter().fold(method, Method::kernel);
        let method = self.number("width")?.into_iter().fold(method, Method::width);
        let method = self.count("permutations")?.into_iter().fold(method, Method::permutations);
        let method = self.number("epsilon")?.into_iter().fold(method, Method::epsilon);
        let method =
            self.take("band")?.into_iter().fold(method, Method::band).unbiased(self.flag("unbiased")?);
        Method::check_settings(std::slice::from_ref(&method))?;
        Ok(method)
    }

    pub fn filter(&mut self) -> Result<Filter> {
        let filter =
            self.metadata("where")?.into_iter().fold(Filter::new(), |it, (key, value)| it.with(key, value));
        let filter = self.list::<String>("site")?.iter().fold(filter, |filter, host| filter.site(host));
        let filter = self.take::<String>("words")?.as_deref().into_iter().fold(filter, Filter::words);
        let filter = self.parsed("since")?.into_iter().fold(filter, Filter::since);
        let filter = self.parsed("until")?.into_iter().fold(filter, Filter::until);
        let filter = self.list::<PathBuf>("under")?.into_iter().fold(filter, Filter::under);
        let filter = self.take::<String>("drive")?.as_deref().into_iter().fold(filter, Filter::drive);
        let filter = self.number("min_length")?.into_iter().fold(filter, Filter::min_length);
        Ok(self.number("max_length")?.into_iter().fold(filter, Filter::max_length))
    }

    pub fn clustering(&mut self) -> Result<ClusterOptions> {
        let protect: Vec<PathBuf> = self.list("protect")?;
        // A mistyped path would protect nothing, and the caller may go on to delete files.
        for path in &protect {
            path.metadata().map_err(|cause| {
                of_io(&cause, format!("cannot protect {}; check the path", path.display()))
            })?;
        }
        Ok(ClusterOptions::new()
            .keep(self.parsed("keep")?.unwrap_or_default())
            .protect(protect)
            .threshold(self.number("threshold")?)
            .filter(self.filter()?)
            .order(self.parsed("sort")?.unwrap_or_default())
            .top(self.count("top")?))
    }

    pub fn extractor(&mut self) -> Result<Extractor> {
        let extractor = self.take::<PathBuf>("ffmpeg")?.into_iter().fold(Extractor::new(), Extractor::ffmpeg);
        let extractor = self.duration("timeout")?.into_iter().fold(extractor, Extractor::timeout);
        let extractor = self.duration("max_seconds")?.into_iter().fold(extractor, Extractor::max_length);
        let extractor = self.take("max_pixels")?.into_iter().fold(extractor, Extractor::max_pixels);
        let extractor = self.take("max_frames")?.into_iter().fold(extractor, Extractor::max_frames);
        Ok(self.take("max_memory")?.into_iter().fold(extractor, Extractor::max_memory))
    }
}
