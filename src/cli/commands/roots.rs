//! `simdb list --roots`

use console::Alignment::{Left, Right};
use serde_json::json;

use crate::cli::exit::Result;
use crate::cli::lines;
use crate::cli::output::Output;
use crate::cli::table;
use crate::present::text;
use crate::{Filter, RootState, Snapshot};

pub fn run(snapshot: &Snapshot, filter: &Filter, output: &mut Output) -> Result {
    if output.is_csv {
        output.csv(["root", "drive", "state", "items"])?;
    }
    let mut rows = Vec::new();
    for (root, items) in snapshot.roots(filter)? {
        let (state, drive) = (root.state(), root.drive());
        if output.is_json {
            let root = root.path.to_string();
            output.json(&json!({ "root": root, "drive": drive, "state": state.name(), "items": items }))?;
        } else if output.is_csv {
            output.csv([
                &root.path.to_text(),
                &drive.unwrap_or_default(),
                state.name(),
                &items.to_string(),
            ])?;
        } else {
            let cause = (state != RootState::Here).then(|| state.to_string());
            rows.push([
                if cause.is_some() { "offline" } else { "here" }.into(),
                drive.map(|drive| format!("drive {drive}")).unwrap_or_default(),
                text::count(items, "item"),
                lines::remarked(&root.path, cause),
            ]);
        }
    }
    Ok(table::print(output, "", [Left, Left, Right, Left], &rows)?)
}
