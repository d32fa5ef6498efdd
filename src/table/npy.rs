//! An `.npy` file: one set of rows, or many of one length.

use super::SetReader;
use super::array::Array;
use super::collector::{Collector, Row};
use super::error::{Result, flaw};
use super::roles::{Column, Kind, Roles};
use crate::points::{PointsError, Space};

pub(super) fn read(bytes: Vec<u8>, options: &SetReader, sets: &mut Collector) -> Result<()> {
    let array = Array::parse(bytes)?;
    let columns: Vec<Column> =
        (0..width(&array)?).map(|_| Column { name: None, kind: Kind::Number }).collect();
    let roles = Roles::assign(&columns, options)?;
    let (is_whole, mut point) = (roles.coordinates.iter().copied().eq(0..columns.len()), Vec::new());
    sets.element = array.element();
    for_each_row(&array, |index, cells| {
        if !is_whole {
            point.clear();
            point.extend(roles.coordinates.iter().map(|&place| cells[place]));
        }
        let id = roles.id.map(|place| cells[place].to_string()).or_else(|| set_number(index));
        let (point, time_s) = (if is_whole { cells } else { &point }, roles.time.map(|place| cells[place]));
        sets.push(&Row { point, id: id.as_deref(), time_s, label: None }, |at| number(roles.coordinates[at]))
    })
}

/// The count of numbers in a row. An array of one axis is a series of single numbers.
pub(super) fn width(array: &Array) -> Result<usize> {
    match array.shape[..] {
        [_] => Ok(1),
        [_, found] | [_, _, found] if found > Space::MAX_DIMENSION => {
            Err(flaw!("{}", PointsError::Dimension { found }))
        }
        [_, width] | [_, _, width] => Ok(width),
        _ => Err(flaw!("the shape is {:?}; give (points, numbers) or (sets, points, numbers)", array.shape)),
    }
}

/// Calls `visit` with the index and the numbers of each row of an array that has a [`width`].
pub(super) fn for_each_row(
    array: &Array,
    mut visit: impl FnMut(&[usize], &[f64]) -> Result<()>,
) -> Result<()> {
    let (inner, axes) = if let [_, points, _] = array.shape[..] { (points, 2) } else { (1, 1) };
    let mut cells = Vec::new();
    for row in 0..array.shape[0] * inner {
        let index = &[row / inner, row % inner][..axes];
        cells.clear();
        array.numbers(index, &mut cells)?;
        visit(index, &cells).map_err(|fault| fault.at(format_args!("row {index:?}")))?;
    }
    Ok(())
}

/// The sets of an array of three axes are called by their index.
pub(super) fn set_number(index: &[usize]) -> Option<String> {
    (index.len() > 1).then(|| index[0].to_string())
}

/// A place in a row, as NumPy counts.
pub(super) fn number(place: usize) -> String {
    format!("number [{place}]")
}
