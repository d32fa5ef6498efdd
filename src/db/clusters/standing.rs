//! How the contents of a cluster compare, going by their stored matches.

use std::cell::OnceCell;
use std::collections::HashMap;

use super::roster::Roster;
use crate::align::{Span, Spans};
use crate::copy::{Comparison, Transform};
use crate::db::content::ContentId;
use crate::db::graph::Node;
use crate::db::tables::RETIRED;
use crate::db::{Name, Result, Snapshot};
use crate::picture::{SAMPLES_PER_SECOND, Track};

/// A copy is cropped if it shows less than this share of what another shows. The fit is good to a few
/// hundredths on each side.
const UNCROPPED_SHARE: f32 = 0.9;

/// Two regions are the same if no edge or side differs by more than this share of the frame.
const REGION_SLACK: f32 = 0.04;

/// A measured turn or change of speed up to these is noise.
const LEVEL_DEGREES: f32 = 2.0;
const EVEN_SPEED: f32 = 0.15;

/// One content of a cluster, as it compares with the others.
pub(super) struct Standing {
    pub(super) node: Node,
    pub(super) is_core: bool,
    /// Without `extra_s`. What it shares with the longest video counts at that one's speed, so slow
    /// motion is not more footage.
    pub(super) footage_s: f32,
    /// The common footage that it adds, such as an intro.
    pub(super) extra_s: f32,
    /// The share of its frame that the cluster's picture takes up; above 1 if it shows only a part.
    pub(super) picture_share: f32,
    pub(super) is_inset: bool,
    pub(super) is_cropped: bool,
    /// Whether it is mirrored, turned or at another speed against most of its matches.
    pub(super) is_altered: bool,
    pub(super) is_retired: bool,
    pub(super) choice: Option<(u64, Name)>,
}

/// What is known of one content on its own.
struct Extent {
    id: ContentId,
    footage_s: f32,
    extra: Spans,
    picture_share: f32,
    /// Read at the first need, since most copies have the same framing.
    inner_tracks: OnceCell<Vec<Track>>,
}

type Extents = HashMap<ContentId, Extent>;

/// What the matches of one content say about it.
#[derive(Default)]
struct Testimony {
    matches: usize,
    insets: usize,
    altered: usize,
    is_cropped: bool,
    /// Its footage and its picture's share, as measured against the longest video.
    by_longest: Option<(f32, f32)>,
}

impl Snapshot {
    pub(super) fn standings(&self, roster: &Roster) -> Result<Vec<Standing>> {
        let extents = self.extents(roster)?;
        let mut testimonies = self.testimonies(roster, &extents)?;
        let standing = |(place, node): (usize, Node)| {
            let (own, said) = (&extents[&node.id], testimonies.remove(&node.id).unwrap_or_default());
            let (footage_s, picture_share) = said.by_longest.unwrap_or((own.footage_s, own.picture_share));
            Ok(Standing {
                node,
                is_core: place < roster.core.len(),
                footage_s,
                extra_s: own.extra.seconds(),
                picture_share,
                is_inset: 2 * said.insets > said.matches,
                is_cropped: said.is_cropped,
                is_altered: 2 * said.altered > said.matches,
                is_retired: self.view.get(RETIRED, &node.hash)?.is_some(),
                choice: self.choice_of(node.hash)?,
            })
        };
        roster.nodes().enumerate().map(standing).collect()
    }

    /// Reads each match within the cluster once, for both of its ends.
    fn testimonies(&self, roster: &Roster, extents: &Extents) -> Result<HashMap<ContentId, Testimony>> {
        let all = || roster.nodes().map(|node| &extents[&node.id]);
        let longest = all().max_by(|a, b| a.footage_s.total_cmp(&b.footage_s)).map(|it| it.id);
        let mut testimonies = HashMap::<_, Testimony>::new();
        let mut hear = |own: &Extent, theirs: &Extent, comparison: &Comparison| {
            let said = testimonies.entry(own.id).or_default();
            self.hear_match(said, own, theirs, comparison, Some(theirs.id) == longest)
        };
        for own in all() {
            for (other, comparison) in self.earlier_matches_of(own.id)? {
                let Some(theirs) = extents.get(&other) else { continue };
                hear(own, theirs, &comparison)?;
                hear(theirs, own, &comparison.flipped())?;
            }
        }
        Ok(testimonies)
    }

