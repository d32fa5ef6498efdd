//! `simdb clusters`

mod redundant;

use std::path::PathBuf;

use console::style;
use serde::Serialize;
use simdb::{Cluster, ClusterOptions, Db, Keep, Member, Presence, Relation, Space};

use super::warn_if_pending;
use crate::arguments::distance;
use crate::exit::{Exit, Result};
use crate::json::ItemJson;
use crate::output::Output;
use crate::{text, wording};

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// Which copy to keep, unless you have marked or protected one
    #[arg(long, value_enum, default_value = "best")]
    keep: KeepChoice,

    /// Keep files under this path before others, and never count them as space to gain; can be repeated
    #[arg(long, value_name = "PATH")]
    protect: Vec<PathBuf>,

    /// Group by the matches up to this distance only: lower is stricter [default: for video 0.5, which is all;
    /// for point sets, from the data]
    #[arg(long, value_name = "D", value_parser = distance, allow_negative_numbers = true)]
    threshold: Option<f32>,

    #[command(flatten)]
    listing: redundant::Arguments,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KeepChoice {
    /// The most complete, and of those the best
    Best,
    /// The file that was last changed longest ago
    Earliest,
}

#[derive(Serialize)]
struct Line<'a> {
    id: String,
    density: f32,
    keep: String,
    reason: String,
    gain_bytes: u64,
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
    gain_bytes: u64,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Exit> {
    // A mistyped path would protect nothing, and the user may go on to delete files.
    for path in &arguments.protect {
        path.metadata()
            .map_err(|cause| format!("cannot protect {}: {cause}; check the path", path.display()))?;
    }
    let keep = match arguments.keep {
        KeepChoice::Best => Keep::Best,
        KeepChoice::Earliest => Keep::Earliest,
    };
    let options = ClusterOptions { keep, protect: arguments.protect, threshold: arguments.threshold };
    let db = Db::open(&arguments.store)?;
    let snapshot = db.read()?;
    let holds_video = *snapshot.space() == Space::video();
    if arguments.listing.redundant && !holds_video {
        return Err("--redundant needs a store of videos with the default descriptor; leave it out".into());
    }
    let clusters = snapshot.clusters_with(&options)?;
    if arguments.listing.redundant {
        warn_if_pending(&snapshot)?;
        drop(snapshot);
        return redundant::run(&arguments.listing, &db, &clusters, output);
    }
    if output.is_json {
        clusters.iter().try_for_each(|cluster| output.json(&line(cluster)))?;
    } else {
        clusters.iter().try_for_each(|cluster| print_text(cluster, output))?;
        output.line(totals(&clusters, snapshot.info()?.items as usize, holds_video))?;
        if !holds_video && arguments.threshold.is_none() {
            let finding = match snapshot.threshold()? {
                0.0 => "No groups stand apart".into(),
                threshold => format!("Edges up to {} count", text::figure(threshold.into())),
            };
            output.line(format_args!(
                "{finding}; --threshold D groups by the distances of `search` up to D."
            ))?;
        }
    }
    output.flush()?;
    warn_if_pending(&snapshot).map(|()| Exit::Done)
}

fn line(cluster: &Cluster) -> Line<'_> {
    let items = cluster.members.iter().map(|member| MemberJson {
        item: (&member.item).into(),
        relation: member.relation,
        presence: match member.presence {
            Presence::Present => "present",
            Presence::Changed => "changed",
            Presence::Missing => "missing",
            Presence::Offline => "offline",
            Presence::Unreadable => "unreadable",
            Presence::Untracked => "untracked",
        },
        protected: member.is_protected,
        link: member.is_link,
        gain_bytes: member.gain_bytes,
    });
    Line {
        id: cluster.id.to_string(),
        density: cluster.density,
        keep: cluster.keep().item.name.to_string(),
        reason: cluster.reason.to_string(),
        gain_bytes: cluster.gain_bytes(),
        items: items.collect(),
    }
}

fn print_text(cluster: &Cluster, output: &mut Output) -> Result {
    let size = cluster.members.len();
    let heading = match cluster.keep().item.facts {
        Some(_) => format!("{}, {} to gain", text::count(size, "video"), text::size(cluster.gain_bytes())),
        None => format!("{}, density {:.2}", text::count(size, "set"), cluster.density),
    };
    output.line(style(heading).bold())?;
    for (place, member) in cluster.members.iter().enumerate() {
        let role = if place == 0 { style("keep").green() } else { style(role(member, cluster.keep())) };
        let facts = member.item.facts.as_ref().map(wording::facts);
        let facts = facts.unwrap_or_else(|| format!("{:>13}", text::count(member.item.point_count, "point")));
        let reason = (place == 0).then(|| cluster.reason.to_string());
        let name = wording::remarked(&member.item.name, reason.into_iter().chain(remarks(member)));
        output.line(format_args!("  {role:9} {facts}  {name}"))?;
    }
    Ok(output.line("")?)
}

/// What a member is to the copy to keep.
fn role(member: &Member, keep: &Member) -> &'static str {
    match member.relation {
        _ if member.item.hash == keep.item.hash => "identical",
        Relation::Same if member.item.facts.is_none() => "alike",
        Relation::Same => "copy",
        Relation::PartOf => "part",
        Relation::Contains => "has more",
        Relation::Overlaps => "overlaps",
    }
}

fn remarks(member: &Member) -> impl Iterator<Item = String> {
    let remarks = [
        (member.presence == Presence::Missing, "file is gone"),
        (member.presence == Presence::Changed, "file has changed"),
        (member.item.facts.as_ref().is_some_and(|facts| facts.partial), "damaged"),
        (member.is_protected, "under --protect"),
        (member.is_link, "link to a file above"),
    ];
    remarks.into_iter().filter(|(applies, _)| *applies).map(|(_, remark)| remark.into())
}

fn totals(clusters: &[Cluster], stored: usize, holds_video: bool) -> String {
    let (stored, kind) = match holds_video {
        true => (text::count(stored, "video"), "copies"),
        false => (text::count(stored, "item"), "like items"),
    };
    if clusters.is_empty() {
        return format!("No {kind} among {stored}.");
    }
    let members: usize = clusters.iter().map(|cluster| cluster.members.len()).sum();
    let gain = text::size(clusters.iter().map(Cluster::gain_bytes).sum());
    let gain = if holds_video { format!(" Up to {gain} to gain.") } else { String::new() };
    let (groups, members) = (text::count(clusters.len(), "group"), indicatif::HumanCount(members as u64));
    format!("{groups} of {kind}, with {members} of the {stored}.{gain}")
}
