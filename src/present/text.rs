//! Names and numbers as people read them.

use std::fmt::Display;

use crate::{Name, Span};

/// Whether a character could steer a terminal, break a line, or reorder the text around it.
pub fn is_unprintable(character: char) -> bool {
    let is_direction_mark = matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}');
    character.is_control()
        || is_direction_mark
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Text from outside, with what is unprintable escaped.
pub fn plain(text: impl Display) -> String {
    let mut plain = String::new();
    for character in text.to_string().chars() {
        if is_unprintable(character) {
            plain.extend(character.escape_default());
        } else {
            plain.push(character);
        }
    }
    plain
}

/// Like [`plain`], and bytes that are not UTF-8 are escaped too, so that two names never look the same.
pub fn name(name: &Name) -> String {
    plain(name.to_text())
}

/// `1 video`, `2,048 videos`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", indicatif::HumanCount(number as u64), if number == 1 { "" } else { "s" })
}

/// `512 B`, `3.4 MB`, `120 GB`.
pub fn size(bytes: u64) -> String {
    let (mut value, mut unit) = (bytes as f64, "B");
    for larger in ["kB", "MB", "GB", "TB", "PB"] {
        if value >= 999.5 {
            (value, unit) = (value / 1000.0, larger);
        }
    }
    let decimals = usize::from(unit != "B" && value < 99.95);
    format!("{value:.decimals$} {unit}")
}

/// A length as a player shows it: `0:07`, `1:02:03`.
pub fn length(seconds: impl Into<f64>) -> String {
    match seconds.into().round() as u64 {
        whole @ ..3600 => format!("{}:{:02}", whole / 60, whole % 60),
        whole => format!("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60),
    }
}

/// A total: `42 s`, `7 min 3 s`, `1,800 h 12 min`.
pub fn duration(seconds: f64) -> String {
    match seconds.round() as u64 {
        ..10 => format!("{seconds:.1} s"),
        whole @ ..60 => format!("{whole} s"),
        whole @ ..3600 => format!("{} min {} s", whole / 60, whole % 60),
        whole => format!("{} h {} min", indicatif::HumanCount(whole / 3600), whole / 60 % 60),
    }
}

/// A moment, to a tenth of a second: `1:23.4`.
pub fn moment(seconds: f32) -> String {
    let tenths = (f64::from(seconds) * 10.0).round() as u64;
    format!("{}.{}", length((tenths / 10) as f64), tenths % 10)
}

pub fn span(span: Span) -> String {
    format!("{}-{}", moment(span.start_s), moment(span.end_s))
}

/// A distance or a p-value, to four digits.
pub fn figure(number: f64) -> String {
    let rounded = format!("{number:.3e}").parse().unwrap_or(number) + 0.0;
    if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) {
        rounded.to_string()
    } else {
        format!("{rounded:e}")
    }
}

pub fn percent(share: f32) -> String {
    format!("{:.0}%", share * 100.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_stay_text() {
        let odd = Name::from(&b"a\n\x1b[2J\xff\xc3\xa9\xe2\x80\xae"[..]);
        assert_eq!(name(&odd), r"a\n\u{1b}[2J\xffé\u{202e}");
    }

    #[test]
    fn rounding_carries_into_the_next_unit() {
        assert_eq!([999, 1000, 99_960, 999_600].map(size), ["999 B", "1.0 kB", "100 kB", "1.0 MB"]);
        assert_eq!([7.04, 59.96, 3723.5].map(moment), ["0:07.0", "1:00.0", "1:02:03.5"]);
        assert_eq!([0.25, 59.6, 3599.9].map(duration), ["0.2 s", "1 min 0 s", "1 h 0 min"]);
    }
}
