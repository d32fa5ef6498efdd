//! A cluster for programs and spreadsheets.

use serde::Serialize;

use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::sheet;
use crate::present::json::{self, ItemJson};
use crate::{Cluster, Presence, Relation};

#[derive(Serialize)]
struct Line<'a> {
    id: String,
    density: f32,
    keep: String,
    reason: String,
    gain_bytes: u64,
    earliest: Option<String>,
    earliest_date: Option<String>,
    sites: Vec<String>,
    items: Vec<MemberJson<'a>>,
}

#[derive(Serialize)]
struct MemberJson<'a> {
    #[serde(flatten)]
    item: ItemJson<'a>,
    relation: Relation,
    presence: &'static str,
    protected: bool,
    link: bool,
    selected: bool,
    gain_bytes: u64,
}

pub fn print_json(cluster: &Cluster, output: &mut Output) -> Result {
    let items = cluster.members.iter().map(|member| MemberJson {
        item: (&member.item).into(),
        relation: member.relation,
        presence: word(member.presence),
        protected: member.is_protected,
        link: member.is_link,
        selected: member.is_selected,
        gain_bytes: member.gain_bytes,
    });
    let earliest = cluster.earliest().map(|member| &member.item);
    Ok(output.json(&Line {
        id: cluster.id.to_string(),
        density: cluster.density,
        keep: cluster.keep().item.name.to_string(),
        reason: cluster.reason.to_string(),
        gain_bytes: cluster.gain_bytes(),
        earliest: earliest.map(|item| item.name.to_string()),
        earliest_date: earliest.and_then(|item| item.provenance().date).map(|date| date.to_string()),
        sites: cluster.sites(),
        items: items.collect(),
    })?)
}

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
                json::relation(member.relation),
                word(member.presence).into(),
                member.gain_bytes.to_string(),
            ];
            output.csv(own.into_iter().chain(sheet::item(&member.item)))?;
        }
    }
    Ok(())
}

fn word(presence: Presence) -> &'static str {
    match presence {
        Presence::Present => "present",
        Presence::Changed => "changed",
        Presence::Missing => "missing",
        Presence::Offline => "offline",
        Presence::Unreadable => "unreadable",
        Presence::Untracked => "untracked",
    }
}
