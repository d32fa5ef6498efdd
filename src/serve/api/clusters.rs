//! Clusters: a page of them, those that words lead to, and one with its tree.

use std::collections::BTreeSet;

use axum::extract::State;
use serde::Serialize;

use super::selection::{self, Paging, Selection};
use crate::present::json::{ClusterJson, ItemJson};
use crate::present::options::Grouping;
use crate::serve::app::App;
use crate::serve::error::{ApiError, Result};
use crate::serve::limits::{DEFAULT_MEMBERS, DEFAULT_OWN_MEMBERS, MAX_MEMBERS, MAX_OWN_MEMBERS};
use crate::serve::reply::Json;
use crate::serve::request::{Named, Options, up_to};
use crate::{Branch, ContentHash};

#[derive(clap::Args)]
pub struct Listing {
    #[arg(long, default_value_t = DEFAULT_MEMBERS, value_parser = up_to(MAX_MEMBERS))]
    members: usize,
    #[command(flatten)]
    paging: Paging,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct PageJson<'a> {
    clusters: Vec<ClusterJson<'a>>,
    next: Option<String>,
}

pub async fn page(State(app): State<App>, Options(asked): Options<Listing>) -> Result {
    let protected = app.protected.clone();
    app.read(move |snapshot| {
        let page = snapshot
            .cluster_page(&asked.selection.options(&protected), &asked.paging.options(asked.members))?;
        let clusters = page.previews.iter().map(ClusterJson::from).collect();
        Json::of(&PageJson { clusters, next: page.next.map(|cursor| cursor.to_string()) })
    })
    .await
}

#[derive(clap::Args)]
pub struct ByWords {
    #[arg(long)]
    q: String,
    #[command(flatten)]
    listing: Listing,
}

#[derive(Serialize)]
struct GroupsJson<'a> {
    groups: Vec<GroupJson<'a>>,
    next: Option<String>,
}

#[derive(Serialize)]
struct GroupJson<'a> {
    items: Vec<ItemJson<'a>>,
    cluster: Option<ClusterJson<'a>>,
}

pub async fn by_words(State(app): State<App>, Options(ByWords { q, listing }): Options<ByWords>) -> Result {
    let protected = app.protected.clone();
    app.read(move |snapshot| {
        let mut options = listing.selection.options(&protected);
        options.filter = options.filter.words(&q);
        // The first member is the copy to keep, which need not be one that was found.
        let paging = listing.paging.options(listing.members.max(2)).lone_items(true);
        let page = snapshot.cluster_page(&options, &paging)?;
        let groups = page.previews.iter().map(|preview| {
            let found = preview.cluster.members.iter().filter(|member| member.is_selected);
            GroupJson {
                items: found.take(listing.members).map(|member| (&member.item).into()).collect(),
                cluster: (preview.size > 1).then(|| preview.into()),
            }
        });
        Json::of(&GroupsJson { groups: groups.collect(), next: page.next.map(|cursor| cursor.to_string()) })
    })
    .await
}

#[derive(clap::Args)]
pub struct One {
    #[arg(long, default_value_t = DEFAULT_OWN_MEMBERS, value_parser = up_to(MAX_OWN_MEMBERS))]
    members: usize,
    #[command(flatten)]
    grouping: Grouping,
}

#[derive(Serialize)]
struct OneJson<'a> {
    #[serde(flatten)]
    cluster: ClusterJson<'a>,
    tree: Vec<BranchJson>,
}

#[derive(Serialize)]
struct BranchJson {
    a: usize,
    b: usize,
    kind: &'static str,
    distance: Option<f32>,
}

pub async fn one(State(app): State<App>, Named(hash): Named, Options(asked): Options<One>) -> Result {
    let hash: ContentHash = hash.to_string().parse().map_err(ApiError::bad_request)?;
    let options = asked.grouping.options(&app.protected);
    app.read(move |snapshot| {
        let cluster = selection::cluster(snapshot, hash, &options)?;
        let tree = snapshot.spanning_tree(&cluster)?;
        let shown = nearest_to_root(&tree, cluster.members.len(), asked.members);
        let place = |member| shown.binary_search(&member).ok();
        let branch = |it: &Branch| {
            Some(BranchJson {
                a: place(it.parent)?,
                b: place(it.child)?,
                kind: it.kind.name(),
                distance: it.distance,
            })
        };
        Json::of(&OneJson {
            cluster: ClusterJson::showing(&cluster, shown.iter().map(|&member| &cluster.members[member])),
            tree: tree.iter().filter_map(branch).collect(),
        })
    })
    .await
}

/// The places of the members to show, in order. They are chosen so that what is shown of the tree hangs together.
fn nearest_to_root(tree: &[Branch], size: usize, most: usize) -> Vec<usize> {
    let mut places = BTreeSet::new();
    for place in [0].into_iter().chain(tree.iter().map(|branch| branch.child)).chain(0..size) {
        if places.len() < most {
            places.insert(place);
        }
    }
    Vec::from_iter(places)
}
