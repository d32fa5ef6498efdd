//! Compares a copy with the kept file: first by what the store knows, then by decoding both.

use super::file::Found;
use super::judge::Stop;
use super::reason::{Withheld, require};
use super::route::Route;
use super::{sight, sound};
use crate::copy::{Comparison, Transform};
use crate::db::Redundancy;
use crate::picture::VideoFacts;
use crate::source::{Closeup, Extractor, Media};

/// Raise this with any change to what decoding concludes, so that remembered results are dropped.
pub(super) const REVISION: u32 = 4;

/// The ends of a segment are approximate. Less unmatched footage than this is left for decoding to judge.
const MAX_UNMATCHED_S: f32 = 2.0;

/// A copy with this many times the pixels is worth more than the kept file, whatever else that has.
/// It is a little under 2, since regions are approximate.
const SHARPER_RATIO: f32 = 1.9;

/// Two files, the copy first, in which the store sees nothing that only the copy has.
pub(super) struct Pair<'a> {
    files: [&'a Found<'a>; 2],
    facts: [&'a VideoFacts; 2],
    comparison: &'a Comparison,
}

impl<'a> Pair<'a> {
    /// In `comparison`, the copy is the query.
    pub(super) fn new(files: [&'a Found<'a>; 2], comparison: &'a Comparison) -> Result<Pair<'a>, Withheld> {
        let (Some(copy), Some(kept)) = (&files[0].item.facts, &files[1].item.facts) else {
            return Err(Withheld::NoMatch);
        };
        require(!kept.partial, Withheld::KeptDamaged)?;
        require(!copy.partial, Withheld::Damaged)?;
        let best =
            comparison.segments().first().filter(|_| comparison.is_match()).ok_or(Withheld::NoMatch)?;
        let unmatched = comparison.query.footage.minus(&comparison.in_query());
        require(unmatched.iter().all(|span| span.seconds() < MAX_UNMATCHED_S), Withheld::Longer)?;
        require(!comparison.query.shows_more, Withheld::Wider)?;
        let Transform { query_region, item_region, .. } = best.transform;
        let pixels = |facts: &VideoFacts, [.., width, height]: [f32; 4]| {
            facts.width as f32 * width * facts.height as f32 * height
        };
        require(pixels(copy, query_region) < SHARPER_RATIO * pixels(kept, item_region), Withheld::Sharper)?;
        Ok(Pair { files, facts: [copy, kept], comparison })
    }

    pub(super) fn inspect(
        &self,
        extractor: &Extractor,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Redundancy, Stop> {
        let [copy, kept] = self.files.map(|file| Media::of(file.path.clone().into()));
        let media = [copy?, kept?];
        let files = media.each_ref().map(|media| Closeup::new(extractor, media, is_cancelled));
        let [copy, kept] = [files[0].tracks()?, files[1].tracks()?];
        if copy.video_count > 1 {
            return Ok(Redundancy::MoreVideoTracks);
        }
        let mut subtitles = copy.subtitles.iter().filter(|cues| !cues.is_empty());
        if !subtitles.all(|cues| kept.subtitles.iter().any(|theirs| cues.is_subset(theirs)))
            || (files[0].has_closed_captions()? && !files[1].has_closed_captions()?)
        {
            return Ok(Redundancy::HasSubtitles);
        }
        require(
            copy.data.is_subset(&kept.data) && files[0].tags()?.are_within(&files[1].tags()?),
            Withheld::Extras,
        )?;
        let route = Route::new(self.comparison);
        if !sound::is_all_kept(files, [&copy, &kept], &route)? {
            return Ok(Redundancy::OtherSound);
        }
        Ok(sight::compare(files, self.facts, route)?)
    }
}
