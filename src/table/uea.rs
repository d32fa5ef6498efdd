//! The `.ts` files of the UEA and UCR archives: a line for each series, with its dimensions between colons.

use super::collector::{Collector, Row};
use super::error::{Result, flaw, quoted};
use super::text::{is_missing, seconds_of};

fn lines(text: &str) -> impl Iterator<Item = (&str, usize)> {
    let lines = text.split(if text.contains('\n') { '\n' } else { '\r' }).map(str::trim).zip(1..);
    lines.filter(|(line, _)| !line.is_empty() && !line.starts_with(['#', '%']))
}

pub(super) fn is_uea(text: &str) -> bool {
    lines(text)
        .map(|(line, _)| line)
        .take_while(|line| line.starts_with('@'))
        .any(|it| it.eq_ignore_ascii_case("@data"))
}

/// The series are called 0, 1, 2 and so on, as they are in the arrays that Python loads them into.
pub(super) fn read(text: &str, sets: &mut Collector) -> Result<()> {
    let tags: Vec<String> =
        lines(text).take_while(|(line, _)| line.starts_with('@')).map(|it| it.0.to_lowercase()).collect();
    let is_set = |tag| tags.iter().any(|line| line.split_whitespace().take(2).eq([tag, "true"]));
    if tags.iter().any(|line| line.starts_with("@attribute")) {
        return Err(flaw!("this is ARFF; use the .ts file of the same data"));
    }
    let has_label = is_set("@classlabel") || is_set("@targetlabel");
    for (id, (line, number)) in lines(text).skip(tags.len()).enumerate() {
        read_series(line, &id.to_string(), has_label, sets)
            .map_err(|fault| fault.at(format!("line {number}")))?;
    }
    Ok(())
}

fn read_series(line: &str, id: &str, has_label: bool, sets: &mut Collector) -> Result<()> {
    let (line, label) = match line.rsplit_once(':').filter(|_| has_label) {
        Some((line, label)) if !label.contains(',') => (line, Some(label.trim())),
        _ if has_label => return Err(flaw!("the series has no label; end it with a colon and its class")),
        _ => (line.trim_end_matches(':'), None),
    };
    let is_timed = line.starts_with('(');
    let dimensions =
        line.split(if is_timed { "):" } else { ":" }).map(|text| Dimension::parse(text, is_timed));
    let dimensions = dimensions.collect::<Result<Vec<_>>>()?;
    let first = &dimensions[0];
    if let Some(odd) =
        dimensions.iter().position(|it| it.values.len() != first.values.len() || it.times_s != first.times_s)
    {
        return Err(flaw!(
            "dimensions 1 and {} differ in their length or times; resample them alike",
            odd + 1
        ));
    }
    // Series of unequal length are often padded with missing values.
    let last = (0..first.values.len()).rfind(|&step| dimensions.iter().any(|it| !it.values[step].is_nan()));
    let mut point = Vec::new();
    for step in 0..=last.unwrap_or(0) {
        point.clear();
        point.extend(dimensions.iter().map(|dimension| dimension.values[step]));
        let row = Row { point: &point, id: Some(id), time_s: first.times_s.get(step).copied(), label };
        sets.push(&row, |at| format!("value {} of dimension {}", step + 1, at + 1))?;
    }
    Ok(())
}

#[derive(Default)]
struct Dimension {
    /// At least one.
    values: Vec<f64>,
    times_s: Vec<f64>,
}

impl Dimension {
    /// `1.5,2.5`, or `(0,1.5),(4,2.5)` with times.
    fn parse(text: &str, is_timed: bool) -> Result<Dimension> {
        if !is_timed {
            return Ok(Dimension {
                values: text.split(',').map(value).collect::<Result<_>>()?,
                times_s: Vec::new(),
            });
        }
        let mut dimension = Dimension::default();
        for pair in text.split("),").map(|pair| pair.trim_matches(['(', ')', ' '])) {
            let (time, number) =
                pair.split_once(',').ok_or_else(|| flaw!("{} is no (time,value)", quoted(pair)))?;
            dimension.times_s.push(seconds_of(time).map_or_else(|| value(time), Ok)?);
            dimension.values.push(value(number)?);
        }
        Ok(dimension)
    }
}

fn value(cell: &str) -> Result<f64> {
    let cell = cell.trim();
    let number = cell.parse().ok().or_else(|| is_missing(cell).then_some(f64::NAN));
    number.ok_or_else(|| flaw!("{} is not a number; correct it, or drop the series", quoted(cell)))
}
