//! `simdb list --failed`

use serde_json::json;

use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::present::{json, text};
use crate::{Cause, Filter, Report, Snapshot};

pub fn run(snapshot: &Snapshot, filter: &Filter, output: &mut Output) -> Result {
    if output.is_csv {
        output.csv(["name", "cause", "reason", "may_pass"])?;
    }
    for failure in snapshot.failures(filter) {
        let Report { name, cause: Some(cause), reason: Some(reason), .. } = failure? else { continue };
        let may_pass = Cause::may_pass(cause);
        if output.is_json {
            output.json(
                &json!({ "name": name.to_string(), "cause": cause, "reason": reason, "may_pass": may_pass }),
            )?;
        } else if output.is_csv {
            output.csv([name.to_text(), json::word(cause), reason, may_pass.to_string()])?;
        } else {
            let remark = if may_pass { " (the next ingest tries again)" } else { "" };
            output.line(format!("{cause:12}  {}: {}{remark}", text::name(&name), text::plain(reason)))?;
        }
    }
    Ok(())
}
