//! A cluster for spreadsheets.

use crate::Cluster;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::sheet;
use crate::present::json;

/// A row for each member.
pub fn print_csv(clusters: &[Cluster], output: &mut Output) -> Result {
    let columns =
        ["cluster", "keep", "earliest", "selected", "protected", "relation", "presence", "gain_bytes"];
    output.csv(columns.into_iter().chain(sheet::item_columns()))?;
    for cluster in clusters {
        let earliest = cluster.earliest().map(|member| &member.item.name);
        for (place, member) in cluster.members.iter().enumerate() {
            let own = [
                cluster.id.to_string(),
                (place == 0).to_string(),
                (earliest == Some(&member.item.name)).to_string(),
                member.is_selected.to_string(),
                member.is_protected.to_string(),
                json::word(member.relation),
                json::word(member.presence),
                member.gain_bytes.to_string(),
            ];
            output.csv(own.into_iter().chain(sheet::item(&member.item)))?;
        }
    }
    Ok(())
}
