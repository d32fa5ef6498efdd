//! Comparisons that need no store.

use std::mem;

use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use simdb::{Content, Coordinates, Descriptor, Distances, Measure, Method, SetReader};

use crate::call::{Call, MAX_BRIEF_NUMBERS, MAX_BRIEF_PAIRS, run, run_long};
use crate::error::Result;
use crate::given::Given;
use crate::options::{Keywords, Options};
use crate::records;
use crate::values::Object;

/// How alike two point sets or videos are. Each is an array, a `PointSet`, a `Video`, a path or a video's bytes.
///
/// measure: one of `MEASURES`; by default "sliced" for point sets and "copy" for videos.
/// metric: the distance between two points, "l2", "l1" or "cosine".
/// normalize: "center", "standardize", "unit-columns", "scale" or "center-scale".
/// sample, sample_random, every: compare only so many evenly spaced or random points, or every so many.
/// kernel ("rbf", "laplace" or "poly"), width, unbiased: for "mmd".
/// permutations: takes a test's p-value from so many.
/// epsilon: the distance up to which points count as equal, for "ed", "edr", "lcss" and the signatures.
/// band: keeps the path of "dtw" within so many points of the diagonal.
/// descriptor: how video files become points; by default the one that suits the measure.
#[pyfunction]
#[pyo3(signature = (a, b, measure = None, **options))]
pub fn compare<'py>(
    a: &Object<'py>,
    b: &Object<'py>,
    measure: Option<&str>,
    options: Option<&Keywords<'py>>,
) -> Result<Object<'py>> {
    let has_permutations = options.map_or(Ok(false), |options| options.contains("permutations"))?;
    let (method, descriptor) = settings(measure, options)?;
    let mut pair = vec![Given::of(a, None, None)?, Given::of(b, None, None)?];
    let names = [0, 1].map(|side| pair[side].path().map(simdb::Name::from));
    let is_long = has_permutations || method.measure() == Some(Measure::CrossMatch) || !is_small(&pair);
    let (found, descriptor) = run(a.py(), move |call| {
        call.takes_long_if(|| Ok(is_long))?;
        let pair = read(mem::take(&mut pair), &method, descriptor, call)?;
        Ok((pair[0].compare(&pair[1], method.clone())?, pair[0].descriptor()))
    })?;
    Ok(records::comparison(a.py(), &names, &found, descriptor)?)
}

/// The distances between all pairs of `rows`, or from each of `rows` to each of `columns`, on all threads.
///
/// scikit-learn takes it as `metric="precomputed"`: it is never negative, identical sets are 0 apart, and a square
/// one is symmetric. With `signed`, the tests keep their negative values instead. A measure that learns from the
/// collection learns from `columns`, so give the training sets there. The options are those of `compare`.
#[pyfunction]
#[pyo3(signature = (rows, columns = None, *, measure = None, signed = false, **options))]
pub fn distance_matrix<'py>(
    rows: &Object<'py>,
    columns: Option<&Object<'py>>,
    measure: Option<&str>,
    signed: bool,
    options: Option<&Keywords<'py>>,
) -> Result<Bound<'py, PyArray2<f64>>> {
    let (method, descriptor) = settings(measure, options)?;
    // The columns come first, since the first table sets the order of named coordinates.
    let mut all = Given::all_of(columns.unwrap_or(rows), None)?;
    let (width, is_square) = (all.len(), columns.is_none());
    if !is_square {
        all.extend(Given::all_of(rows, None)?);
    }
    let height = if is_square { width } else { all.len() - width };
    let matrix = run_long(rows.py(), None, move |call| {
        let all = read(all, &method, descriptor, call)?;
        let (columns, rows) = all.split_at(width);
        let distances = Distances::new(method).signed(signed).cancel_when(call.cancellation());
        Ok(if is_square { distances.among(columns) } else { distances.between(rows, columns) }?)
    })?;
    Ok(PyArray1::from_vec(rows.py(), matrix).reshape([height, width])?)
}

fn settings(measure: Option<&str>, options: Option<&Keywords<'_>>) -> Result<(Method, Option<Descriptor>)> {
    Options::parse(options, |options| Ok((options.method(measure)?, options.parsed("descriptor")?)))
}

fn is_small(pair: &[Given]) -> bool {
    let [Some(Content::Points(a)), Some(Content::Points(b))] = [pair[0].content(), pair[1].content()] else {
        return false;
    };
    let (a_len, b_len) = (a.point_count(), b.point_count());
    a_len.max(b_len).saturating_pow(2) <= MAX_BRIEF_PAIRS
        && (a_len + b_len) * a.dimension() <= MAX_BRIEF_NUMBERS
}

/// Files are read as videos if there is any that is no table.
fn read(
    all: Vec<Given>,
    method: &Method,
    descriptor: Option<Descriptor>,
    call: &Call,
) -> Result<Vec<Content>> {
    let is_video = |it: &Given| it.content().is_none() && !it.path().is_some_and(SetReader::recognizes);
    let usual =
        || all.iter().any(is_video).then(|| Descriptor::usual_for(method.measure().unwrap_or(Measure::Copy)));
    let descriptor =
        descriptor.or_else(|| all.iter().find_map(|it| it.content()?.descriptor())).or_else(usual);
    let (space, mut known) = (descriptor.map(Descriptor::space), Coordinates::default());
    Given::read_all(all, space.as_ref(), call).into_iter().map(|it| it?.arranged(&mut known)).collect()
}
