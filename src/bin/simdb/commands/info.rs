//! `simdb info`

use std::path::PathBuf;

use console::Alignment::Left;
use indicatif::HumanCount;
use serde_json::json;
use simdb::{Db, Descriptor, Info, Name};

use crate::exit::Result;
use crate::output::Output;
use crate::{table, text};

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let db = Db::open(&arguments.store)?;
    let (store, info) = (Name::from(db.path()), db.read()?.info()?);
    if !output.is_json {
        let rows: Vec<_> = rows(&store, &info).map(|(label, value)| [label.into(), value]).collect();
        return Ok(table::print(output, "", [Left, Left], &rows)?);
    }
    Ok(output.json(&json!({
        "store": store.to_string(),
        "space": {
            "dimension": info.space.dimension,
            "element": info.space.element.to_string(),
            "metric": info.space.metric.to_string(),
            "tag": info.space.tag,
        },
        "items": info.items,
        "contents": info.contents,
        "points": info.points,
        "seconds": info.seconds,
        "size_bytes": info.total_bytes(),
        "points_bytes": info.points_bytes,
        "thumbnails_bytes": info.thumbnails_bytes,
        "index_bytes": info.index_bytes,
        "catalog_bytes": info.catalog_bytes,
        "segments": info.segments,
        "unindexed": info.unindexed,
        "pending": info.pending,
    }))?)
}

fn rows(store: &Name, info: &Info) -> impl Iterator<Item = (&'static str, String)> {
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
    let clusters = match info.pending as usize {
        0 => "current".into(),
        pending => {
            format!("{} not matched yet; ingest again, without --defer", text::count(pending, "item"))
        }
    };
    let rows = [
        Some(("Store", text::name(store))),
        Some(("Space", text::plain(&info.space))),
        Some((if is_video { "Videos" } else { "Items" }, items)),
        is_video.then(|| ("Length", text::duration(info.seconds))),
        Some(("Points", HumanCount(info.points).to_string())),
        Some(("Size", format!("{} ({})", text::size(info.total_bytes()), parts.join(", ")))),
        Some(("Index", index)),
        is_video.then_some(("Clusters", clusters)),
    ];
    rows.into_iter().flatten()
}
