//! `simdb info`

use std::collections::BTreeMap;
use std::path::PathBuf;

use console::Alignment::{Left, Right};
use indicatif::HumanCount;

use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::table;
use crate::present::json::{ClustersJson, InfoJson};
use crate::present::text;
use crate::{ClusterStatistics, Db, Descriptor, Info, Name, Space};

/// Point sets are grouped when they are read, which for this many takes about a second.
const MAX_SETS_GROUPED: u64 = 50_000;

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// Count the clusters even in a large store of point sets, which reads all its edges
    #[arg(long)]
    clusters: bool,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let db = Db::open(&arguments.store)?;
    let snapshot = db.read()?;
    let (store, info) = (Name::from(db.path()), snapshot.info()?);
    let is_counted = arguments.clusters || info.space == Space::video() || info.contents <= MAX_SETS_GROUPED;
    let statistics = is_counted.then(|| snapshot.cluster_statistics(ClustersJson::LARGEST)).transpose()?;
    if !output.is_json {
        let rows: Vec<_> =
            rows(&store, &info, statistics.as_ref()).map(|(label, value)| [label.into(), value]).collect();
        table::print(output, "", [Left, Left], &rows)?;
        return statistics.filter(|it| it.clusters() > 0).map_or(Ok(()), |it| print_clusters(&it, output));
    }
    Ok(output.json(&InfoJson::new(&store, &info, statistics.as_ref()))?)
}

fn print_clusters(statistics: &ClusterStatistics, output: &mut Output) -> Result {
    let mut bands: BTreeMap<u64, [u64; 2]> = BTreeMap::new();
    for (&size, &count) in statistics.sizes.range(2..) {
        let [clusters, items] = bands.entry(size.next_power_of_two()).or_default();
        (*clusters, *items) = (*clusters + count, *items + size * count);
    }
    let mut rows = vec![["Size", "Clusters", "Items"].map(String::from)];
    rows.extend(bands.into_iter().map(|(most, counts)| {
        let [clusters, items] = counts.map(|count| HumanCount(count).to_string());
        [if most == 2 { "2".into() } else { format!("{}-{most}", most / 2 + 1) }, clusters, items]
    }));
    output.line("")?;
    table::print(output, "  ", [Right, Right, Left], &rows)?;

    let mut rows = vec![["Size", "Location diversity", "Largest clusters"].map(String::from)];
    rows.extend(statistics.largest.iter().map(|it| {
        [HumanCount(it.size).to_string(), format!("{:.2}", it.location_diversity()), text::name(&it.name)]
    }));
    output.line("")?;
    Ok(table::print(output, "  ", [Right, Right, Left], &rows)?)
}

fn rows(
    store: &Name,
    info: &Info,
    statistics: Option<&ClusterStatistics>,
) -> impl Iterator<Item = (&'static str, String)> {
    let is_video = Descriptor::of(&info.space).is_some();
    let items = match info.items - info.contents {
        0 => HumanCount(info.items).to_string(),
        identical => format!("{} ({} identical to another)", HumanCount(info.items), HumanCount(identical)),
    };
    let parts = [
        ("thumbnails", info.thumbnails_bytes),
        ("points", info.points_bytes),
        ("index", info.index_bytes),
        ("catalog", info.catalog_bytes),
    ];
    let parts = parts.iter().filter(|(_, bytes)| *bytes > 0);
    let parts: Vec<_> = parts.map(|(part, bytes)| format!("{part} {}", text::size(*bytes))).collect();
    let index = match (info.segments, HumanCount(info.unindexed)) {
        (0, _) => "none; searches scan the store".into(),
        (segments, newest) => {
            format!("{}; searches scan the newest {newest}", text::count(segments, "segment"))
        }
    };
    let clusters = match statistics {
        None => "not counted in so large a store; add --clusters".into(),
        Some(it) if it.clusters() == 0 => "none".into(),
        Some(it) => format!(
            "{}, with {}; {:.2} copies of each {} on average",
            HumanCount(it.clusters()),
            text::count(it.clustered_items() as usize, "item"),
            it.mean_copies(),
            if is_video { "video" } else { "set" },
        ),
    };
    let pending = (info.pending > 0).then(|| {
        format!(
            "{} not matched yet; ingest again, without --defer",
            text::count(info.pending as usize, "item")
        )
    });
    let rows = [
        Some(("Store", text::name(store))),
        Some(("Space", text::plain(&info.space))),
        Some((if is_video { "Videos" } else { "Items" }, items)),
        is_video.then(|| ("Length", text::duration(info.seconds))),
        Some(("Points", HumanCount(info.points).to_string())),
        Some(("Size", format!("{} ({})", text::size(info.total_bytes()), parts.join(", ")))),
        Some(("Index", index)),
        Some(("Clusters", clusters)),
        pending.map(|pending| ("Waiting", pending)),
    ];
    rows.into_iter().flatten()
}
