//! `simdb repair`

use std::path::PathBuf;

use serde_json::json;

use super::{Observer, damage_json, losses_json, print_findings, shown, watched};
use crate::cli::exit::{Exit, Result};
use crate::cli::output::{Output, note};
use crate::present::text;
use crate::{Db, Repair};

#[derive(clap::Args)]
#[command(after_help = "Damaged files are moved into a folder within the store, never deleted. \
                        The exit status is 3 if anything is lost.")]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit> {
    let repair = |observe: Observer| Db::repair_with(&arguments.store, observe);
    let Some(repair) = watched("The store is as it was.", repair)? else { return Ok(Exit::Interrupted) };
    if output.is_json {
        output.json(&json!({
            "repaired": !repair.damage.is_empty(),
            "items": repair.items,
            "damage": damage_json(&repair.damage),
            "losses": losses_json(&repair.losses),
            "unknown_losses": repair.has_unknown_losses,
            "set_aside": repair.set_aside.iter().map(|path| path.display().to_string()).collect::<Vec<_>>(),
        }))?;
    } else {
        print_text(&repair, output)?;
    }
    output.flush()?;
    if repair.has_unknown_losses {
        note(
            "warning: some records are lost without a trace; they may have been items, removals or verdicts",
        );
    }
    if repair.is_cancelled {
        note("Interrupted. The store is sound, and the same command finishes its index and clusters.");
        return Ok(Exit::Interrupted);
    }
    Ok(Exit::after(repair.losses.len() + usize::from(repair.has_unknown_losses)))
}

fn print_text(repair: &Repair, output: &mut Output) -> Result {
    let items = text::count(repair.items as usize, "item");
    if repair.damage.is_empty() {
        return Ok(output.line(format_args!("Nothing to repair: {items}, no damage."))?);
    }
    print_findings(&repair.damage, &repair.losses, output)?;
    match repair.losses.iter().filter(|loss| loss.kind.is_total()).count() {
        0 => output.line(format_args!("Repaired: {items} kept."))?,
        lost => output
            .line(format_args!("Repaired: {items} kept, {lost} lost. Ingest those again if you can."))?,
    }
    for folder in &repair.set_aside {
        output.line(format_args!("Damaged files are in {}; the store does not need them.", shown(folder)))?;
    }
    Ok(())
}
