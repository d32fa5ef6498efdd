//! Tables as text: CSV and its relatives, as people and programs save them.

mod cells;
mod head;
mod header;
mod notation;
mod time;

pub use self::notation::DecimalMark;
pub(super) use self::{cells::line_at, notation::is_missing, time::seconds_of};

use self::cells::{Line, Lines};
use self::head::Head;
use self::notation::Notation;
use super::SetReader;
use super::collector::{Collector, Row};
use super::error::{Result, flaw, quoted};
use super::roles::{Roles, describe};

/// The layout of a table is told from this many lines.
const HEAD_LINES: usize = 200;

pub(super) fn read(text: &str, options: &SetReader, sets: &mut Collector) -> Result<()> {
    let (text, delimiter) = cells::delimited(text, options.delimiter)?;
    let mut lines = Lines::new(&text, delimiter);
    let mut first_lines = Vec::new();
    let mut line = Line::default();
    while first_lines.len() < HEAD_LINES && lines.read(&mut line)? {
        first_lines.push(line.clone());
    }
    let head = Head::of(&first_lines, &lines, options)?;
    let roles = Roles::assign(&head.columns, options)?;
    sets.legend.coordinates = roles.names(&head.columns, options);
    let first_rows = &first_lines[head.first_row..];

    let numeric: Vec<usize> = roles.coordinates.iter().copied().chain(roles.time).collect();
    let rows = first_rows.iter().filter(|row| !row.is_comment());
    let cells = rows.flat_map(|row| numeric.iter().map(|&place| head.cell(row, place)));
    let notation = Notation::of(cells, delimiter, options.decimal);
    let mut body =
        Body { head: &head, roles: &roles, notation, has_tabs: delimiter == b'\t', point: Vec::new() };
    for row in first_rows {
        body.read(row, sets).map_err(|fault| fault.at(lines.place(row)))?;
    }
    while lines.read(&mut line)? {
        body.read(&line, sets).map_err(|fault| fault.at(lines.place(&line)))?;
    }
    roles.confirm(&head.columns, options, sets)
}

/// The rows below the header.
struct Body<'a> {
    head: &'a Head,
    roles: &'a Roles,
    notation: Notation,
    has_tabs: bool,
    point: Vec<f64>,
}

impl Body<'_> {
    fn read(&mut self, line: &Line, sets: &mut Collector) -> Result<()> {
        let Body { head, roles, notation, point, .. } = self;
        // An id such as `#7` starts no comment.
        let may_be_row = roles.id == Some(0) && head.fits(line) && line.has_numbers();
        if (line.is_comment() && !may_be_row) || head.is_repeated_by(line) {
            return Ok(());
        }
        // An editor may have turned a tab into spaces.
        let mended = (self.has_tabs && !head.fits(line)).then(|| line.cut_at_blanks());
        let line = mended.as_ref().filter(|mended| head.fits(mended)).unwrap_or(line);
        head.check_width(line)?;
        let column = |place| describe(&head.columns, place);
        point.clear();
        for &place in &roles.coordinates {
            point.push(notation.parse(head.cell(line, place)).map_err(|fault| fault.at(column(place)))?);
        }
        let time_s = roles.time.map(|place| {
            time_s(head.cell(line, place), notation, roles.per_second)
                .map_err(|fault| fault.at(column(place)))
        });
        let [id, label] = [roles.id, roles.label].map(|place| Some(head.cell(line, place?)));
        sets.push(&Row { point, id, time_s: time_s.transpose()?, label }, |at| column(roles.coordinates[at]))
    }
}

fn time_s(cell: &str, notation: &mut Notation, per_second: f64) -> Result<f64> {
    let time_s = match seconds_of(cell) {
        None if notation::is_number(cell) => notation.parse(cell)? / per_second,
        seconds => seconds.unwrap_or(f64::NAN),
    };
    Some(time_s).filter(|time_s| time_s.is_finite()).ok_or_else(|| {
        flaw!(
            "{} is no time; give seconds, 1:02:03.4 or 2024-12-31 23:59:59, or use --ignore-column",
            quoted(cell)
        )
    })
}
