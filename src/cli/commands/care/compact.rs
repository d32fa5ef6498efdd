//! `simdb compact`

use std::path::PathBuf;

use serde_json::json;

use super::{Observer, shown, watched};
use crate::cli::exit::{Exit, Result};
use crate::cli::output::{Output, note};
use crate::present::text;
use crate::{Compaction, Db};

#[derive(clap::Args)]
#[command(after_help = "It needs room for a second copy of what is kept. The store can be used meanwhile.")]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit> {
    let db = Db::open(&arguments.store)?;
    let compacted = watched("The store is as it was.", |observe: Observer| db.compact_with(observe))?;
    let Some(Compaction { before_bytes, after_bytes, left_behind, .. }) = compacted else {
        return Ok(Exit::Interrupted);
    };
    for path in &left_behind {
        note(format_args!(
            "warning: {} may still hold removed items; delete it to be rid of them",
            shown(path)
        ));
    }
    if output.is_json {
        let left_behind: Vec<_> = left_behind.iter().map(|path| path.display().to_string()).collect();
        output.json(
            &json!({ "before_bytes": before_bytes, "after_bytes": after_bytes, "left_behind": left_behind }),
        )?;
    } else {
        output.line(format_args!(
            "Compacted from {} to {}.",
            text::size(before_bytes),
            text::size(after_bytes)
        ))?;
    }
    output.flush()?;
    Ok(Exit::Done)
}
