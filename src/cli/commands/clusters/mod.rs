//! `simdb clusters`

mod redundant;
mod rows;

use std::num::NonZero;
use std::path::PathBuf;

use console::style;
use serde_json::json;

use super::warn_if_pending;
use crate::cli::arguments::item_name;
use crate::cli::exit::{Exit, Result};
use crate::cli::lines;
use crate::cli::output::Output;
use crate::cli::own_file::OwnFile;
use crate::cli::progress::Bar;
use crate::cli::sheet::Csv;
use crate::present::json::ClusterJson;
use crate::present::options::{Filters, Grouping, Order, Protection};
use crate::present::{text, wording};
use crate::serve::Report;
use crate::{Cluster, Db, Extractor, Member, Provenance, Snapshot, Space, Transcoder};

/// A clip that is all over the web has the rest of its sites summed up.
const SHOWN_SITES: usize = 8;

#[derive(clap::Args)]
#[command(
    after_help = "Filters choose the groups that have such a member, and never change the copy to keep.\n\
                        With --redundant, only such members are listed."
)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    #[command(flatten)]
    grouping: Grouping,

    #[command(flatten)]
    protection: Protection,

    #[command(flatten)]
    order: Order,

    /// Only the first K groups
    #[arg(long, value_name = "K")]
    top: Option<NonZero<usize>>,

    /// Only the group that this item is in
    #[arg(long, value_name = "NAME", conflicts_with_all = ["sort", "top"])]
    item: Option<PathBuf>,

    /// Write the groups to FILE instead, as a web page with thumbnails that needs no server
    #[arg(long, value_name = "FILE", conflicts_with_all = ["redundant", "csv"])]
    html: Option<PathBuf>,

    #[command(flatten)]
    listing: redundant::Arguments,

    #[command(flatten)]
    csv: Csv,

    #[command(flatten)]
    filters: Filters,
}

pub fn run(arguments: Arguments, output: &mut Output) -> Result<Exit> {
    arguments.csv.apply(output)?;
    let options = arguments.grouping.options(&arguments.protection.paths()?);
    let options = options.filter(arguments.filters.filter()).order(arguments.order.order());
    let options = options.top(arguments.top.map(NonZero::get));
    let report = arguments.html.as_deref().map(OwnFile::report).transpose()?;
    let db = Db::open(&arguments.store)?;
    let snapshot = db.read()?;
    let holds_video = *snapshot.space() == Space::video();
    if arguments.listing.redundant && !holds_video {
        return Err("--redundant needs a store of videos with the default descriptor; leave it out".into());
    }
    let clusters = match &arguments.item {
        Some(item) => Vec::from_iter(snapshot.cluster_of(item_name(&snapshot, item)?, &options)?),
        None => snapshot.clusters_with(&options)?,
    };
    if arguments.listing.redundant {
        warn_if_pending(&snapshot)?;
        drop(snapshot);
        return redundant::run(&arguments.listing, &db, &clusters, output);
    }
    if let Some((file, path)) = report.zip(arguments.html.as_deref()) {
        let summary = summary(&clusters, &arguments, &snapshot)?;
        let title = text::plain(db.path().file_name().unwrap_or_default().display());
        let (report, bar) = (Report { title: &title, summary: &summary, clusters: &clusters }, Bar::new());
        let transcoder = Transcoder::new(Extractor::new());
        file.write(&report.html(&snapshot, &transcoder, |done, total| bar.show_pictures(done, total)))?;
        drop(bar);
        if output.is_json {
            output.json(&json!({ "file": path.to_string_lossy(), "clusters": clusters.len() }))?;
        } else {
            output.line(format_args!("{summary} Wrote {}", text::plain(path.display())))?;
        }
    } else if output.is_json {
        clusters.iter().try_for_each(|cluster| output.json(&ClusterJson::from(cluster)))?;
    } else if output.is_csv {
        rows::print_csv(&clusters, output)?;
    } else {
        clusters.iter().try_for_each(|cluster| print_text(cluster, output))?;
        output.line(summary(&clusters, &arguments, &snapshot)?)?;
        if !holds_video && options.threshold.is_none() {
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

fn print_text(cluster: &Cluster, output: &mut Output) -> Result {
    let size = cluster.members.len();
    let heading = match cluster.keep().item.facts {
        Some(_) => format!("{}, {} to gain", text::count(size, "video"), text::size(cluster.gain_bytes())),
        None => format!("{}, density {:.2}", text::count(size, "set"), cluster.density),
    };
    output.line(style(heading).bold())?;
    for (place, member) in cluster.members.iter().enumerate() {
        let role = style(wording::role(member, cluster.keep()));
        let role = if place == 0 { role.green() } else { role };
        let facts = member.item.facts.as_ref().map(lines::facts);
        let facts = facts.unwrap_or_else(|| format!("{:>13}", text::count(member.item.point_count, "point")));
        let reason = (place == 0).then(|| cluster.reason.to_string());
        let name = lines::remarked(
            &member.item.name,
            reason.into_iter().chain(origin(member)).chain(wording::remarks(member)),
        );
        output.line(format_args!("  {role:9} {facts}  {name}"))?;
    }
    if let Some(item) = cluster.earliest().map(|member| &member.item)
        && let Some(date) = item.provenance().date
    {
        output.line(format_args!("  earliest  {}  {}", date.day(), text::name(&item.name)))?;
    }
    let mut sites = cluster.sites();
    if sites.len() > SHOWN_SITES {
        let more = sites.drain(SHOWN_SITES..).count();
        sites.push(format!("and {more} more"));
    }
    if !sites.is_empty() {
        output.line(format_args!("  sites     {}", text::plain(sites.join(", "))))?;
    }
    Ok(output.line("")?)
}

fn origin(member: &Member) -> impl Iterator<Item = String> {
    let Provenance { site, date, .. } = member.item.provenance();
    site.map(text::plain).into_iter().chain(date.map(|date| date.day().to_string()))
}

fn summary(clusters: &[Cluster], arguments: &Arguments, snapshot: &Snapshot) -> Result<String> {
    Ok(if clusters.is_empty() && !arguments.filters.filter().is_empty() {
        "No group has an item that passes the filters.".into()
    } else if clusters.is_empty() && arguments.item.is_some() {
        "That item is in no group.".into()
    } else {
        totals(clusters, snapshot.info()?.items as usize, *snapshot.space() == Space::video())
    })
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
