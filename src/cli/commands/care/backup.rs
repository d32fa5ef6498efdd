//! `simdb backup`

use std::path::PathBuf;

use serde_json::json;

use super::{Observer, shown, watched};
use crate::cli::exit::{Exit, Result};
use crate::cli::output::Output;
use crate::present::text;
use crate::{Db, Error, StoreError};

#[derive(clap::Args)]
#[command(after_help = "The copy is a store like any other. The store can be used meanwhile.")]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// A folder that is new or empty
    dest: PathBuf,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit> {
    let (db, dest) = (Db::open(&arguments.store)?, shown(&arguments.dest));
    let copied =
        watched("There is no backup yet.", |observe: Observer| db.backup_with(&arguments.dest, observe));
    if let Some(Error::Store(StoreError::Exists(_))) = copied.as_ref().err().and_then(|it| it.downcast_ref())
    {
        return Err(format!(
            "there is a store at {dest} already, and a backup replaces none; choose a new folder"
        )
        .into());
    }
    let Some(copy) = copied? else { return Ok(Exit::Interrupted) };
    let backup = Db::open(&arguments.dest)?;
    let size_bytes = backup.read()?.info()?.total_bytes();
    if output.is_json {
        let path = backup.path().display().to_string();
        output.json(&json!({ "backup": path, "items": copy.items, "size_bytes": size_bytes }))?;
    } else {
        let (items, size) = (text::count(copy.items as usize, "item"), text::size(size_bytes));
        output.line(format_args!("Copied {items} ({size}) to {dest}, and verified the copy."))?;
    }
    output.flush()?;
    Ok(Exit::Done)
}
