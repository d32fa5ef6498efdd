//! The footage that recurs in the most videos.

use std::collections::BTreeMap;

use crate::align::{Span, Spans};
use crate::copy::{Segment, carry_to_item};
use crate::db::content::ContentId;
use crate::db::tables::COMMON;
use crate::db::{Error, Name, Result, Snapshot};

/// Two stretches are one piece of footage if a match lays more than this share of each on the other.
/// So a video in which an advert follows an intro does not make the two into one.
const SAME_STRETCH_SHARE: f32 = 0.6;

/// Footage that otherwise different videos share, such as an intro or an advert.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommonFootage {
    /// Its median length.
    pub seconds: f32,
    /// The number of videos that have it. Identical files count once.
    pub videos: usize,
    /// Where it occurs, by name and then by time.
    pub sightings: Vec<Sighting>,
}

/// One place where some footage occurs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sighting {
    /// The item.
    pub name: Name,
    /// The time within it.
    pub span: Span,
}

/// The common stretches of each video that no piece of footage has claimed yet.
type Unclaimed = BTreeMap<ContentId, Vec<Span>>;

impl Snapshot {
    /// The common footage, that of the most videos first.
    pub fn common_footage(&self) -> Result<Vec<CommonFootage>> {
        if !self.keeps_matches() {
            return Err(Error::VideoOnly("common footage"));
        }
        let stored = self.view.scan(COMMON, &())?;
        let (mut unclaimed, mut found) = (self.stretches_around(&stored)?, Vec::new());
        for &(id, _) in &stored {
            while let Some(span) = unclaimed.get_mut(&id).and_then(Vec::pop) {
                found.push(self.follow((id, span), &mut unclaimed)?);
            }
        }
        found.retain(|footage| footage.videos > 1);
        found.sort_by(|a, b| b.videos.cmp(&a.videos).then(b.seconds.total_cmp(&a.seconds)));
        Ok(found)
    }

    /// The stored stretches, and their places in the matching videos that have none: those may have been
    /// compared with too few different videos to tell.
    fn stretches_around(&self, stored: &[(ContentId, Spans)]) -> Result<Unclaimed> {
        let mut around: BTreeMap<ContentId, Spans> = BTreeMap::new();
        for (id, common) in stored {
            for (other, comparison) in self.matches_of(*id)? {
                let spans = around.entry(other.id).or_default();
                *spans = spans.union(&carry_to_item(common, &comparison));
            }
        }
        around.extend(stored.iter().cloned());
        Ok(around.into_iter().map(|(id, spans)| (id, spans.iter().collect())).collect())
    }

    /// Claims every stretch that matches lead to from this one.
    fn follow(&self, start: (ContentId, Span), unclaimed: &mut Unclaimed) -> Result<CommonFootage> {
        let (mut stretches, mut visited) = (vec![start], 0);
        while let Some(&(id, span)) = stretches.get(visited) {
            visited += 1;
            for (other, comparison) in self.matches_of(id)? {
                let Some(spans) = unclaimed.get_mut(&other.id) else { continue };
                let same = spans.extract_if(.., |other| is_same_stretch(span, *other, comparison.segments()));
                stretches.extend(same.map(|span| (other.id, span)));
            }
        }

        let mut sightings = Vec::new();
        for &(id, span) in &stretches {
            sightings.extend(self.occurrences_of(id)?.into_iter().map(|it| Sighting { name: it.name, span }));
        }
        sightings.sort_by(|a, b| a.name.cmp(&b.name).then(a.span.start_s.total_cmp(&b.span.start_s)));
        stretches.sort_by(|a, b| a.1.seconds().total_cmp(&b.1.seconds()));
        let seconds = stretches[stretches.len() / 2].1.seconds();
        stretches.sort_by_key(|&(id, _)| id);
        Ok(CommonFootage { seconds, videos: stretches.chunk_by(|a, b| a.0 == b.0).count(), sightings })
    }
}

fn is_same_stretch(in_query: Span, in_item: Span, segments: &[Segment]) -> bool {
    // Each stretch as shares of the segment, in which the two videos' times agree.
    let within = |span: Span, bounds: Span| {
        let share = |time_s: f32| (time_s - bounds.start_s) / bounds.seconds();
        span.intersect(bounds).map(|part| Span { start_s: share(part.start_s), end_s: share(part.end_s) })
    };
    let (mut query_s, mut item_s) = (0.0, 0.0);
    for segment in segments {
        let both = within(in_query, segment.query).zip(within(in_item, segment.item));
        let share = both.and_then(|(a, b)| a.intersect(b)).map_or(0.0, Span::seconds);
        query_s += share * segment.query.seconds();
        item_s += share * segment.item.seconds();
    }
    query_s > SAME_STRETCH_SHARE * in_query.seconds() && item_s > SAME_STRETCH_SHARE * in_item.seconds()
}
