//! NumPy arrays as point sets, and back.

use std::ptr::NonNull;

use numpy::{Element, PyArray1, PyArray2, PyArrayMethods, PyUntypedArrayMethods};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use simdb::{Numbers, PointSet, SharedNumbers, f16};

use crate::call::MAX_BRIEF_NUMBERS;
use crate::error::Result;
use crate::values::Object;

/// The memory of an array, which the reference keeps alive.
struct Mapping<T: 'static> {
    _array: Py<PyAny>,
    numbers: NonNull<[T]>,
    label: for<'a> fn(&'a [T]) -> Numbers<'a>,
}

// SAFETY: the pointer is only read through, like a `&[T]`.
#[allow(unsafe_code)]
unsafe impl<T: Sync> Send for Mapping<T> {}
// SAFETY: likewise.
#[allow(unsafe_code)]
unsafe impl<T: Sync> Sync for Mapping<T> {}

impl<T: Sync> SharedNumbers for Mapping<T> {
    #[allow(unsafe_code)]
    fn numbers(&self) -> Numbers<'_> {
        // SAFETY: it was a slice of the array, and NumPy neither frees nor resizes an array that is referred to.
        // No set outlives its call's job, and the docs forbid writing to an array during a call, as NumPy's do.
        (self.label)(unsafe { self.numbers.as_ref() })
    }
}

/// The points of anything like an array, and the names of its columns. `dimension` is a store's.
pub fn points_of(given: &Object<'_>, dimension: Option<usize>) -> Result<(PointSet, Vec<String>)> {
    if let Some(set) = mapped(given) {
        return Ok((set?, Vec::new()));
    }
    let (array, names): (Object<'_>, _) =
        helper(given.py(), "points")?.call1((given, dimension))?.extract()?;
    Ok((mapped(&array).ok_or_else(|| PyTypeError::new_err("the points are no plain array"))??, names))
}

pub fn with_times(set: PointSet, times: &Object<'_>) -> Result<PointSet> {
    let seconds = helper(times.py(), "seconds")?.call1((times,))?;
    let seconds = seconds.cast::<PyArray1<f64>>().map_err(PyErr::from)?.to_vec().map_err(PyErr::from)?;
    Ok(set.with_clock_times(&seconds)?)
}

/// A copy of a set's points, and of its times.
pub fn arrays<'py>(py: Python<'py>, set: &PointSet) -> PyResult<(Object<'py>, Option<Object<'py>>)> {
    let flat = match set.numbers() {
        Numbers::F16(numbers) => PyArray1::from_slice(py, numbers).into_any(),
        Numbers::I8(numbers) => PyArray1::from_slice(py, numbers).into_any(),
        _ => PyArray1::from_slice(py, set.floats().numbers()).into_any(),
    };
    let times = set.times().map(|times| PyArray1::from_slice(py, times).into_any());
    Ok((flat.call_method1("reshape", (set.point_count(), set.dimension()))?, times))
}

/// `None` unless it is an array of one of the elements, with its rows end to end.
fn mapped(given: &Object<'_>) -> Option<Result<PointSet>> {
    mapped_as::<f32>(given, |it| Numbers::F32(it))
        .or_else(|| mapped_as::<f16>(given, |it| Numbers::F16(it)))
        .or_else(|| mapped_as::<i8>(given, |it| Numbers::I8(it)))
}

fn mapped_as<T: Element + 'static>(
    given: &Object<'_>,
    label: for<'a> fn(&'a [T]) -> Numbers<'a>,
) -> Option<Result<PointSet>> {
    // A subclass may mean more than its memory holds, as a masked array does.
    let array = given.cast_exact::<PyArray2<T>>().ok().filter(|array| array.is_c_contiguous())?;
    let numbers = NonNull::from(array.try_readonly().ok()?.as_slice().ok()?);
    let (mapping, dimension) = (Mapping { _array: given.clone().unbind(), numbers, label }, array.shape()[1]);
    let check = || Ok(PointSet::from_shared(mapping, dimension)?);
    Some(if numbers.len() > MAX_BRIEF_NUMBERS { given.py().detach(check) } else { check() })
}

fn helper<'py>(py: Python<'py>, name: &str) -> PyResult<Object<'py>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    MODULE.get_or_try_init(py, || py.import("simdb._arrays").map(Bound::unbind))?.bind(py).getattr(name)
}
