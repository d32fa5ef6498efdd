//! The clusters as one HTML file, in the page's style, which needs no server, network or script.

use std::sync::atomic::{AtomicUsize, Ordering};

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use rayon::prelude::*;

use crate::present::{text, wording};
use crate::serve::media::{Image, Poster};
use crate::{Cluster, Item, Member, Provenance, Snapshot, Transcoder};

const STYLE: &str =
    concat!(include_str!("assets/styles/base.css"), include_str!("assets/styles/clusters.css"));
/// Behind the escaping, a second guard: the file can load and run nothing.
const POLICY: &str = "default-src 'none'; img-src data:; style-src 'unsafe-inline'";

/// A little more than a tile's width, for a few kilobytes.
const POSTER_PX: u32 = 256;
/// A colour picture takes a run of ffmpeg. Later members get their stored thumbnail, which takes none.
const MAX_COLOUR_PICTURES: usize = 1000;

/// What a report tells of.
pub struct Report<'a> {
    /// The store's name.
    pub title: &'a str,
    pub summary: &'a str,
    pub clusters: &'a [Cluster],
}

impl Report<'_> {
    /// `on_progress` gets the number of pictures that are made, and of all.
    pub fn html(
        &self,
        snapshot: &Snapshot,
        transcoder: &Transcoder,
        on_progress: impl Fn(usize, usize) + Sync,
    ) -> String {
        let members = self.clusters.iter().flat_map(|cluster| &cluster.members);
        let (items, done) = (Vec::from_iter(members.map(|member| &member.item)), AtomicUsize::new(0));
        let counted = |(place, item): (usize, &&Item)| {
            let image = picture(snapshot, item, (place < MAX_COLOUR_PICTURES).then_some(transcoder));
            on_progress(done.fetch_add(1, Ordering::Relaxed) + 1, items.len());
            image
        };
        let mut pictures = items.par_iter().enumerate().map(counted).collect::<Vec<_>>().into_iter();
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta http-equiv="Content-Security-Policy" content=(POLICY);
                    // Some browsers would look up the host of each link.
                    meta http-equiv="x-dns-prefetch-control" content="off";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    title { "Clusters in " (self.title) }
                    style { (PreEscaped(STYLE)) }
                }
                body {
                    main.stack {
                        header.heading { div { h1 { "Clusters in " bdi { (self.title) } } p { (self.summary) } } }
                        @for cluster in self.clusters { (row(cluster, &mut pictures)) }
                    }
                }
            }
        };
        page.into_string()
    }
}

/// In colour if there is a transcoder and a file. A point set has none.
fn picture(snapshot: &Snapshot, item: &Item, transcoder: Option<&Transcoder>) -> Option<Image> {
    let poster = Poster::of(snapshot, &item.name, None).ok()?;
    transcoder.and_then(|it| poster.colour(it, POSTER_PX, &|| false).ok()).or_else(|| poster.grey().ok())
}

fn row(cluster: &Cluster, pictures: &mut impl Iterator<Item = Option<Image>>) -> Markup {
    let kept = &cluster.keep().item;
    let noun = if kept.facts.is_some() { "video" } else { "set" };
    html! {
        article.card.cluster {
            div.summary {
                @if kept.facts.is_some() { p.gain { strong { (text::size(cluster.gain_bytes())) } " to gain" } }
                h2 { bdi { (label(kept)) } }
                p.soft { (text::count(cluster.members.len(), noun)) }
                @if let Some(date) = cluster.earliest().and_then(|member| member.item.provenance().date) {
                    p.soft { "First seen " (date.day()) }
                }
            }
            ul.tiles { @for member in &cluster.members { (tile(cluster, member, pictures.next().flatten())) } }
        }
    }
}

fn tile(cluster: &Cluster, member: &Member, picture: Option<Image>) -> Markup {
    let item = &member.item;
    let Provenance { url, site, date, .. } = item.provenance();
    let is_kept = item.name == cluster.keep().item.name;
    let remarks = Vec::from_iter(wording::remarks(member)).join(", ");
    html! {
        li.tile.kept[is_kept].unselected[!member.is_selected] {
            div.poster.plain[item.facts.is_none()] {
                @if let Some(Image { mime, bytes }) = picture {
                    img alt="" src={ "data:" (mime) ";base64," (BASE64_STANDARD.encode(bytes)) };
                }
                span.role { (wording::role(member, cluster.keep())) }
                @if let Some(facts) = &item.facts { span.length { (text::length(facts.seconds)) } }
            }
            p.label.wrapped { bdi { (label(item)) } }
            p.soft {
                @match &item.facts {
                    Some(facts) => { (facts.width) "×" (facts.height) " · " (text::size(facts.size_bytes)) }
                    None => { (text::count(item.point_count, "point")) }
                }
            }
            p.origin {
                @if let Some(site) = site {
                    a.clipped href=[url.as_deref().and_then(web_address)] rel="noreferrer" { bdi { (text::plain(site)) } }
                }
                @if let Some(date) = date { span { (date.day()) } }
            }
            @if is_kept { p.reason { (cluster.reason) } }
            @if !remarks.is_empty() { p.remark { (remarks) } }
            p.soft.wrapped { small { bdi { (text::name(&item.name)) } } }
        }
    }
}

/// Its title, or else the last part of its name.
fn label(item: &Item) -> String {
    let name = text::name(&item.name);
    let file_name = || name.rsplit('/').find(|part| !part.is_empty()).unwrap_or(&name).into();
    item.provenance().title.map_or_else(file_name, text::plain)
}

/// Any other scheme could run a script, or open a local file.
fn web_address(url: &str) -> Option<String> {
    url::Url::parse(url).ok().filter(|url| matches!(url.scheme(), "http" | "https")).map(String::from)
}
