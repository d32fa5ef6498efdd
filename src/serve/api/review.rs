//! The pairs that hold clusters together, and that no person has judged.

use axum::extract::State;
use serde::Serialize;

use super::selection::{self, Paging, Selection};
use crate::present::json::ItemJson;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::limits::{MAX_REVIEW_PAGES, MAX_REVIEW_PAIRS};
use crate::serve::reply::Json;
use crate::serve::request::Options;
use crate::{Branch, Cluster, Snapshot, Space};

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long)]
    max_score: Option<f32>,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Answer<'a> {
    pairs: Vec<PairJson<'a>>,
    next: Option<String>,
}

#[derive(Serialize)]
struct PairJson<'a> {
    cluster: String,
    query: ItemJson<'a>,
    item: ItemJson<'a>,
    distance: Option<f32>,
    score: Option<f32>,
}

pub async fn queue(State(app): State<App>, Options(asked): Options<Parameters>) -> Result {
    let protected = app.protected.clone();
    app.read(move |snapshot| {
        let (options, mut paging) = (asked.selection.options(&protected), asked.paging.options(1));
        let mut found = Vec::new();
        // The clusters that were reviewed before come first, and give nothing.
        for _ in 0..MAX_REVIEW_PAGES {
            let page = snapshot.cluster_page(&options, &paging)?;
            for preview in page.previews {
                let cluster = selection::cluster(snapshot, preview.cluster.id, &options)?;
                let branches = doubts(snapshot, &cluster, asked.max_score)?;
                found.extend((!branches.is_empty()).then_some((cluster, branches)));
            }
            paging.after = page.next;
            if !found.is_empty() || paging.after.is_none() {
                break;
            }
        }
        let pairs = found.iter().flat_map(|(cluster, branches)| {
            branches.iter().map(|branch| PairJson {
                cluster: cluster.id.to_string(),
                query: (&cluster.members[branch.child].item).into(),
                item: (&cluster.members[branch.parent].item).into(),
                distance: branch.distance,
                score: score(snapshot, branch),
            })
        });
        Json::of(&Answer { pairs: pairs.collect(), next: paging.after.map(|cursor| cursor.to_string()) })
    })
    .await
}

fn doubts(snapshot: &Snapshot, cluster: &Cluster, max_score: Option<f32>) -> Result<Vec<Branch>> {
    let is_wanted = |branch: &Branch| {
        [branch.parent, branch.child].iter().any(|&end| cluster.members[end].is_selected)
            && max_score.zip(score(snapshot, branch)).is_none_or(|(most, score)| score <= most)
    };
    Ok(snapshot.unjudged_pairs(cluster)?.into_iter().filter(is_wanted).take(MAX_REVIEW_PAIRS).collect())
}

/// Only matches of videos have one.
fn score(snapshot: &Snapshot, branch: &Branch) -> Option<f32> {
    branch.distance.filter(|_| *snapshot.space() == Space::video()).map(|distance| 1.0 - distance)
}
