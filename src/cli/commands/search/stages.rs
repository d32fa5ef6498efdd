//! What `--explain` prints.

use console::Alignment::{Left, Right};
use serde::Serialize;

use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::table;
use crate::{Name, Stage};

#[derive(Serialize)]
struct StageLine<'a> {
    query: &'a str,
    stage: &'a str,
    unit: &'a str,
    examined: u64,
    kept: u64,
    seconds: f64,
}

pub fn print(query: &Name, stages: &[Stage], output: &mut Output) -> Result {
    if output.is_json {
        let query = &query.to_string();
        for &Stage { name: stage, unit, examined, kept, time, .. } in stages {
            output.json(&StageLine { query, stage, unit, examined, kept, seconds: time.as_secs_f64() })?;
        }
    } else if !stages.is_empty() {
        let row = |it: &Stage| {
            let milliseconds = format!("{:.3}", it.time.as_secs_f64() * 1e3);
            [it.name.into(), it.examined.to_string(), it.unit.into(), it.kept.to_string(), milliseconds]
        };
        let header = ["stage", "examined", "", "kept", "ms"].map(String::from);
        let rows = Vec::from_iter([header].into_iter().chain(stages.iter().map(row)));
        table::print(output, "  ", [Left, Right, Left, Right, Left], &rows)?;
    }
    Ok(())
}
