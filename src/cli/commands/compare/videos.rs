//! Two videos or timed sets, by the stretches that they share.

use console::style;
use serde::Serialize;

use crate::cli::exit::Result;
use crate::cli::lines;
use crate::cli::output::{Output, note};
use crate::present::json::CopyJson;
use crate::present::text;
use crate::{Comparison, Metric, Name, PointSet, Relation, Segment, Video};

#[derive(Serialize)]
struct Line {
    query: String,
    item: String,
    /// Whether either is blank, so that the lack of a match says nothing.
    blank: bool,
    #[serde(flatten)]
    comparison: CopyJson,
}

pub fn warn_of_blanks(names: [&Name; 2], videos: [&Video; 2]) {
    for (name, _) in names.iter().zip(&videos).filter(|(_, video)| video.is_blank()) {
        note(format_args!(
            "warning: every frame of {} is black or flat, so it matches nothing",
            text::name(name)
        ));
    }
}

pub fn compare(names: [&Name; 2], videos: [&Video; 2], output: &mut Output) -> Result {
    let (facts, blank) = (videos.map(|it| lines::facts(it.facts())), videos.into_iter().any(Video::is_blank));
    print(names, facts, &videos[0].compare(videos[1]), blank, output)
}

pub fn align(names: [&Name; 2], sets: [&PointSet; 2], metric: Metric, output: &mut Output) -> Result {
    let facts = sets.map(|set| text::count(set.point_count(), "point"));
    print(names, facts, &sets[0].align(sets[1], metric)?, false, output)
}

fn print(
    names: [&Name; 2],
    facts: [String; 2],
    comparison: &Comparison,
    blank: bool,
    output: &mut Output,
) -> Result {
    if !output.is_json {
        return print_text(names, facts, comparison, output);
    }
    Ok(output.json(&Line {
        query: names[0].to_string(),
        item: names[1].to_string(),
        blank,
        comparison: comparison.into(),
    })?)
}

fn print_text(names: [&Name; 2], facts: [String; 2], comparison: &Comparison, output: &mut Output) -> Result {
    for ((letter, name), facts) in ["A", "B"].into_iter().zip(names).zip(facts) {
        output.line(format_args!("{letter} {facts}  {}", text::name(name)))?;
    }

    let verdict = match comparison.relation() {
        Some(Relation::Same) => "A and B are the same",
        Some(Relation::PartOf) => "A is part of B",
        Some(Relation::Contains) => "A contains B",
        Some(Relation::Overlaps) => "A and B overlap",
        None => "No match",
    };
    output.line(format_args!("\n{} (score {:.2})", style(verdict).bold(), comparison.score()))?;
    if comparison.is_match() {
        let [of_a, of_b] = [comparison.query_coverage(), comparison.item_coverage()].map(text::percent);
        output.line(format_args!("  They share {of_a} of A and {of_b} of B."))?;
        let times =
            |segment: &Segment| format!("A {} is B {}", text::span(segment.query), text::span(segment.item));
        for line in lines::segments(comparison, times) {
            output.line(format_args!("  {line}"))?;
        }
    }
    Ok(())
}
