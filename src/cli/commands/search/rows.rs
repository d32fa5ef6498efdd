//! The answer to one query as rows of CSV.

use std::iter;

use super::answer::Answer;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::sheet::{self, METADATA_COLUMNS};
use crate::present::json::{self, rounded};
use crate::{Hit, Name};

const HIT_COLUMNS: [&str; 13] = [
    "item",
    "score",
    "distance",
    "match",
    "common",
    "p_value",
    "relation",
    "query_coverage",
    "item_coverage",
    "query_start",
    "query_end",
    "item_start",
    "item_end",
];

/// There is a column for the store if there are `stores` to name.
pub fn print_header(stores: &[Name], output: &mut Output) -> Result {
    let first = iter::once("query").chain(stores.first().map(|_| "store"));
    Ok(output.csv(first.chain(HIT_COLUMNS).chain(METADATA_COLUMNS).chain(["error"]))?)
}

pub fn print(answer: &Answer, stores: &[Name], output: &mut Output) -> Result {
    let query = || iter::once(answer.query.to_text());
    match &answer.hits {
        Ok(hits) => hits.iter().try_for_each(|hit| {
            let first = query().chain(stores.get(hit.store).map(Name::to_text));
            output.csv(first.chain(cells(hit)).chain(sheet::metadata(&hit.metadata)).chain([String::new()]))
        })?,
        Err(error) => {
            let count = usize::from(!stores.is_empty()) + HIT_COLUMNS.len() + METADATA_COLUMNS.len();
            output.csv(query().chain(iter::repeat_n(String::new(), count)).chain([error.clone()]))?;
        }
    }
    Ok(())
}

fn cells(hit: &Hit) -> [String; HIT_COLUMNS.len()] {
    let comparison = hit.comparison.as_ref();
    let best = comparison.and_then(|it| it.segments().first());
    let number = |number: Option<f32>| number.map(|it| rounded(it).to_string()).unwrap_or_default();
    [
        hit.name.to_text(),
        hit.score.to_string(),
        hit.distance.to_string(),
        hit.is_match.to_string(),
        hit.is_common.to_string(),
        hit.test.map(|test| test.p_value.to_string()).unwrap_or_default(),
        comparison.and_then(|it| it.relation()).map(json::word).unwrap_or_default(),
        number(comparison.map(|it| it.query_coverage())),
        number(comparison.map(|it| it.item_coverage())),
        number(best.map(|it| it.query.start_s)),
        number(best.map(|it| it.query.end_s)),
        number(best.map(|it| it.item.start_s)),
        number(best.map(|it| it.item.end_s)),
    ]
}
