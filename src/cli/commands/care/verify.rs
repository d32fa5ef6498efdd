//! `simdb verify`

use std::path::PathBuf;

use serde_json::json;

use super::{Observer, damage_json, losses_json, print_findings, shown, watched};
use crate::Db;
use crate::cli::exit::{Exit, Result};
use crate::cli::output::Output;
use crate::present::text;

#[derive(clap::Args)]
#[command(after_help = "It changes nothing. The exit status is 1 if anything is damaged.")]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit> {
    let verify = |observe: Observer| Db::verify_with(&arguments.store, observe);
    let Some(found) = watched("The store is not checked to its end.", verify)? else {
        return Ok(Exit::Interrupted);
    };
    let store = shown(&arguments.store);
    let printed = if output.is_json {
        let (damage, affected) = (damage_json(&found.damage), losses_json(&found.affected));
        let line = json!({ "sound": found.is_sound(), "items": found.items, "damage": damage, "affected": affected });
        output.json(&line).map_err(Into::into)
    } else if found.is_sound() {
        let items = text::count(found.items as usize, "item");
        output.line(format_args!("{store} is sound: {items}, no damage.")).map_err(Into::into)
    } else {
        print_findings(&found.damage, &found.affected, output)
    };
    let printed = printed.and_then(|()| Ok(output.flush()?));
    if found.is_sound() {
        return printed.map(|()| Exit::Done);
    }
    let lost = found.affected.iter().filter(|loss| loss.kind.is_total()).count();
    Err(format!(
        "{store} is damaged in {}; {} affected, and {} beyond repair; run `simdb repair {store}`, or restore a backup",
        text::count(found.damage.len(), "place"),
        text::count(found.affected.len(), "item"),
        if lost == 0 { "none".into() } else { lost.to_string() },
    )
    .into())
}
