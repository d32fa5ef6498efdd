//! `simdb export`

use std::path::PathBuf;

use serde_json::json;

use super::warn_if_pending;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::present::options::Usage;
use crate::present::text;
use crate::{Db, Export, ExportError, Name};

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// A new file whose name ends in .npz or .parquet
    file: PathBuf,

    /// What to write
    #[arg(long, value_enum, default_value = "points")]
    what: What,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum What {
    /// Every point with its item and time, as ingest reads them
    Points,
    /// For each item, its nearest point to each of 100 seeds, and their ranks
    Signatures,
    /// The pairs of items that clusters are made from, with their distances
    Edges,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let snapshot = Db::open(&arguments.store)?.read()?;
    let (what, row) = match arguments.what {
        What::Points => (Export::Points, "point"),
        What::Signatures => (Export::Signatures, "signature"),
        What::Edges => (Export::Edges, "edge"),
    };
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
