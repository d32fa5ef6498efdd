//! Text cut into lines of cells.

use std::borrow::Cow;

use csv::{ReaderBuilder, StringRecord};

use super::HEAD_LINES;
use super::notation::is_number;
use crate::table::error::{Fault, Result};

/// As a delimiter, any run of spaces and tabs.
pub(super) const BLANKS: u8 = b' ';

/// The first wins a tie.
const DELIMITERS: [u8; 5] = [b'\t', b';', b'|', b',', BLANKS];

/// The delimiter shows in this many lines, and in this much of each however wide the table is.
const SAMPLE_LINES: usize = 16;
const SAMPLE_BYTES: usize = 256;

/// The text without what only says how it is delimited, and its delimiter.
pub(super) fn delimited(text: &str, told: Option<u8>) -> Result<(Cow<'_, str>, u8)> {
    // DOS ends a file with Ctrl-Z.
    let text = text.trim_end_matches('\x1a');
    let first_line = text.split(['\r', '\n']).next().unwrap_or_default();
    let (text, declared) = match first_line.trim_matches('"').as_bytes() {
        &[b's' | b'S', b'e' | b'E', b'p' | b'P', b'=', delimiter, ..] => {
            (&text[first_line.len()..], Some(delimiter))
        }
        _ => (text, None),
    };
    let delimiter = told.or(declared).map_or_else(|| likeliest_delimiter(text), Ok)?;
    let has_tabs = delimiter == BLANKS && text.contains('\t');
    Ok((if has_tabs { text.replace('\t', " ").into() } else { text.into() }, delimiter))
}

/// The one that leaves the most text as numbers. `1,5;2,5` has two numbers either way, but longer ones at `;`.
fn likeliest_delimiter(text: &str) -> Result<u8> {
    let lines =
        text.split(['\r', '\n']).filter(|line| !line.is_empty() && !is_comment(line)).take(HEAD_LINES);
    let lines: Vec<&str> = lines.collect();
    let score = |delimiter: u8| -> usize {
        let is_delimiter =
            |letter| letter == char::from(delimiter) || (delimiter == BLANKS && letter == '\t');
        let numeric_bytes = |line: &&str| -> usize {
            // Every delimiter is judged on the same stretch of the line.
            let line = line.get(..SAMPLE_BYTES).unwrap_or(line).trim_matches(' ');
            let cells = line.split(is_delimiter).map(|cell| cell.trim().trim_matches('"'));
            let is_split = line.contains(is_delimiter);
            cells.filter(|cell| is_split && !cell.starts_with('(') && is_number(cell)).map(str::len).sum()
        };
        // Blanks also cut numbers out of words, so they must do clearly better than the others.
        let weight = if delimiter == BLANKS { 4 } else { 5 };
        weight * lines.iter().rev().take(SAMPLE_LINES).map(numeric_bytes).sum::<usize>()
    };
    let best =
        DELIMITERS.into_iter().rev().map(|delimiter| (score(delimiter), delimiter)).max_by_key(|it| it.0);
    match best {
        Some((1.., delimiter)) => Ok(delimiter),
        _ if lines.is_empty() => Err(Fault::Empty),
        _ => Ok(b','),
    }
}

/// A spreadsheet's `#N/A` and `#DIV/0!` are cells.
fn is_comment(text: &str) -> bool {
    let is_error = ["#N/A", "#DIV/", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#VALUE!"]
        .iter()
        .any(|it| text.starts_with(it));
    !is_error && ["#", "%", "//"].iter().any(|mark| text.trim_start().starts_with(mark))
}

/// One line that is not blank, or several if a quoted cell spans them.
#[derive(Clone, Default)]
pub(super) struct Line {
    record: StringRecord,
    start_byte: usize,
}

impl Line {
    /// Empty past the end.
    pub(super) fn cell(&self, place: usize) -> &str {
        let cell = self.record.get(place).unwrap_or_default();
        let is_bare = |byte: Option<&u8>| byte.is_some_and(|&byte| byte.is_ascii_graphic() && byte != b'"');
        if is_bare(cell.as_bytes().first()) && is_bare(cell.as_bytes().last()) {
            return cell;
        }
        // A space before the opening quote hides it from the parser.
        let cell = cell.trim();
        cell.strip_prefix('"').and_then(|cell| cell.strip_suffix('"')).unwrap_or(cell)
    }

    pub(super) fn cells(&self) -> impl Iterator<Item = &str> + Clone {
        (0..self.width()).map(|place| self.cell(place))
    }

    /// The count of cells, up to the last that is not empty.
    pub(super) fn width(&self) -> usize {
        (0..self.record.len()).rfind(|&place| !self.cell(place).is_empty()).map_or(0, |last| last + 1)
    }

    /// The count of cells, empty ones too.
    pub(super) fn full_width(&self) -> usize {
        self.record.len()
    }

    /// The same line, cut at the blanks within its cells too.
    pub(super) fn cut_at_blanks(&self) -> Line {
        Line {
            record: self
                .cells()
                .flat_map(|cell| cell.split(' ').filter(move |it| !it.is_empty() || cell.is_empty()))
                .collect(),
            ..*self
        }
    }

    pub(super) fn is_comment(&self) -> bool {
        is_comment(self.cell(0))
    }

    pub(super) fn has_numbers(&self) -> bool {
        self.cells().any(is_number)
    }
}

pub(super) struct Lines<'a> {
    text: &'a str,
    pub(super) delimiter: u8,
    reader: csv::Reader<&'a [u8]>,
    spare: StringRecord,
}

impl<'a> Lines<'a> {
    pub(super) fn new(text: &'a str, delimiter: u8) -> Lines<'a> {
        let mut builder = ReaderBuilder::new();
        let reader =
            builder.has_headers(false).flexible(true).delimiter(delimiter).from_reader(text.as_bytes());
        Lines { text, delimiter, reader, spare: StringRecord::new() }
    }

    /// False at the end of the text.
    pub(super) fn read(&mut self, line: &mut Line) -> Result<bool> {
        loop {
            line.start_byte = self.reader.position().byte() as usize;
            if !self.reader.read_record(&mut line.record).map_err(Fault::damaged)? {
                return Ok(false);
            }
            if self.delimiter == BLANKS && line.record.iter().any(str::is_empty) {
                self.spare.clear();
                self.spare.extend(line.record.iter().filter(|cell| !cell.is_empty()));
                std::mem::swap(&mut self.spare, &mut line.record);
            }
            // pandas writes a gap in a lone column as `""`.
            if line.width() > 0 || line.record.iter().eq([""]) {
                return Ok(true);
            }
        }
    }

    pub(super) fn place(&self, line: &Line) -> String {
        let rest = self.text.get(line.start_byte..).unwrap_or_default().trim_start_matches(['\r', '\n']);
        line_at(self.text, self.text.len() - rest.len())
    }
}

/// Such as `line 7`, as an editor counts, whichever way the lines end.
pub(in crate::table) fn line_at(text: &str, byte: usize) -> String {
    let before = &text[..byte];
    let ends = before.matches(['\r', '\n']).count() - before.matches("\r\n").count();
    format!("line {}", ends + 1)
}
