//! The line that names the columns of a table.

use std::collections::HashSet;

use super::cells::{BLANKS, Line, Lines};
use super::notation::{is_missing, is_number, is_text};
use crate::table::error::{Result, flaw};
use crate::table::vocabulary::is_usual_name;

/// Among whole numbers, a shorter first row of 0, 1, 2 is likelier a point than a header.
const NUMBERED_HEADER_CELLS: usize = 4;

/// C's `%g` writes no more digits than this, and so do people.
const SHORT_DIGITS: usize = 6;

/// Whether a line that looks like a row names the columns, as with `id,400,410` or pandas' `,0,1,2`.
pub(super) fn is_header(line: &Line, below: &[Line]) -> Result<bool> {
    let Some(next) = below.first() else { return Ok(false) };
    let words = line.cells().take_while(|cell| cell.is_empty() || is_text(cell)).count();
    let is_heading = |place: usize| {
        let cell = line.cell(place);
        cell != next.cell(place)
            && (is_usual_name(cell) || (place == 0 && cell.is_empty() && is_numbering(line, words)))
    };
    if (0..line.width()).any(|place| !is_number(line.cell(place)) && is_heading(place)) {
        return Ok(true);
    }
    if !is_numbering(line, words) {
        return Ok(false);
    }
    // pandas numbers the columns of an array, and writes every float with a fraction or an exponent.
    let mut cells = below.iter().flat_map(|row| row.cells().skip(words));
    let are_floats = cells.clone().all(|cell| cell.contains(['.', ',', 'e']));
    let count = line.width() - words;
    match (count, are_floats) {
        (3.., true) => Ok(true),
        (2, true) if cells.any(is_like_pandas) => Ok(true),
        (_, false) if is_counting(next.cells().skip(words), count) => Ok(false),
        (1 | 2, true) | (NUMBERED_HEADER_CELLS.., false) => {
            Err(flaw!("this could be a point, or number the columns; give --header yes or --header no"))
        }
        _ => Ok(false),
    }
}

fn is_numbering(line: &Line, from: usize) -> bool {
    line.width() > from && is_counting(line.cells().skip(from), 0)
}

fn is_counting<'a>(cells: impl Iterator<Item = &'a str>, first: usize) -> bool {
    cells.zip(first..).all(|(cell, number)| cell == number.to_string())
}

/// A program that writes `4.0`, or every digit, is no likely writer of the point `0,1`.
fn is_like_pandas(cell: &str) -> bool {
    let digits = cell.trim_start_matches(['-', '0', '.', ',']).bytes().take_while(|&byte| byte != b'e');
    cell.ends_with(".0") || cell.ends_with(",0") || digits.filter(u8::is_ascii_digit).count() > SHORT_DIGITS
}

/// A line's cells as names. NumPy writes a header as a comment.
pub(super) fn names(line: &Line, delimiter: u8) -> Vec<&str> {
    let mut names: Vec<&str> = line.cells().collect();
    if line.is_comment() && (names[0] != "#" || delimiter == BLANKS) {
        names[0] = names[0].trim_start_matches(['#', '%', '/', ' ']);
    }
    names
}

/// The place of the header among the lines above the rows, and its names. A row of units may follow them.
pub(super) fn header<'l>(
    above: &'l [Line],
    typical: &Line,
    source: &Lines,
) -> Result<Option<(usize, Vec<&'l str>)>> {
    let fitting = |(place, line): (usize, &'l Line)| {
        let mut names = names(line, source.delimiter);
        if source.delimiter == BLANKS && line.is_comment() && names[0].is_empty() {
            names.remove(0);
        }
        // R gives the column of row names no name.
        if names.len() + 1 == typical.width()
            && !line.is_comment()
            && names.len() > 1
            && is_row_name(typical.cell(0))
        {
            names.insert(0, "");
        }
        let is_other = line.cells().all(is_missing) || (line.is_comment() && line.has_numbers());
        ((typical.width()..=typical.full_width()).contains(&names.len()) && !is_other)
            .then_some((place, names))
    };
    let candidates: Vec<_> = above.iter().enumerate().rev().filter_map(fitting).collect();
    // A title such as `Recording,12` has a usual name too.
    let is_title = |place: usize| above[place].has_numbers() && place != candidates[0].0;
    let known = candidates
        .iter()
        .find(|(place, names)| !is_title(*place) && names.iter().any(|name| is_usual_name(name)));
    let distinct = candidates.iter().find(|(_, names)| are_distinct(names));
    if let Some(header) = known.or(distinct).or(candidates.first()) {
        return Ok(Some(header.clone()));
    }
    let Some(last) = above.iter().rfind(|line| !line.is_comment()) else { return Ok(None) };
    let is_prose = source.delimiter == BLANKS || last.cells().any(|cell| cell.contains([' ', ':']));
    if source.delimiter == b','
        && (last.width(), typical.width()) == (1, 2)
        && !is_prose
        && is_row_name(typical.cell(1))
    {
        let cause = "one name is above two columns, which may be one with a decimal comma";
        return Err(
            flaw!("{cause}; if so give --delimiter ';', and otherwise --header no").at(source.place(last))
        );
    }
    if last.width() > 1 && !is_prose {
        let (found, expected) = (last.width(), typical.width());
        let cause = format!("the header has {found} names and the rows have {expected} cells");
        return Err(flaw!("{cause}; name every column, or give --header no").at(source.place(last)));
    }
    Ok(None)
}

/// Units repeat, and names do not.
pub(super) fn are_distinct(cells: &[&str]) -> bool {
    HashSet::<&&str>::from_iter(cells).len() == cells.len()
}

fn is_row_name(cell: &str) -> bool {
    is_text(cell) || cell.parse::<u64>().is_ok()
}
