//! What is exported, in a form that either format can be written from.

use super::Export;
use crate::db::{Content, Item, Result, Snapshot};
use crate::picture::{CODE_LEN, Descriptor, SAMPLES_PER_SECOND, Video};
use crate::points::{Element, PointSet};
use crate::signature::SEED_COUNT;
use crate::table::Legend;

/// A column's name in `.npz`, and in Parquet.
pub(super) type Names = [&'static str; 2];

/// Columns of text, then columns of numbers, and their rows as they are read from the store.
pub(super) struct Sheet<'a> {
    pub(super) texts: Vec<Names>,
    pub(super) fields: Vec<Field>,
    /// As JSON, for points.
    pub(super) legend: Option<String>,
    pub(super) runs: Box<dyn Iterator<Item = Result<Run>> + 'a>,
}

/// A column of numbers.
pub(super) struct Field {
    pub(super) names: Names,
    pub(super) number: Number,
    /// The numbers in a cell, if it holds a list.
    pub(super) width: Option<usize>,
}

#[derive(Clone, Copy)]
pub(super) enum Number {
    Of(Element),
    U32,
}

/// Rows that have the same texts, such as the points of one item.
pub(super) struct Run {
    pub(super) rows: usize,
    pub(super) texts: Vec<String>,
    /// For each field, the bytes of all rows.
    pub(super) numbers: Vec<Vec<u8>>,
}

impl Sheet<'_> {
    pub(super) fn of(store: &Snapshot, what: Export) -> Result<Sheet<'_>> {
        match what {
            Export::Points => points(store),
            Export::Signatures => signatures(store),
            Export::Edges => edges(store),
        }
    }
}

fn points(store: &Snapshot) -> Result<Sheet<'_>> {
    let set_of = |item: &Item| -> Result<PointSet> {
        Ok(match store.content(&item.name)? {
            Content::Points(set) => set,
            Content::Video(video) => points_of(&video)?,
        })
    };
    let (mut has_times, mut has_labels) = (false, false);
    for item in store.items() {
        let item = item?;
        has_labels |= item.metadata.contains_key("label");
        has_times = has_times || set_of(&item)?.times().is_some();
    }
    let run = move |item: Result<Item>| {
        let item = item?;
        let set = set_of(&item)?;
        let label = item.metadata.get("label").map(ToString::to_string).unwrap_or_default();
        let times_s = set.times().map_or_else(|| vec![f32::NAN; set.point_count()], Vec::from);
        Ok(Run {
            rows: set.point_count(),
            texts: [item.name.to_text()].into_iter().chain(has_labels.then_some(label)).collect(),
            numbers: [set.rows().as_bytes().into()]
                .into_iter()
                .chain(has_times.then(|| bytes(&times_s)))
                .collect(),
        })
    };
    let space = store.space();
    let point = Field {
        names: ["features", "point"],
        number: Number::Of(space.element),
        width: Some(space.dimension),
    };
    let time = Field { names: ["timestamps", "time"], number: Number::Of(Element::F32), width: None };
    let legend = Legend {
        coordinates: store.coordinates()?.names().into(),
        metric: Some(space.metric),
        // A descriptor's tag would make a store of videos.
        tag: if Descriptor::of(space).is_some() { String::new() } else { space.tag.clone() },
    };
    Ok(Sheet {
        legend: serde_json::to_string(&legend).ok(),
        texts: [["video_ids", "item_id"]]
            .into_iter()
            .chain(has_labels.then_some(["labels", "label"]))
            .collect(),
        fields: [point].into_iter().chain(has_times.then_some(time)).collect(),
        runs: Box::new(store.items().map(run)),
    })
}

fn points_of(video: &Video) -> Result<PointSet> {
    if let Some(histograms) = video.histograms() {
        return Ok(histograms.clone());
    }
    let (footage, codes) = (video.footage(), Vec::from_iter(video.codes().chunks_exact(CODE_LEN)));
    let times_s = (0..codes.len()).map(|row| footage.locate(row).1 as f32 / SAMPLES_PER_SECOND);
    Ok(PointSet::from_i8_rows(&codes)?.with_times(Vec::from_iter(times_s))?)
}

fn signatures(store: &Snapshot) -> Result<Sheet<'_>> {
    let run = |item: Result<Item>| {
        let name = item?.name;
        Ok(store.signature(&name)?.map(|signature| {
            let ranks = Vec::from_iter(signature.ranks.iter().map(|&rank| u32::from(rank)));
            Run { rows: 1, texts: vec![name.to_text()], numbers: vec![bytes(&signature.rows), bytes(&ranks)] }
        }))
    };
    let field = |name| Field { names: [name; 2], number: Number::U32, width: Some(SEED_COUNT) };
    Ok(Sheet {
        legend: None,
        texts: vec![["item_id"; 2]],
        fields: vec![field("rows"), field("ranks")],
        runs: Box::new(store.items().map(run).filter_map(Result::transpose)),
    })
}

fn edges(store: &Snapshot) -> Result<Sheet<'_>> {
    let runs = store.edges()?.into_iter().map(|edge| {
        Ok(Run {
            rows: 1,
            texts: vec![edge.a.to_text(), edge.b.to_text()],
            numbers: vec![bytes(&[edge.distance])],
        })
    });
    let distance = Field { names: ["distance"; 2], number: Number::Of(Element::F32), width: None };
    Ok(Sheet { legend: None, texts: vec![["a"; 2], ["b"; 2]], fields: vec![distance], runs: Box::new(runs) })
}

fn bytes<T: bytemuck::Pod>(numbers: &[T]) -> Vec<u8> {
    bytemuck::cast_slice(numbers).into()
}
