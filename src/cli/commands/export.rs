//! `simdb export`

use std::path::PathBuf;

use serde_json::json;

use super::warn_if_pending;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::present::options::Usage;
use crate::present::options::one_of;
use crate::present::text;
use crate::{Db, Export, ExportError, Name};

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// A new file whose name ends in .npz or .parquet
    file: PathBuf,

    /// What to write: every point, as ingest reads them; each item's nearest points to 100 seeds, with their ranks;
    /// or the pairs that clusters are made from, with their distances
    #[arg(long, value_parser = one_of(Export::ALL, Export::name), default_value = "points")]
    what: Export,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let snapshot = Db::open(&arguments.store)?.read()?;
    let (what, row) = (arguments.what, arguments.what.name().trim_end_matches('s'));
    if what == Export::Edges {
        warn_if_pending(&snapshot)?;
    }
    let rows = match snapshot.export(what, &arguments.file) {
        Err(error @ ExportError::Format(_)) => return Err(Usage::new(error.to_string()).into()),
        rows => rows?,
    };
    let file = Name::of_file(&arguments.file);
    if output.is_json {
        return Ok(output.json(&json!({"file": file.to_string(), "rows": rows}))?);
    }
    Ok(output.line(format_args!("Wrote {} to {}.", text::count(rows, row), text::name(&file)))?)
}
