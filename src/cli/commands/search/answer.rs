//! The answer to one query, for people and as JSON.

use console::Alignment::{Left, Right};
use console::style;
use rayon::prelude::*;
use serde::Serialize;

use crate::cli::exit::Result;
use crate::cli::lines;
use crate::cli::output::{Output, note};
use crate::cli::table;
use crate::present::json::HitJson;
use crate::present::{text, wording};
use crate::{Comparison, Hit, Name, Segment, Stage};

pub struct Answer {
    pub query: Name,
    /// Or why the query could not be asked.
    pub hits: std::result::Result<Vec<Hit>, String>,
    /// Empty unless they were asked for.
    pub stages: Vec<Stage>,
}

#[derive(Serialize)]
struct ErrorLine<'a> {
    query: &'a str,
    error: &'a str,
}

#[derive(Serialize)]
struct HitLine<'a> {
    #[serde(flatten)]
    hit: HitJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    store: Option<String>,
}

pub struct Printer<'a> {
    /// The stores that hits are to name: none if only one is searched.
    stores: &'a [Name],
    output: &'a mut Output,
    /// Whether people see each item that shares only common footage, rather than their number.
    lists_common: bool,
    has_printed: bool,
    pub failed_queries: usize,
}

impl<'a> Printer<'a> {
    pub fn new(output: &'a mut Output, stores: &'a [Name], lists_common: bool) -> Printer<'a> {
        Printer { stores, output, lists_common, has_printed: false, failed_queries: 0 }
    }

    /// Works out the answers in parallel, and prints them in order.
    pub fn print(&mut self, answers: impl IndexedParallelIterator<Item = Result<Answer>>) -> Result {
        // One task each: a query's cost varies a thousandfold with its length.
        for answer in answers.with_max_len(1).collect::<Result<Vec<_>>>()? {
            if let Err(cause) = &answer.hits {
                self.failed_queries += 1;
                let failed = style("failed").for_stderr().red();
                note(format_args!("{failed} {}: {}", text::name(&answer.query), text::plain(cause)));
            }
            if self.output.is_json {
                self.print_json(&answer)?;
            } else if self.output.is_csv {
                super::rows::print(&answer, self.stores, self.output)?;
            } else if let Ok(hits) = &answer.hits {
                self.print_text(&answer.query, hits)?;
            }
            super::stages::print(&answer.query, &answer.stages, self.output)?;
        }
        Ok(self.output.flush()?)
    }

    fn print_json(&mut self, answer: &Answer) -> Result {
        Ok(match &answer.hits {
            Ok(hits) => hits.iter().try_for_each(|hit| {
                let store = self.stores.get(hit.store).map(Name::to_string);
                self.output.json(&HitLine { hit: HitJson::new(&answer.query, hit), store })
            }),
            Err(error) => self.output.json(&ErrorLine { query: &answer.query.to_string(), error }),
        }?)
    }

    fn print_text(&mut self, query: &Name, hits: &[Hit]) -> Result {
        if std::mem::replace(&mut self.has_printed, true) {
            self.output.line("")?;
        }
        self.output.line(style(text::name(query)).bold())?;
        // The nearest point sets are the answer, whether or not they count as copies.
        if !hits.iter().any(|hit| hit.is_match || hit.comparison.is_none()) {
            self.output.line("  no match")?;
        }
        let (listed, unlisted): (Vec<_>, Vec<_>) =
            hits.iter().partition(|hit| self.lists_common || !hit.is_common);
        let mut rows = Vec::new();
        for hit in listed {
            let label = if hit.is_match { style(label(hit)).green() } else { style(label(hit)).dim() };
            let store = self.stores.get(hit.store).map(|store| format!("in {}", text::name(store)));
            let name = lines::remarked(&hit.name, store.into_iter().chain(lines::metadata(&hit.metadata)));
            let figure = match hit.comparison {
                Some(_) => format!("{:.2}", hit.score),
                None => text::figure(hit.distance.into()),
            };
            rows.push([figure, label.to_string(), name]);
            let details = hit.comparison.iter().flat_map(|comparison| lines::segments(comparison, times));
            rows.extend(details.map(|line| [String::new(), String::new(), style(line).dim().to_string()]));
        }
        table::print(self.output, "  ", [Right, Left, Left], &rows)?;
        if !unlisted.is_empty() {
            let videos = text::count(unlisted.len(), "video");
            let line = format!("  shares only common footage, such as an intro, with {videos}; see --all");
            self.output.line(style(line).dim())?;
        }
        Ok(())
    }
}

fn label(hit: &Hit) -> String {
    match (hit.verdict, hit.comparison.as_ref().map(Comparison::relation)) {
        (Some(verdict), _) => format!("marked {verdict}"),
        _ if hit.is_common => "only common footage".into(),
        (None, Some(relation)) => relation.map_or("near miss", wording::relation).into(),
        (None, None) => match hit.test {
            Some(test) if hit.is_match => format!("match, p = {}", text::figure(test.p_value)),
            Some(test) => format!("p = {}", text::figure(test.p_value)),
            None => if hit.is_match { "match" } else { "" }.into(),
        },
    }
}

fn times(segment: &Segment) -> String {
    format!("at {} (query {})", text::span(segment.item), text::span(segment.query))
}
