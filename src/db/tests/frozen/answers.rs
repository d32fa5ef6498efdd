//! What a store says, in words of its own, which no change to a type's `Debug` can alter.
//!
//! What a better matcher may change is left out: scores, the order of hits and members, and the copy that simdb
//! would keep. The items are plain copies or plainly unrelated, so no verdict on them is close.

use serde_json::json;

use super::super::{matching, sorted};
use crate::db::tables::{FAILURES, REDUNDANCY};
use crate::db::{ClusterOptions, Content, Item, PageOptions, Result, Snapshot, Value};
use crate::points::ContentHash;

/// The items that ask.
const QUERIES: [&str; 2] = ["a", "b"];

/// A faster kernel may sum a distance in another order.
const TOLERANCE: f32 = 1e-3;

/// All that follows from the primary columns.
pub(super) fn answers(snapshot: &Snapshot) -> Result<String> {
    let space = snapshot.space();
    let mut lines =
        vec![format!("space {} {} {} {}", space.dimension, space.element, space.metric, space.tag)];
    for item in snapshot.items() {
        lines.push(described(snapshot, item?)?);
    }
    for query in QUERIES {
        let hits = snapshot.search_item(query).top(10).run()?;
        lines.push(format!("search {query}: {}", matching(&hits).join(" ")));
        if snapshot.item(query)?.is_some_and(|item| item.facts.is_none()) {
            let nearest = snapshot.search_item(query).measure(crate::Measure::Sliced).top(2).run()?;
            lines.extend(nearest.iter().map(|hit| format!("  near {} ~{:.4}", hit.name, hit.distance)));
        }
        for other in ["b", "c", "d"].into_iter().filter(|&other| other > query) {
            if let Some(verdict) =
                snapshot.item(other)?.map_or(Ok(None), |_| snapshot.verdict(query, other))?
            {
                lines.push(format!("  verdict {other} {}", json!(verdict)));
            }
        }
    }
    for cluster in snapshot.clusters()? {
        lines.push(format!("cluster {} gains {}", cluster.id, cluster.gain_bytes()));
        lines.extend(sorted(cluster.members.iter().map(|it| {
            let (name, relation) = (&it.item.name, json!(it.relation));
            format!("  {name} {relation} chosen:{} retired:{}", it.is_chosen, it.is_retired)
        })));
    }
    let page = snapshot.cluster_page(&ClusterOptions::default(), &PageOptions::default())?;
    lines.extend(page.previews.iter().map(|it| format!("page {} of {}", it.cluster.id, it.size)));
    if snapshot.holds_video() {
        for footage in snapshot.common_footage()? {
            let names = sorted(footage.sightings.iter().map(|it| it.name.to_string()));
            lines.push(format!("common {}", names.join(" ")));
        }
    }
    Ok(lines.join("\n") + "\n")
}

fn described(snapshot: &Snapshot, item: Item) -> Result<String> {
    let content = match snapshot.content(&item.name)? {
        Content::Video(video) => {
            video.histograms().map_or(ContentHash::of(video.thumbnails()), |it| it.hash())
        }
        set => set.hash(),
    };
    let (name, hash) = (item.name.as_bytes().escape_ascii(), item.hash.to_string());
    let mut line = format!("item {name} {hash:.12} {} {:.12}", item.point_count, content.to_string());
    for (key, value) in &item.metadata {
        line += &match value {
            Value::Bool(value) => format!(" {key}=bool:{value}"),
            Value::Integer(value) => format!(" {key}=int:{value}"),
            Value::Float(value) => format!(" {key}=float:{value}"),
            Value::Text(value) => format!(" {key}=text:{value}"),
        };
    }
    if let Some(it) = item.facts {
        let (size, flags) = (it.size_bytes, [it.has_sound, it.partial]);
        line += &format!(
            "\n  {size} {}x{} {} {} {} {flags:?}",
            it.width, it.height, it.seconds, it.frame_rate, it.codec
        );
    }
    if let Some((place, stamp)) = item.place.zip(item.stamp) {
        let (root, inside) = (place.root, place.inside.map(|it| it.offset_bytes()));
        line += &format!("\n  {} {:?} {} {inside:?}", root.path, root.volume, place.relative_path);
        line += &format!(" {} {} {:?}", stamp.size_bytes, stamp.modified_ns, stamp.file_id);
    }
    Ok(line)
}

/// What only the catalog has. `crawl.rs` puts the notes on archives to use.
pub(super) fn notes(snapshot: &Snapshot) -> Result<String> {
    let mut text = format!("coordinates {:?}\n", snapshot.coordinates()?.names());
    text += &format!("members {:?}\n", snapshot.member_count(&super::recipes::TABLE.into())?);
    for (name, failure) in snapshot.view.scan(FAILURES, &())? {
        let (cause, reason) = (json!(failure.refusal.cause), failure.refusal.reason);
        text += &format!("failure {name} {cause} {} {reason}\n", failure.is_skipped);
    }
    for ((copy, kept), (revision, found)) in snapshot.view.scan(REDUNDANCY, &())? {
        text += &format!("redundancy {copy} {kept} {revision} {}\n", json!(found));
    }
    Ok(text)
}

/// A number after `~` need only be close.
#[track_caller]
pub(super) fn assert_same(given: &str, recorded: &str) {
    for (given, recorded) in given.lines().zip(recorded.lines()) {
        match given.split_once(" ~").zip(recorded.split_once(" ~")) {
            None => assert_eq!(given, recorded),
            Some(((words, number), (old_words, old_number))) => {
                let [number, old_number] = [number, old_number].map(|it| it.parse::<f32>().unwrap());
                let is_close = (number - old_number).abs() <= TOLERANCE * old_number.abs().max(1.0);
                assert!(words == old_words && is_close, "{given} was {recorded}");
            }
        }
    }
    assert_eq!(given.lines().count(), recorded.lines().count(), "{given}");
}
