//! `simdb list`

use std::path::PathBuf;

use super::{failed, groups, roots};
use crate::cli::exit::Result;
use crate::cli::lines;
use crate::cli::output::Output;
use crate::cli::sheet::{self, Csv};
use crate::present::json::ItemJson;
use crate::present::options::{Filters, distance};
use crate::present::text;
use crate::{Db, Item};

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// List the folders and drives that items came from, and whether each is here now
    #[arg(long)]
    roots: bool,

    /// List the files and members of archives that could not be stored, and why
    #[arg(long, conflicts_with_all = ["roots", "metadata", "site", "since", "until", "drive", "min_length", "max_length"])]
    failed: bool,

    /// Give each item its cluster, and a group that also has all that shares footage with it, for splitting a data set
    #[arg(long, conflicts_with_all = ["roots", "failed"])]
    groups: bool,

    /// Group by the matches up to this distance only, as `clusters` does
    #[arg(long, value_name = "D", value_parser = distance, allow_negative_numbers = true, requires = "groups")]
    threshold: Option<f32>,

    #[command(flatten)]
    csv: Csv,

    #[command(flatten)]
    filters: Filters,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    arguments.csv.apply(output)?;
    let (snapshot, filter) = (Db::open(&arguments.store)?.read()?, arguments.filters.filter());
    if arguments.roots {
        return roots::run(&snapshot, &filter, output);
    }
    if arguments.failed {
        return failed::run(&snapshot, &filter, output);
    }
    if arguments.groups {
        return groups::run(&snapshot, &filter, arguments.threshold, output);
    }
    if output.is_csv {
        output.csv(sheet::item_columns())?;
    }
    for item in snapshot.items_where(&filter) {
        let item = item?;
        if output.is_json {
            output.json(&ItemJson::from(&item))?;
        } else if output.is_csv {
            output.csv(sheet::item(&item))?;
        } else {
            output.line(row(&item))?;
        }
    }
    Ok(())
}

/// The widths are fixed, so that a store of any size is listed as it is read.
fn row(item: &Item) -> String {
    let damaged = item.facts.iter().filter(|facts| facts.partial).map(|_| "damaged".into());
    let name = lines::remarked(&item.name, damaged.chain(lines::metadata(&item.metadata)));
    match &item.facts {
        Some(facts) => format!("{}  {name}", lines::facts(facts)),
        None => format!("{:>14}  {name}", text::count(item.point_count, "point")),
    }
}
