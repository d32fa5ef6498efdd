//! Dates as crawlers record them, and as people type them.

use std::fmt;
use std::str::FromStr;

use jiff::fmt::temporal::Pieces;
use jiff::tz::Offset;
use jiff::{Span, Timestamp, ToSpan, civil};

/// A year, a month, a day or a moment, in UTC. Dates are ordered by when they start.
///
/// ```
/// use simdb::Date;
///
/// let (may, noon): (Date, Date) = ("2019-05".parse()?, "2019-05-31T14:00:00+02:00".parse()?);
/// assert!(may < noon);
/// assert_eq!(noon.to_string(), "2019-05-31T12:00:00Z");
/// # Ok::<(), simdb::DateError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Date {
    start: civil::DateTime,
    unit: Unit,
}

/// The most exact comes first, so that it wins a tie for the earliest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Unit {
    Second,
    Day,
    Month,
    Year,
}

/// Some text is not a [`Date`].
#[derive(Debug, thiserror::Error)]
#[error("give a date such as 2019, 2019-05, 2019-05-31 or 2019-05-31T12:00:00Z")]
#[non_exhaustive]
pub struct DateError;

impl Date {
    /// Whether it starts no earlier than `first` does.
    pub(in crate::db) fn is_since(self, first: Date) -> bool {
        self.start >= first.start
    }

    /// Whether it starts before `last` is over.
    pub(in crate::db) fn is_until(self, last: Date) -> bool {
        let length: Span = match last.unit {
            Unit::Second => 1.second(),
            Unit::Day => 1.day(),
            Unit::Month => 1.month(),
            Unit::Year => 1.year(),
        };
        self.start < last.start.saturating_add(length)
    }

    pub(in crate::db) fn year(self) -> i16 {
        self.start.year()
    }

    /// The same date, without its time of day.
    pub fn day(self) -> Date {
        Date { start: self.start.start_of_day(), unit: self.unit.max(Unit::Day) }
    }
}

impl FromStr for Date {
    type Err = DateError;

    fn from_str(text: &str) -> Result<Date, DateError> {
        let (whole, unit) = match text.trim() {
            year if year.len() == "2019".len() => (format!("{year}-01-01"), Unit::Year),
            month if month.len() == "2019-05".len() => (format!("{month}-01"), Unit::Month),
            whole => (whole.into(), Unit::Day),
        };
        let pieces = Pieces::parse(&whole).map_err(|_| DateError)?;
        let Some(time) = pieces.time() else { return Ok(Date { start: pieces.date().into(), unit }) };
        let offset = pieces.to_numeric_offset().unwrap_or(Offset::UTC);
        let moment: Timestamp =
            offset.to_timestamp(pieces.date().to_datetime(time)).map_err(|_| DateError)?;
        Ok(Date { start: Offset::UTC.to_datetime(moment), unit: Unit::Second })
    }
}

impl fmt::Display for Date {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let form = match self.unit {
            Unit::Second => "%Y-%m-%dT%H:%M:%SZ",
            Unit::Day => "%Y-%m-%d",
            Unit::Month => "%Y-%m",
            Unit::Year => "%Y",
        };
        f.pad(&self.start.strftime(form).to_string())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn date(text: &str) -> Date {
        text.parse().unwrap()
    }

    #[test]
    fn dates_are_read_as_people_and_crawlers_write_them() {
        for same in ["2019", "2019-05", "2019-05-31", "2019-05-31T12:00:07Z"] {
            assert_eq!(date(same).to_string(), same);
        }
        assert_eq!(date("20190531"), date("2019-05-31"));
        assert_eq!(date("2019-05-31 12:00"), date("2019-06-01T01:00:00+13:00"));
        for wrong in ["", "19", "May", "2019-13", "2019-02-30", "31/05/2019", "20é", "2019-5"] {
            assert!(wrong.parse::<Date>().is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_range_takes_in_the_whole_of_both_ends() {
        let last = date("2019-12-31T23:59:59.5Z");
        for period in ["2019", "2019-12", "2019-12-31", "2019-12-31T23:59:59Z"].map(date) {
            assert!(last.is_since(period) && last.is_until(period), "{period}");
            assert!(!date("2020").is_until(period) && !date("2018-12-31").is_since(period), "{period}");
        }
        assert!(last.is_until(date("9999")));
    }
}
