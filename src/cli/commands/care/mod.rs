//! The commands that look after a store, and what they share.

pub mod backup;
pub mod compact;
pub mod merge;
pub mod repair;
pub mod verify;

use std::ops::ControlFlow;
use std::path::Path;

use serde::Serialize;

use crate::cli::exit::Result;
use crate::cli::interrupt;
use crate::cli::output::{Output, note};
use crate::cli::progress::Bar;
use crate::present::text;
use crate::{CareProgress, Damage, Error, Loss, LossKind, Name};

type Observer<'a> = &'a (dyn Fn(CareProgress) -> ControlFlow<()> + Sync);

/// Runs an operation under a progress bar. After Ctrl-C it says what that leaves, and gives `None`.
fn watched<T>(leaves: &str, operation: impl FnOnce(Observer) -> crate::Result<T>) -> Result<Option<T>> {
    let (bar, is_interrupted) = (Bar::new(), interrupt::catch_first());
    let outcome = operation(&|progress| {
        bar.show_care(progress);
        if is_interrupted() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    });
    drop(bar);
    if let Err(Error::Cancelled) = outcome {
        note(format_args!("Interrupted. {leaves}"));
        return Ok(None);
    }
    Ok(Some(outcome?))
}

fn shown(path: &Path) -> String {
    text::name(&Name::from(path))
}

#[derive(Serialize)]
struct DamageJson<'a> {
    file: String,
    offset_bytes: Option<u64>,
    cause: &'a str,
}

fn damage_json(damage: &[Damage]) -> Vec<DamageJson<'_>> {
    let file = |it: &Damage| it.path.display().to_string();
    damage
        .iter()
        .map(|it| DamageJson { file: file(it), offset_bytes: it.offset_bytes, cause: &it.cause })
        .collect()
}

#[derive(Serialize)]
struct LossJson {
    name: String,
    lost: LossKind,
}

fn losses_json(losses: &[Loss]) -> Vec<LossJson> {
    losses.iter().map(|loss| LossJson { name: loss.name.to_string(), lost: loss.kind }).collect()
}

fn print_findings(damage: &[Damage], losses: &[Loss], output: &mut Output) -> Result {
    damage.iter().try_for_each(|damage| output.line(text::plain(damage)))?;
    Ok(losses
        .iter()
        .try_for_each(|loss| output.line(format_args!("  {}: {}", text::name(&loss.name), loss.kind)))?)
}
