//! `simdb common`

use std::num::NonZero;
use std::path::PathBuf;

use console::Alignment::{Left, Right};
use console::style;

use super::warn_if_pending;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::table;
use crate::present::json::FootageJson;
use crate::present::text;
use crate::{CommonFootage, Db};

/// An intro can be in thousands of videos, and a few are enough to tell what it is.
const SHOWN_SIGHTINGS: usize = 10;

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// List only this many pieces of footage, those in the most videos
    #[arg(long, value_name = "K")]
    top: Option<NonZero<usize>>,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let snapshot = Db::open(&arguments.store)?.read()?;
    let found = snapshot.common_footage()?;
    if found.is_empty() && !output.is_json {
        output.line("No footage is shared by three or more otherwise different videos.")?;
    }
    for (place, footage) in found.iter().take(arguments.top.map_or(usize::MAX, NonZero::get)).enumerate() {
        if output.is_json {
            output.json(&FootageJson::new(footage, usize::MAX))?;
        } else {
            print_text(footage, if place == 0 { "" } else { "\n" }, output)?;
        }
    }
    output.flush()?;
    warn_if_pending(&snapshot)
}

fn print_text(footage: &CommonFootage, gap: &str, output: &mut Output) -> Result {
    let (length, videos) = (text::duration(footage.seconds.into()), text::count(footage.videos, "video"));
    output.line(style(format_args!("{gap}{length} of footage in {videos}")).bold())?;
    let shown = footage.sightings.iter().take(SHOWN_SIGHTINGS);
    let rows: Vec<_> =
        shown.map(|sighting| [text::span(sighting.span), text::name(&sighting.name)]).collect();
    table::print(output, "  ", [Right, Left], &rows)?;
    match footage.sightings.len() - rows.len() {
        0 => Ok(()),
        more => Ok(output.line(format_args!("  and {}; --json lists all", text::count(more, "more place")))?),
    }
}
