//! `tools/read_store.py` knows only FORMAT.md, and must find in the columns all that the library does.

use std::fs;
use std::process::Command;

use serde_json::{Value as Json, json};

use super::fixtures::{add_dead, add_videos, set};
use crate::db::tables::{CHOSEN, RETIRED, VERDICTS};
use crate::db::{Content, Db, Item, Name, Occurrence, Result, Snapshot, Value, Verdict};
use crate::picture::synthetic::Clip;
use crate::picture::{Descriptor, HistogramBuilder, Region, Video, VideoFacts};
use crate::points::{ContentHash, Element, Metric, Space};

/// Fills a store, and compares. The reader gets the primary columns alone.
fn check(space: Space, fill: impl FnOnce(&Db) -> Result<()>) {
    let (folder, copy) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let db = Db::create(folder.path(), space).unwrap();
    fill(&db).unwrap();
    let snapshot = db.read().unwrap();
    for file in snapshot.view.files() {
        fs::copy(db.path().join(&file.name), copy.path().join(&file.name)).unwrap();
    }
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tools/read_store.py");
    let output = Command::new("python3").arg(script).arg(copy.path()).output().expect("python3 is needed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));

    let parse = |line: &str| serde_json::from_str::<Json>(line).unwrap();
    let mut found: Vec<_> = String::from_utf8(output.stdout).unwrap().lines().map(parse).collect();
    found.iter_mut().for_each(rounded);
    let expected = lines(&snapshot).unwrap();
    assert_eq!(found.len(), expected.len());
    for mut line in expected {
        rounded(&mut line);
        assert!(found.contains(&line), "the reader has nothing like {:.2000}", line.to_string());
    }
}

/// JSON does not tell `i8` from `f32`, and two printers may choose other digits for one float.
fn rounded(value: &mut Json) {
    match value {
        Json::Number(number) => *value = json!(number.as_f64().unwrap() as f32),
        Json::Array(values) => values.iter_mut().for_each(rounded),
        Json::Object(fields) => fields.values_mut().for_each(rounded),
        _ => {}
    }
}

fn lines(snapshot: &Snapshot) -> Result<Vec<Json>> {
    let (Space { dimension, element, metric, tag }, view) = (snapshot.space(), &snapshot.view);
    let space = json!({
        "dimension": dimension, "element": element.to_string(), "metric": metric.to_string(), "tag": tag,
    });
    let pairs = view.scan(VERDICTS, &())?.into_iter().filter(|((a, b), _)| a < b);
    let word = |verdicts: &[Verdict]| format!("{:?}", verdicts[verdicts.len() - 1]).to_lowercase();
    let verdicts = pairs.map(|((a, b), given)| [a.to_string(), b.to_string(), word(&given)]);
    let kept = view
        .scan(CHOSEN, &())?
        .into_iter()
        .map(|(hash, by)| json!([hash.to_string(), name(&by[by.len() - 1].1)]));
    let retired = view.scan(RETIRED, &())?.into_iter().map(|(hash, ())| hash.to_string());
    let decisions = json!({
        "verdicts": Json::from_iter(verdicts), "kept": Json::from_iter(kept), "retired": Json::from_iter(retired),
    });
    let items = snapshot.items().map(|found| found.and_then(|found| item(snapshot, found)));
    items.chain([Ok(space), Ok(decisions)]).collect()
}

fn item(snapshot: &Snapshot, item: Item) -> Result<Json> {
    let place = item.place.map(|place| {
        let root = json!({"path": name(&place.root.path), "volume": place.root.volume});
        json!({"root": root, "path": name(&place.relative_path), "inside": place.inside})
    });
    let metadata = item.metadata.into_iter().map(|(key, value)| match value {
        Value::Bool(value) => (key, json!(value)),
        Value::Integer(value) => (key, json!(value)),
        Value::Float(value) => (key, json!(value)),
        Value::Text(value) => (key, json!(value)),
    });
    let mut line = json!({
        "name": name(&item.name), "hash": item.hash.to_string(), "metadata": Json::from_iter(metadata),
        "place": place, "stamp": item.stamp, "facts": item.facts,
    });
    if item.facts.is_some() {
        line["facts"]["hash"] = line["hash"].clone();
    }
    let content = snapshot.content(&item.name)?;
    let set = match &content {
        Content::Points(set) => Some(set),
        Content::Video(video) => video.histograms(),
    };
    line["times"] = json!(set.and_then(|set| set.times()));
    let rows = snapshot.points_of(snapshot.named(&item.name)?.content.0)?;
    line["points"] = rows.iter().map(|row| row.widened().to_vec()).collect();
    if let (Content::Video(video), None) = (&content, set) {
        line["tracks"] = tracks(video);
    }
    Ok(line)
}

fn tracks(video: &Video) -> Json {
    let footage = video.footage();
    let last = footage.locate(video.point_count() - 1).0.number;
    let tracks = (0..=last).map(|number| footage.track(number)).map(|track| {
        let greys = |sample| footage.thumbnail(track, sample).0.as_flattened().iter().map(|&grey| grey as u8).collect();
        let Region { left, top, right, bottom } = track.region;
        json!({
            "rectangle": ([left, top, right, bottom].map(|side| side * 128.0)),
            "surround": track.surround as u8,
            "first_sample": track.samples.start,
            "thumbnails": track.samples.clone().map(greys).map(|greys: Vec<u8>| hex(&greys)).collect::<Json>(),
        })
    });
    tracks.collect()
}

fn name(name: &Name) -> Json {
    str::from_utf8(name.as_bytes()).map_or_else(|_| json!({"hex": hex(name.as_bytes())}), Json::from)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

#[test]
fn it_recovers_videos_with_their_thumbnails_and_verdicts() {
    let bars = Region { left: 0.25, right: 0.75, ..Region::WHOLE };
    let boxed = Clip::moving(7, 16.0).inside(&Clip::black(16.0), bars).then(&Clip::still(8, 4.0)).video();
    assert!(boxed.point_count() > boxed.footage().sample_count());
    check(Space::video(), |db| {
        add_videos(db)?;
        add_dead(db, [Clip::black(1.0).video()])?;
        let mut batch = db.write()?;
        batch.insert(&b"caf\xe9"[..], boxed)?;
        batch.mark("0", "1", Verdict::Same)?;
        batch.mark("2", "3", Verdict::Same)?;
        batch.undo_mark("1", "0")?;
        batch.undo_mark("2", "3")?;
        ["0", "2"].into_iter().try_for_each(|name| batch.keep(name))?;
        ["2", "0"].into_iter().try_for_each(|name| batch.undo_keep(name))?;
        batch.set_retired("1", true)?;
        batch.set_retired("3", false)?;
        batch.commit()
    });
    check(Space::video(), |db| add_videos(db).and_then(|()| db.compact()).map(drop));
}

#[test]
fn it_recovers_sets_of_every_element() {
    for element in [Element::F32, Element::F16, Element::I8] {
        check(Space { element, tag: "é".into(), ..Space::euclidean(2) }, |db| {
            let set = |number, point_count| set(number, point_count).into_element(element, Metric::L2);
            let mut batch = db.write()?;
            let labelled = Occurrence::new("a").with("int", -70_000).with("float", 0.1).with("text", "007");
            batch.insert(labelled, set(1, 3)?.with_times([0.0, 0.1, -2.5])?)?;
            ["b", "c", "d"].into_iter().try_for_each(|name| batch.insert(name, set(2, 100)?))?;
            batch.commit()?;
            let mut batch = db.write()?;
            batch.remove("b")?;
            batch.replace("c", set(3, 1)?)?;
            batch.commit()
        });
    }
}

#[test]
fn it_recovers_colour_histograms() {
    for descriptor in [Descriptor::Hsv712, Descriptor::Rgb8] {
        let mut builder = HistogramBuilder::new(descriptor).unwrap();
        builder.push(&[1, 3, 7].map(|factor| std::array::from_fn(|pixel| (pixel * factor) as u8)));
        let video = builder.finish(VideoFacts::new(ContentHash::of(b"a"), 1.0)).unwrap();
        check(descriptor.space(), |db| {
            let mut batch = db.write()?;
            batch.insert("a", video)?;
            batch.commit()
        });
    }
}