    fn hear_match(
        &self,
        said: &mut Testimony,
        own: &Extent,
        theirs: &Extent,
        comparison: &Comparison,
        is_with_longest: bool,
    ) -> Result<()> {
        let Some(best) = comparison.segments().first() else { return Ok(()) };
        let Transform { query_region, item_region, .. } = best.transform;
        let [own_area, their_area] = [query_region, item_region].map(|[.., width, height]| width * height);
        let own_share = (own_area / own.picture_share).min(1.0);
        let their_share = (their_area / theirs.picture_share).min(1.0);
        // With the same framing, one of the two only has something in its bars, such as a logo.
        let is_reframed = !is_same_region(query_region, item_region);
        // Other footage around the picture is not a part of it that this copy lost.
        said.is_cropped = said.is_cropped
            || (is_reframed
                && their_share < UNCROPPED_SHARE * own_share
                && !comparison.item.shows_more
                && !self.has_inset(theirs, best.item, item_region)?);
        let shows_around = is_reframed && own_share < UNCROPPED_SHARE * their_share;
        let is_inset =
            comparison.query.shows_more || (shows_around && self.has_inset(own, best.query, query_region)?);
        if is_with_longest {
            let footage_s = theirs.footage_s + unshared_s(comparison, own, theirs);
            said.by_longest = Some((footage_s, theirs.picture_share * own_area / their_area));
        }
        said.matches += 1;
        said.insets += usize::from(is_inset);
        said.altered += usize::from(is_altered(best.transform));
        Ok(())
    }

    /// Whether `region` is a picture with edges of its own in the middle of `span`.
    fn has_inset(&self, video: &Extent, span: Span, region: [f32; 4]) -> Result<bool> {
        let tracks = match video.inner_tracks.get() {
            Some(tracks) => tracks,
            None => {
                let tracks = self.footage(video.id)?.into_inner_tracks();
                video.inner_tracks.get_or_init(|| tracks)
            }
        };
        let sample = (span.start_s.midpoint(span.end_s) * SAMPLES_PER_SECOND) as usize;
        let mut inner =
            tracks.iter().filter(|track| track.samples.contains(&sample)).map(|track| track.region);
        Ok(inner.any(|it| is_same_region([it.left, it.top, it.width(), it.height()], region)))
    }

    fn extents(&self, roster: &Roster) -> Result<Extents> {
        let entries =
            roster.nodes().map(|node| Ok((node, self.entry(node.id)?))).collect::<Result<Vec<_>>>()?;
        let core = &entries[..roster.core.len()];
        let plainest =
            core.iter().min_by(|a, b| a.1.footage_s.total_cmp(&b.1.footage_s)).map(|(node, _)| *node);

        let mut extents = Extents::new();
        for &(node, entry) in &entries {
            // A clip that many compilations use is common footage too, and yet is what the cluster is of.
            let common = self.common_of(node.id)?;
            let extra = match plainest.filter(|&plainest| plainest != node && !common.is_empty()) {
                Some(plainest) => common.minus(&self.comparison(node.hash, plainest.hash)?.in_query()),
                None => Spans::default(),
            };
            let footage_s = entry.footage_s - extra.seconds();
            let (id, picture_share) = (node.id, entry.picture_share);
            extents.insert(id, Extent { id, footage_s, extra, picture_share, inner_tracks: OnceCell::new() });
        }
        Ok(extents)
    }
}

/// How much more footage only the query has than only the item has.
fn unshared_s(comparison: &Comparison, query: &Extent, item: &Extent) -> f32 {
    comparison.query.footage.minus(&comparison.in_query()).minus(&query.extra).seconds()
        - comparison.item.footage.minus(&comparison.in_item()).minus(&item.extra).seconds()
}

fn is_same_region(a: [f32; 4], b: [f32; 4]) -> bool {
    a.iter().zip(b).all(|(a, b)| (a - b).abs() <= REGION_SLACK)
}

fn is_altered(transform: Transform) -> bool {
    transform.mirrored || transform.degrees.abs() > LEVEL_DEGREES || transform.speed.ln().abs() > EVEN_SPEED
}
