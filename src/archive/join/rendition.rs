//! One stream of segments, over all the fetches of its playlist.

use std::collections::{BTreeMap, HashMap, HashSet};

use jiff::Timestamp;

use super::listing::{Listing, MAX_SOUNDS, Role, Slot, Source};
use super::version::{Version, Versions, append};
use crate::archive::event::RecordKey;
use crate::archive::kind::Kind;
use crate::db::Piece;

/// A video goes on over this many missing segments. After more, as when a player seeks, another one starts.
const MAX_MISSING_SEGMENTS: u64 = 10;

/// Of one segment under changing tokens, or of one playlist with other contents. It bounds the work.
const MAX_VARIANTS: usize = 256;

#[derive(Default)]
pub(super) struct Rendition {
    pub(super) name: Vec<u8>,
    pub(super) role: Role,
    pub(super) sounds: Vec<String>,
    pub(super) is_encrypted: bool,
    /// The orders of its playlist's fetches.
    pub(super) fetches: Vec<usize>,
    editions: Vec<Edition>,
}

/// Fetches that agree on which segment has which number, as those of a live playlist do.
struct Edition {
    slots: BTreeMap<u64, Vec<Slot>>,
    start: u64,
    end: Option<u64>,
}

/// Segments that play as one video.
pub(super) struct Run {
    pub(super) order: usize,
    pub(super) date: Option<Timestamp>,
    pub(super) pieces: Vec<Piece>,
    pub(super) is_partial: bool,
    pub(super) lacks_init: bool,
    /// Those of its record, if it is all of just one.
    pub(super) keys: Vec<RecordKey>,
}

/// A segment, in one version of its URL.
type Take<'a> = (&'a Slot, &'a Version);

impl Rendition {
    pub(super) fn add(&mut self, listing: Listing, order: usize) {
        self.role = self.role.max(listing.role);
        self.sounds.extend(listing.sounds);
        self.sounds.truncate(MAX_SOUNDS);
        if listing.name.is_empty() {
            return;
        }
        self.is_encrypted |= listing.is_encrypted;
        self.fetches.push(order);
        if self.name.is_empty() {
            self.name = listing.name;
        }
        let index =
            self.editions.iter().rposition(|edition| edition.agrees(&listing.slots)).unwrap_or_else(|| {
                self.editions.push(Edition { slots: BTreeMap::new(), start: listing.start, end: None });
                self.editions.len() - 1
            });
        let edition = &mut self.editions[index];
        (edition.start, edition.end) = (edition.start.min(listing.start), listing.end.or(edition.end));
        for slot in listing.slots {
            let variants = edition.slots.entry(slot.span.start).or_default();
            if variants.len() < MAX_VARIANTS && !variants.contains(&slot) {
                variants.push(slot);
            }
        }
        self.editions.truncate(MAX_VARIANTS);
    }

    /// Its videos. The order of each version that it names is added to `named`.
    pub(super) fn runs(&self, versions: &Versions, named: &mut HashSet<usize>) -> Vec<Run> {
        let mut runs = Vec::new();
        for edition in &self.editions {
            let mut takes = Vec::new();
            for slot in edition.slots.values().flatten() {
                named.extend(
                    slot.init
                        .iter()
                        .flat_map(|init| versions.at(&init.url))
                        .take(MAX_VARIANTS)
                        .map(|it| it.order),
                );
                let held = versions.at(&slot.source.url).iter().take(MAX_VARIANTS);
                takes.extend(
                    held.filter(|it| !it.slice(slot.source.range.as_ref()).0.is_empty()).map(|it| (slot, it)),
                );
            }
            named.extend(takes.iter().map(|(_, version)| version.order));
            takes.sort_by_key(|(_, version)| version.order);
            for crawl in self.crawls(takes) {
                edition.add_runs(&crawl, versions, &mut runs);
            }
        }
        runs
    }

