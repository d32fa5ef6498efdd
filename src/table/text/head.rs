//! The first lines of a table: titles to pass over, the header, and where the rows begin.

use super::cells::{BLANKS, Line, Lines};
use super::notation::{is_missing, is_number};
use super::time::seconds_of;
use crate::table::SetReader;
use crate::table::error::{Fault, Result, flaw};
use crate::table::roles::{Column, Kind, is_usual_name};

/// Among whole numbers, a shorter first row of 0, 1, 2 is likelier a point than a header.
const NUMBERED_HEADER_CELLS: usize = 4;

/// Enough rows to outvote a typing error.
const KIND_ROWS: usize = 5;

pub(super) struct Head {
    pub(super) columns: Vec<Column>,
    /// The place of the first row among the lines.
    pub(super) first_row: usize,
    /// The empty columns left of the table.
    margin: usize,
}

impl Head {
    pub(super) fn of(lines: &[Line], source: &Lines, options: &SetReader) -> Result<Head> {
        let typical = typical_row(lines).ok_or(if lines.len() > 1 {
            Fault::NotPoints("it has no rows of numbers")
        } else {
            Fault::Empty
        })?;
        let mut first_row = lines.iter().position(|line| is_like(line, typical)).unwrap_or_default();
        let is_header = match options.header {
            Some(true) => !lines[..first_row].iter().any(|line| names(line).len() == typical.width()),
            Some(false) => false,
            None => is_header(&lines[first_row], &lines[first_row + 1..])
                .map_err(|fault| fault.at(source.place(&lines[first_row])))?,
        };
        first_row += usize::from(is_header);
        let (above, rows) = lines.split_at(first_row);
        let rows: Vec<&Line> = rows.iter().filter(|row| !row.is_comment() || typical.is_comment()).collect();
        let header = match options.header {
            Some(false) => None,
            _ => header(above, typical, source)?,
        };
        let width = header.as_ref().map_or(typical.width(), Vec::len);
        let name = |place: usize| header.as_ref().map(|names| names[place].to_owned());
        let is_blank = |&place: &usize| {
            name(place).unwrap_or_default().is_empty() && rows.iter().all(|row| row.cell(place).is_empty())
        };
        let margin = (0..width).take_while(is_blank).count();
        let columns =
            (margin..width).map(|place| Column { kind: kind(&rows, place, name(place)), name: name(place) });
        Ok(Head { columns: columns.collect(), first_row, margin })
    }

    pub(super) fn cell<'l>(&self, line: &'l Line, place: usize) -> &'l str {
        line.cell(self.margin + place)
    }

    /// Delimiters may trail.
    pub(super) fn fits(&self, line: &Line) -> bool {
        (line.width()..=line.full_width()).contains(&(self.margin + self.columns.len()))
            && (0..self.margin).all(|place| line.cell(place).is_empty())
    }

    pub(super) fn check_width(&self, line: &Line) -> Result<()> {
        if self.fits(line) {
            return Ok(());
        }
        let (found, expected) = (line.cells().skip_while(|cell| cell.is_empty()).count(), self.columns.len());
        Err(flaw!("this row has {found} cells and the table has {expected} columns; give rows of one length"))
    }

    /// Files that were joined end to end have the header again.
    pub(super) fn is_repeated_by(&self, line: &Line) -> bool {
        let mut columns = self.columns.iter().enumerate();
        columns.all(|(place, column)| column.name.as_deref() == Some(self.cell(line, place)))
            && !line.cells().all(is_number)
    }
}

fn is_text(cell: &str) -> bool {
    !is_number(cell) && !is_missing(cell)
}

/// A row of the commonest width, and the last such, since titles and headers come first.
fn typical_row(lines: &[Line]) -> Option<&Line> {
    let numeric = || lines.iter().filter(|line| line.has_numbers());
    let mut rows: Vec<&Line> = numeric().filter(|line| !line.is_comment()).collect();
    if rows.is_empty() {
        // Only under a header can `#7` be an id.
        rows.extend(numeric().filter(|_| !lines[0].is_comment()));
    }
    let widths: Vec<usize> = rows.iter().map(|row| row.width()).collect();
    let votes = |width: &usize| widths.iter().filter(|other| *other == width).count();
    let is_bare = |row: &Line| !row.cells().any(is_text);
    // In a tie, the first of bare numbers sets the width, so that the later row is the one called ragged.
    let first_bare = rows.iter().find(|row| is_bare(row)).map(|row| row.width());
    let width = *widths.iter().max_by_key(|&width| (votes(width), Some(*width) == first_bare))?;
    rows.retain(|row| row.width() == width);
    rows.get(rows.len() / 2).copied()
}

