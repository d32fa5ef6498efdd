//! The pairs that hold clusters together, and that no person has judged.

use std::fmt;
use std::str::FromStr;

use axum::extract::State;
use serde::Serialize;

use super::selection::{self, Selection};
use crate::present::json::ItemJson;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::limits::{DEFAULT_GROUPS, MAX_GROUPS, MAX_REVIEW_PAGES, MAX_REVIEW_PAIRS};
use crate::serve::reply::Json;
use crate::serve::request::{Options, up_to};
use crate::{Branch, Cluster, Cursor, PageOptions, Snapshot, Space};

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long)]
    max_score: Option<f32>,
    #[arg(long, default_value_t = DEFAULT_GROUPS, value_parser = up_to(MAX_GROUPS))]
    limit: usize,
    #[arg(long)]
    after: Option<Place>,
    #[command(flatten)]
    selection: Selection,
}

/// A page of clusters, and how many pairs of each are given already. A page comes again until it has no more.
#[derive(Clone, Copy, Default)]
struct Place {
    page: Option<Cursor>,
    given: usize,
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.given)?;
        self.page.map_or(Ok(()), |page| write!(f, "_{page}"))
    }
}

impl FromStr for Place {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Place, Self::Err> {
        let (given, page) = text.split_once('_').map_or((text, None), |(given, page)| (given, Some(page)));
        match (page.map(str::parse).transpose(), given.parse()) {
            (Ok(page), Ok(given)) => Ok(Place { page, given }),
            _ => Err("that is not a cursor; give the `next` of the page before, or none"),
        }
    }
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
        let options = asked.selection.options(&protected);
        let (mut found, mut next) = (Vec::new(), Some(asked.after.unwrap_or_default()));
        // The clusters that were reviewed before come first, and give nothing.
        for _ in 0..MAX_REVIEW_PAGES {
            let Some(place) = next.filter(|_| found.is_empty()) else { break };
            let paging = PageOptions::new().after(place.page).limit(asked.limit).members(1);
            let page = snapshot.cluster_page(&options, &paging)?;
            next = page.next.map(|cursor| Place { page: Some(cursor), given: 0 });
            for preview in page.previews {
                let cluster = selection::cluster(snapshot, preview.cluster.id, &options)?;
                let mut left = doubts(snapshot, &cluster, asked.max_score)?.into_iter().skip(place.given);
                let branches = Vec::from_iter(left.by_ref().take(MAX_REVIEW_PAIRS));
                if left.next().is_some() {
                    next = Some(Place { given: place.given + MAX_REVIEW_PAIRS, ..place });
                }
                found.extend((!branches.is_empty()).then_some((cluster, branches)));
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
        Json::of(&Answer { pairs: pairs.collect(), next: next.map(|place| place.to_string()) })
    })
    .await
}

fn doubts(snapshot: &Snapshot, cluster: &Cluster, max_score: Option<f32>) -> Result<Vec<Branch>> {
    let is_wanted = |branch: &Branch| {
        [branch.parent, branch.child].iter().any(|&end| cluster.members[end].is_selected)
            && max_score.zip(score(snapshot, branch)).is_none_or(|(most, score)| score <= most)
    };
    Ok(snapshot.unjudged_pairs(cluster)?.into_iter().filter(is_wanted).collect())
}

/// Only matches of videos have one.
fn score(snapshot: &Snapshot, branch: &Branch) -> Option<f32> {
    branch.distance.filter(|_| *snapshot.space() == Space::video()).map(|distance| 1.0 - distance)
}
