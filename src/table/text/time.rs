//! Times that are written as on a clock or a calendar.

use jiff::civil::Date;

const EPOCH: Date = Date::constant(1970, 1, 1);
const DATE_MARKS: [char; 3] = ['-', '/', '.'];

/// The seconds of `2:03.4` or `1:02:03.4`, or those since 1970 of a date with or without a time.
pub(in crate::table) fn seconds_of(cell: &str) -> Option<f64> {
    if !cell.contains(':') && cell.matches(DATE_MARKS).count() != 2 {
        return None;
    }
    if let Some(time_s) = clock_s(cell, false) {
        return Some(time_s);
    }
    let (date, time) = cell.split_once(['T', ' ']).unwrap_or((cell, "0:00"));
    let zone_at = time.find(['Z', '+', '-']).unwrap_or(time.len());
    let zone_s = match time[zone_at..].split_at_checked(1) {
        None | Some(("Z", "")) => 0.0,
        Some((sign, zone)) => {
            let (hours, minutes) = zone.split_at_checked(2)?;
            let zone_s = clock_s(&format!("{hours}:0{}", minutes.trim_start_matches(':')), true)?;
            if sign == "-" { -zone_s } else { zone_s }
        }
    };
    Some(date_s(date)? + clock_s(time[..zone_at].trim_end(), true)? - zone_s)
}

/// Two parts are hours and minutes in a time of day, and otherwise minutes and seconds.
fn clock_s(text: &str, is_time_of_day: bool) -> Option<f64> {
    let (larger, last) = text.rsplit_once(':')?;
    let last: f64 = last.replace(',', ".").parse().ok().filter(|last| (0.0..61.0).contains(last))?;
    let whole = |part: &str| part.parse::<u32>().ok().map(f64::from);
    match larger.split_once(':') {
        Some((hours, minutes)) => Some((whole(hours)? * 60.0 + whole(minutes)?) * 60.0 + last),
        None => Some((whole(larger)? * 60.0 + last) * if is_time_of_day { 60.0 } else { 1.0 }),
    }
}

/// The seconds from 1970 to `2024-12-31`, `2024/12/31` or `31.12.2024`. `1/2/2024` could be either of two.
fn date_s(date: &str) -> Option<f64> {
    let mut parts = date.splitn(3, DATE_MARKS).map(|part| part.parse::<i16>().ok());
    let (year, month, day) = match (parts.next()??, parts.next()??, parts.next()??) {
        (year @ 1000.., month, day) => (year, month, day),
        (day, month, year @ 1000..) if date.contains('.') => (year, month, day),
        _ => return None,
    };
    let date = Date::new(year, month.try_into().ok()?, day.try_into().ok()?).ok()?;
    Some(date.duration_since(EPOCH).as_secs() as f64)
}

#[cfg(test)]
mod tests {
    use super::seconds_of;

    #[test]
    fn clocks_and_dates_give_seconds() {
        assert_eq!(
            ["2:03.5", "1:02:03,5", "1970-01-02"].map(seconds_of),
            [123.5, 3723.5, 86_400.0].map(Some)
        );
        for leap_day in [
            "29.02.2024 12:00",
            "2024/02/29 12:00",
            "2024-02-29T12:00:00Z",
            "2024-02-29 13:30:00+01:30",
            "2024-02-29T07:00-05",
        ] {
            assert_eq!(seconds_of(leap_day), Some(1_709_208_000.0), "{leap_day}");
        }
        assert_eq!(
            ["12.5", "1.0e-05", "2024-13-01", "2023-02-29", "1:2:3:4", "1/2/2024", "take-1"].map(seconds_of),
            [None; 7]
        );
    }
}
