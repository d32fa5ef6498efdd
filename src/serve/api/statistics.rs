//! The store's items and clusters, counted for plots.

use std::collections::BTreeMap;

use axum::extract::State;
use serde::Serialize;

use crate::present::json::ClustersJson;
use crate::present::options::Filters;
use crate::present::text;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::reply::Json;
use crate::serve::request::Options;

/// Rarer sites and codecs are summed up.
const NAMED_LABELS: usize = 20;
const MAX_GAP_YEARS: i16 = 10;
/// Each stands for the heights from it to the next.
const USUAL_HEIGHTS: [u32; 8] = [0, 240, 360, 480, 720, 1080, 1440, 2160];

#[derive(Serialize)]
struct Answer {
    items: u64,
    size_bytes: u64,
    seconds: f64,
    clusters: ClustersJson,
    sites: Vec<Bar>,
    years: Vec<Bar>,
    lengths: Vec<Bar>,
    resolutions: Vec<Bar>,
    codecs: Vec<Bar>,
    file_sizes: Vec<Bar>,
    point_counts: Vec<Bar>,
}

#[derive(Serialize)]
struct Bar {
    /// `None` for the items of which it is not known.
    label: Option<String>,
    items: u64,
}

pub async fn statistics(State(app): State<App>, Options(filters): Options<Filters>) -> Result {
    app.job(move |snapshot, _| {
        let census = snapshot.census(&filters.filter())?;
        let bars = |counts| bars(counts, census.items);
        Json::of(&Answer {
            items: census.items,
            size_bytes: census.bytes,
            seconds: census.seconds,
            clusters: (&snapshot.cluster_statistics(ClustersJson::LARGEST)?).into(),
            sites: bars(most_frequent(&census.sites)),
            years: bars(years(&census.years)),
            lengths: bars(bins(&census.lengths_s, |seconds| text::length(seconds as f64))),
            resolutions: bars(resolutions(&census.heights)),
            codecs: bars(most_frequent(&census.codecs)),
            file_sizes: bars(bins(&census.sizes_bytes, text::size)),
            point_counts: bars(bins(&census.point_counts, |count| count.to_string())),
        })
    })
    .await
}

type Counts = Vec<(String, u64)>;

/// Empty if it is known of no item.
fn bars(counts: Counts, all_items: u64) -> Vec<Bar> {
    let known: u64 = counts.iter().map(|(_, items)| items).sum();
    let unknown = (1..all_items).contains(&known).then(|| Bar { label: None, items: all_items - known });
    counts.into_iter().map(|(label, items)| Bar { label: Some(label), items }).chain(unknown).collect()
}

fn most_frequent(counts: &[(String, u64)]) -> Counts {
    let others: u64 = counts.iter().skip(NAMED_LABELS).map(|(_, items)| items).sum();
    counts.iter().take(NAMED_LABELS).cloned().chain((others > 0).then(|| ("other".into(), others))).collect()
}

/// Each bin ends at twice its start. The empty ones between others are listed, so that the axis is even.
fn bins(counts: &BTreeMap<u64, u64>, words: impl Fn(u64) -> String) -> Counts {
    let end = |start: u64| start.saturating_mul(2).max(1);
    let next = |&start: &u64| counts.keys().next_back().filter(|&&last| start < last).map(|_| end(start));
    let label = |start| format!("{} to {}", words(start), words(end(start)));
    let starts = std::iter::successors(counts.keys().next().copied(), next);
    starts.map(|start| (label(start), counts.get(&start).copied().unwrap_or(0))).collect()
}

/// Empty years are listed too, so that the axis is even, but not those up to a date that is far off.
fn years(counts: &BTreeMap<i16, u64>) -> Counts {
    let next = |&year: &i16| {
        let (&later, _) = counts.range(year + 1..).next()?;
        Some(if later - year > MAX_GAP_YEARS { later } else { year + 1 })
    };
    let years = std::iter::successors(counts.keys().next().copied(), next);
    years.map(|year| (year.to_string(), counts.get(&year).copied().unwrap_or(0))).collect()
}

fn resolutions(heights: &BTreeMap<u32, u64>) -> Counts {
    let mut counts = BTreeMap::<u32, u64>::new();
    for (height, items) in heights {
        *counts.entry(USUAL_HEIGHTS.into_iter().rfind(|usual| usual <= height).unwrap_or(0)).or_default() +=
            items;
    }
    let label =
        |height| if height == 0 { format!("under {}p", USUAL_HEIGHTS[1]) } else { format!("{height}p") };
    counts.into_iter().map(|(height, items)| (label(height), items)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn empty_years_are_listed_unless_they_lead_to_a_stray_date() {
        let listed = years(&BTreeMap::from([(1970, 1), (2011, 5), (2013, 2)]));
        let expected = [("1970", 1), ("2011", 5), ("2012", 0), ("2013", 2)];
        assert_eq!(listed, expected.map(|(year, items)| (year.to_string(), items)));
    }
}
