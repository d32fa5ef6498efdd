//! `simdb list --groups`

use serde::Serialize;

use super::warn_if_pending;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::sheet;
use crate::present::json::ItemJson;
use crate::present::text;
use crate::{Filter, GroupedItem, Snapshot};

/// Enough of a group's id for people to tell it from the others.
const SHOWN_DIGITS: usize = 12;

#[derive(Serialize)]
struct Line<'a> {
    group: String,
    cluster: String,
    #[serde(flatten)]
    item: ItemJson<'a>,
}

pub fn run(snapshot: &Snapshot, filter: &Filter, threshold: Option<f32>, output: &mut Output) -> Result {
    if output.is_csv {
        output.csv(["group", "cluster"].into_iter().chain(sheet::item_columns()))?;
    }
    for GroupedItem { item, cluster, group, .. } in snapshot.groups(threshold)? {
        let (group, cluster) = (group.to_string(), cluster.to_string());
        match filter.admits(&item) {
            false => {}
            true if output.is_json => output.json(&Line { group, cluster, item: (&item).into() })?,
            true if output.is_csv => output.csv([group, cluster].into_iter().chain(sheet::item(&item)))?,
            true => output.line(format_args!("{group:.SHOWN_DIGITS$}  {}", text::name(&item.name)))?,
        }
    }
    output.flush()?;
    warn_if_pending(snapshot)
}
