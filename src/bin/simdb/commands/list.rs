//! `simdb list`

use std::path::PathBuf;

use simdb::{Db, Item};

use crate::exit::Result;
use crate::json::ItemJson;
use crate::output::Output;
use crate::{text, wording};

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let snapshot = Db::open(&arguments.store)?.read()?;
    for item in snapshot.items()? {
        let item = item?;
        if output.is_json { output.json(&ItemJson::from(&item)) } else { output.line(row(&item)) }?;
    }
    Ok(())
}

/// The widths are fixed, so that a store of any size is listed as it is read.
fn row(item: &Item) -> String {
    let damaged = item.facts.iter().filter(|facts| facts.partial).map(|_| "damaged".into());
    let name = wording::remarked(&item.name, damaged.chain(wording::metadata(&item.metadata)));
    match &item.facts {
        Some(facts) => format!("{}  {name}", wording::facts(facts)),
        None => format!("{:>14}  {name}", text::count(item.point_count, "point")),
    }
}
