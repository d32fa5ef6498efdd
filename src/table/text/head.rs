//! The first lines of a table: titles to pass over, the header, and where the rows begin.

use super::cells::{Line, Lines};
use super::header::{are_distinct, header, is_header, names};
use super::notation::{is_missing, is_number, is_text};
use super::time::seconds_of;
use crate::table::SetReader;
use crate::table::error::{Fault, Result, flaw};
use crate::table::roles::{Column, Kind};
use crate::table::vocabulary::is_for_notes;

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
        let is_row = |&place: &usize| is_like(&lines[place], typical) && !is_title(&lines[place..], typical);
        let mut first_row = (0..lines.len()).find(is_row).unwrap_or_default();
        let is_header = match options.header {
            Some(true) => {
                !lines[..first_row].iter().any(|line| names(line, source.delimiter).len() == typical.width())
            }
            Some(false) => false,
            None => is_header(&lines[first_row], &lines[first_row + 1..])
                .map_err(|fault| fault.at(source.place(&lines[first_row])))?,
        };
        first_row += usize::from(is_header);
        let found =
            if options.header == Some(false) { None } else { header(&lines[..first_row], typical, source)? };
        let (header_place, header) = found.unzip();
        // Nothing with a number in it is passed over below a header.
        let mut below = header_place.map_or(first_row, |place| place + 1)..first_row;
        first_row = below.find(|&place| lines[place].has_numbers()).unwrap_or(first_row);
        let rows: Vec<&Line> =
            lines[first_row..].iter().filter(|row| !row.is_comment() || typical.is_comment()).collect();
        let width = header.as_ref().map_or(typical.width(), Vec::len);
        let name = |place: usize| header.as_ref().map(|names| names[place].to_owned());
        let is_blank = |&place: &usize| {
            name(place).unwrap_or_default().is_empty() && rows.iter().all(|row| row.cell(place).is_empty())
        };
        let margin = (0..width).take_while(is_blank).count();
        let columns = (margin..width)
            .map(|place| Column { kind: kind(&rows, place, name(place).as_deref()), name: name(place) });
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
    let wants_number = |place| is_number(typical.cell(place)) || place >= typical.full_width();
    let misfits = line.cells().enumerate().filter(|&(place, cell)| is_text(cell) && wants_number(place));
    let (misfits, numbers) = (misfits.count(), line.cells().filter(|cell| is_number(cell)).count());
    let is_full = line.width() == typical.width();
    let is_row = match (numbers, misfits) {
        // A row of units can have dashes.
        (0, 0) => is_full && line.cells().any(|cell| is_missing(cell) && cell.len() > 1),
        (0, _) => is_full && line.width() == 1 && is_garbled(line.cell(0)),
        (_, 0) => true,
        _ => numbers > misfits || (is_full && numbers == misfits),
    };
    is_row && (!line.is_comment() || typical.is_comment())
}

/// Whether the first line has a word in place of a number, and a header as wide follows it, as with `Session,12`.
fn is_title(lines: &[Line], typical: &Line) -> bool {
    let [line, next, ..] = lines else { return false };
    line.cells().zip(typical.cells()).any(|(cell, usual)| is_text(cell) && is_number(usual))
        && next.width() == line.width()
        && !next.is_comment()
        && are_distinct(&Vec::from_iter(next.cells()))
        && next.cells().all(|cell| is_text(cell) && !is_garbled(cell))
}

/// Whether text is a number gone wrong, such as `#DIV/0!` or `about 1.5`, rather than a name.
fn is_garbled(cell: &str) -> bool {
    let letters: Vec<char> = cell.chars().collect();
    let is_fraction = |three: &[char]| {
        three[0].is_numeric() && matches!(three[1], '.' | ',' | '．') && three[2].is_numeric()
    };
    cell.starts_with('#') || letters.windows(3).any(is_fraction)
}

/// What most of the first cells of a column hold.
fn kind(rows: &[&Line], place: usize, name: Option<&str>) -> Kind {
    let cells = rows.iter().map(|row| row.cell(place));
    let first: Vec<&str> = cells.clone().filter(|cell| !cell.is_empty()).take(KIND_ROWS).collect();
    let texts = first.iter().filter(|cell| is_text(cell)).count();
    let is_index = name.is_some_and(|name| ["", "#", "index"].contains(&&*name.to_lowercase()));
    // A `sample` counts readings, unless it stays the same from row to row.
    let is_sample = place == 0 && name.is_some_and(|name| name.eq_ignore_ascii_case("sample"));
    let has_fraction =
        |cell: &str| cell.replace(',', ".").parse().is_ok_and(|number: f64| number.fract().abs() > 0.0);
    if 2 * texts > first.len() || (first.is_empty() && name.is_some_and(is_for_notes)) {
        if first.first().is_some_and(|cell| seconds_of(cell).is_some()) { Kind::Time } else { Kind::Text }
    } else if cells.clone().any(has_fraction) {
        Kind::Fraction
    } else if is_sample && cells.clone().zip(cells.clone().skip(1)).any(|(a, b)| a == b) {
        Kind::Key
    } else if is_index
        && (place == 0 || name != Some(""))
        && cells.clone().zip(cells.skip(1)).all(|(a, b)| is_next(a, b))
    {
        Kind::Index
    } else {
        Kind::Number
    }
}

/// Whether `b` counts on from `a`, or starts to count again.
fn is_next(a: &str, b: &str) -> bool {
    matches!((a.parse::<u32>(), b.parse::<u32>()), (Ok(a), Ok(b)) if b > a || b <= 1)
}