    /// Splits takes, which are in the order of the file, into the times that the stream was crawled. A segment that
    /// comes again starts a new crawl if the playlist was fetched in between, and is otherwise a second try.
    fn crawls<'a>(&self, takes: Vec<Take<'a>>) -> Vec<Vec<Take<'a>>> {
        let fetches_before = |order| self.fetches.partition_point(|&fetch| fetch < order);
        let (mut crawls, mut crawl, mut orders) = (Vec::new(), BTreeMap::<u64, Take>::new(), HashMap::new());
        for (slot, version) in takes {
            let earlier = crawl.get(&slot.span.start).copied();
            let is_refetched =
                earlier.is_some_and(|(_, it)| fetches_before(it.order) < fetches_before(version.order));
            // Ranges of two versions of one file never make one video.
            let is_mixed = slot.source.range.is_some()
                && orders.get(&slot.source.url).is_some_and(|&it| it != version.order);
            if is_refetched || is_mixed {
                crawls.push(std::mem::take(&mut crawl).into_values().collect());
                orders.clear();
            } else if earlier.is_some_and(|(slot, it)| it.slice(slot.source.range.as_ref()).1) {
                continue;
            }
            orders.insert(&slot.source.url, version.order);
            crawl.insert(slot.span.start, (slot, version));
        }
        crawls.push(crawl.into_values().collect());
        crawls
    }
}

impl Edition {
    /// Tokens in a query may change from fetch to fetch.
    fn agrees(&self, slots: &[Slot]) -> bool {
        fn lasting(slot: &Slot) -> impl PartialEq {
            (slot.source.url.split('?').next(), &slot.source.range)
        }
        let ours = |slot: &Slot| self.slots.get(&slot.span.start)?.first();
        slots.iter().all(|slot| ours(slot).is_none_or(|ours| lasting(ours) == lasting(slot)))
    }

    /// `crawl` is in the order of playing.
    fn add_runs(&self, crawl: &[Take], versions: &Versions, runs: &mut Vec<Run>) {
        let slice = |(slot, version): &Take| version.slice(slot.source.range.as_ref());
        let goes_on = |before: &Take, (slot, _): &Take| {
            let (span, init) = (&before.0.span, &before.0.init);
            let missing = slot.span.start.saturating_sub(span.end) / (span.end - span.start).max(1);
            // A fragment that was cut off would swallow the next one. A transport stream finds its feet again.
            missing <= MAX_MISSING_SEGMENTS && *init == slot.init && (init.is_none() || slice(before).1)
        };
        for takes in crawl.chunk_by(goes_on) {
            let ((first, version), (last, _)) = (takes[0], takes[takes.len() - 1]);
            let init = first.init.as_ref().and_then(|init| head(init, first, version, versions));
            let is_bare = first.init.is_some() || version.kind == Some(Kind::Fragment);
            let is_one_record = takes.len() == 1 && init.is_none() && first.source.range.is_none();
            let mut run = Run {
                order: takes.iter().map(|(_, version)| version.order).min().unwrap_or(0),
                date: takes.iter().filter_map(|(_, version)| version.first.crawl.date).min(),
                is_partial: first.span.start > self.start
                    || self.end.is_none_or(|end| last.span.end < end)
                    || takes.windows(2).any(|pair| pair[0].0.span.end < pair[1].0.span.start),
                lacks_init: is_bare && init.is_none(),
                keys: if is_one_record && version.is_whole() {
                    version.first.keys.clone()
                } else {
                    Vec::new()
                },
                pieces: init.unwrap_or_default(),
            };
            for (pieces, is_whole) in takes.iter().map(slice) {
                append(&mut run.pieces, pieces);
                run.is_partial |= !is_whole;
            }
            runs.push(run);
        }
    }
}

/// The initialisation segment for a segment: from the same file, or as it was last crawled before it, or first after.
fn head(init: &Source, slot: &Slot, version: &Version, versions: &Versions) -> Option<Vec<Piece>> {
    let all = versions.at(&init.url);
    let (before, after) = all.split_at(all.partition_point(|it| it.order <= version.order));
    let tries = if init.url == slot.source.url { 1 } else { MAX_VARIANTS };
    let mut slices = before.iter().rev().chain(after).take(tries).map(|it| it.slice(init.range.as_ref()));
    slices.find(|(_, is_whole)| *is_whole).map(|(pieces, _)| pieces)
}