/// Whether a line is a row, be it a flawed one, rather than a title or a header of words.
fn is_like(line: &Line, typical: &Line) -> bool {
    let misfits =
        line.cells().enumerate().filter(|&(place, cell)| is_text(cell) && !is_text(typical.cell(place)));
    let (misfits, numbers) = (misfits.count(), line.cells().filter(|cell| is_number(cell)).count());
    let is_full = line.width() == typical.width();
    let is_blank_row = is_full && misfits == 0 && line.cells().any(is_missing);
    let is_row = (numbers > 0 && misfits == 0 && (is_full || line.width() > 1 || !is_text(line.cell(0))))
        || (is_full && numbers >= misfits.max(1));
    (is_row || is_blank_row) && (!line.is_comment() || typical.is_comment())
}

/// Whether a line that looks like a row names the columns, as with `id,400,410` or pandas' `,0,1,2`.
fn is_header(line: &Line, below: &[Line]) -> Result<bool> {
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
    let are_floats =
        below.iter().flat_map(|row| row.cells().skip(words)).all(|cell| cell.contains(['.', ',', 'e']));
    match (line.width() - words, are_floats) {
        (2.., true) => Ok(true),
        (1, true) | (NUMBERED_HEADER_CELLS.., false) => {
            Err(flaw!("this could be a point, or number the columns; give --header yes or --header no"))
        }
        _ => Ok(false),
    }
}

fn is_numbering(line: &Line, from: usize) -> bool {
    line.width() > from && line.cells().skip(from).zip(0..).all(|(cell, number)| cell == number.to_string())
}

/// A line's cells as names. NumPy writes a header as a comment.
fn names(line: &Line) -> Vec<&str> {
    let mut names: Vec<&str> = line.cells().collect();
    if line.is_comment() {
        names[0] = names[0].trim_start_matches(['#', '%', '/', ' ']);
    }
    names
}

/// The names of the columns, from the lines above the rows. A row of units may follow them.
fn header<'l>(above: &'l [Line], typical: &Line, source: &Lines) -> Result<Option<Vec<&'l str>>> {
    let fitting = |line: &'l Line| {
        let mut names = names(line);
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
        (typical.width()..=typical.full_width()).contains(&names.len()).then_some(names)
    };
    let candidates: Vec<_> = above.iter().rev().filter_map(fitting).collect();
    let known = candidates.iter().find(|names| names.iter().any(|name| is_usual_name(name)));
    if let Some(names) = known.or(candidates.first()) {
        return Ok(Some(names.clone()));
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

fn is_row_name(cell: &str) -> bool {
    is_text(cell) || cell.parse::<u64>().is_ok()
}

/// What most of the first cells of a column hold.
fn kind(rows: &[&Line], place: usize, name: Option<String>) -> Kind {
    let cells = rows.iter().map(|row| row.cell(place));
    let first = cells.clone().next().unwrap_or_default();
    let is_index =
        name.is_some_and(|name| name.eq_ignore_ascii_case("index") || (name.is_empty() && place == 0));
    if is_index && cells.clone().zip(cells.clone().skip(1)).all(|(a, b)| is_next(a, b)) && !is_text(first) {
        Kind::Index
    } else if cells.clone().take(KIND_ROWS).filter(|cell| is_text(cell)).count() * 2
        <= rows.len().min(KIND_ROWS)
    {
        Kind::Number
    } else if seconds_of(first).is_some() {
        Kind::Time
    } else {
        Kind::Text
    }
}

/// Whether `b` counts on from `a`, or starts to count again.
fn is_next(a: &str, b: &str) -> bool {
    matches!((a.parse::<u32>(), b.parse::<u32>()), (Ok(a), Ok(b)) if b > a || b <= 1)
}
