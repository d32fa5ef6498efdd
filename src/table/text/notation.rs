//! Numbers as they are written: with a decimal point or comma, and perhaps with their thousands marked.

use crate::points::named_choice;
use crate::table::error::{Result, flaw, quoted};

/// What stands in for a number that is not known, in lower case.
const MISSING: &[&str] = &["", "-", "?", "#n/a", "<na>", "n/a", "na", "nan", "none", "null"];

named_choice! {
    /// What comes before the fraction of a number.
    pub enum DecimalMark as "decimal mark" {
        /// `1,234.5`
        Point = "point",
        /// `1.234,5`
        Comma = "comma",
    }
}

impl DecimalMark {
    fn parse(self, cell: &str) -> Option<f64> {
        let (decimal, thousands) = if self == DecimalMark::Point { ('.', ',') } else { (',', '.') };
        // Where blanks delimit, `1,` is a number and a delimiter.
        if cell.ends_with(',') {
            return None;
        }
        let (whole, fraction) = cell.split_once(decimal).unwrap_or((cell, ""));
        let is_separator = |letter| [thousands, '\'', '’', '\u{a0}', '\u{202f}'].contains(&letter);
        let digits = whole.trim_start_matches(['+', '-', '−']);
        if digits.contains(is_separator) {
            let mut groups = digits.split(is_separator);
            let first = groups.next()?;
            if !(1..=3).contains(&first.len())
                || first.starts_with('0')
                || groups.any(|group| group.len() != 3)
            {
                return None;
            }
        }
        let mut plain = String::with_capacity(cell.len() + 1);
        let signed = |letter| if letter == '−' { '-' } else { letter };
        plain.extend(whole.chars().filter(|&letter| !is_separator(letter)).map(signed));
        plain.extend(cell.contains(decimal).then_some('.'));
        plain.extend(fraction.chars().map(signed));
        plain.parse().ok()
    }
}

/// Whether it is a number in some notation. NaN and infinity count. So does `(1.5)`, so that it is refused
/// in its place and never passes for a name or an id.
pub(super) fn is_number(cell: &str) -> bool {
    let cell = within_brackets(cell).unwrap_or(cell);
    cell.parse::<f64>().is_ok()
        || DecimalMark::Point.parse(cell).or_else(|| DecimalMark::Comma.parse(cell)).is_some()
}

/// Accounts write a negative number in brackets, but others an uncertain one.
fn within_brackets(cell: &str) -> Option<&str> {
    cell.strip_prefix('(')?.strip_suffix(')')
}

pub(in crate::table) fn is_missing(cell: &str) -> bool {
    MISSING.iter().any(|missing| cell.eq_ignore_ascii_case(missing))
}

pub(super) fn is_text(cell: &str) -> bool {
    !is_number(cell) && !is_missing(cell)
}

/// The notation of one file, which has one decimal mark throughout.
pub(super) struct Notation {
    /// `None` until a number has shown it.
    mark: Option<DecimalMark>,
    /// The mark that goes with the delimiter, for `1.234`, which could be a thousand and more.
    usual: DecimalMark,
}

impl Notation {
    pub(super) fn of<'a>(
        mut cells: impl Iterator<Item = &'a str>,
        delimiter: u8,
        told: Option<DecimalMark>,
    ) -> Notation {
        let usual = if delimiter == b';' { DecimalMark::Comma } else { DecimalMark::Point };
        Notation { mark: told.or_else(|| cells.find_map(only_mark)), usual }
    }

    /// NaN for a number that is missing.
    #[inline]
    pub(super) fn parse(&mut self, cell: &str) -> Result<f64> {
        let plain = match self.mark {
            Some(DecimalMark::Point) => cell.parse().ok(),
            Some(DecimalMark::Comma) => parse_with_comma(cell),
            None => cell.parse::<i32>().ok().map(f64::from),
        };
        plain.map_or_else(|| self.parse_unusual(cell), Ok)
    }

    fn parse_unusual(&mut self, cell: &str) -> Result<f64> {
        self.mark = self.mark.or_else(|| only_mark(cell));
        let unusual = if self.usual == DecimalMark::Point { ',' } else { '.' };
        match self.mark.unwrap_or(self.usual).parse(cell) {
            Some(_) if self.mark.is_none() && cell.contains(unusual) => Err(flaw!(
                "{} could have a fraction or thousands; give --decimal point or --decimal comma",
                quoted(cell)
            )),
            Some(number) => Ok(number),
            None if is_missing(cell) => Ok(f64::NAN),
            None if within_brackets(cell).is_some() && is_number(cell) => {
                Err(flaw!("{} is in brackets; write a negative number with a minus sign", quoted(cell)))
            }
            None if is_number(cell) => Err(flaw!(
                "{} has another decimal mark than the numbers before; use one throughout",
                quoted(cell)
            )),
            None => Err(flaw!("{} is not a number; correct it, or drop the row", quoted(cell))),
        }
    }
}

/// A short cut for plain numbers such as `-1,5`.
fn parse_with_comma(cell: &str) -> Option<f64> {
    let mut buffer = [0; 32];
    let swapped = buffer.get_mut(..cell.len())?;
    for (to, from) in swapped.iter_mut().zip(cell.bytes()) {
        *to = if matches!(from, b',' | b'.') { from ^ b',' ^ b'.' } else { from };
    }
    str::from_utf8(swapped).ok()?.parse().ok()
}

/// The mark of a number that can be read in one way only.
fn only_mark(cell: &str) -> Option<DecimalMark> {
    match [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.parse(cell).map(|_| mark)) {
        [Some(mark), None] | [None, Some(mark)] => Some(mark),
        _ => None,
    }
}
