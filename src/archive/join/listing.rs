//! What a playlist says, whatever its format.

use std::ops::Range;

use url::Url;

use super::version::Versions;
use super::{dash, hls};
use crate::archive::watch::Watch;

/// What resolving one URL counts as against the archive's allowance.
const URL_WORK_BYTES: u64 = 256;

/// No player offers more soundtracks for one picture.
pub(super) const MAX_SOUNDS: usize = 64;

/// What a rendition holds. Where playlists disagree, the later of these is believed.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    #[default]
    Picture,
    Sound,
    /// Subtitles, or thumbnails.
    Other,
}

/// An archived URL, or a range of it.
#[derive(Clone, PartialEq, Eq)]
pub(super) struct Source {
    pub(super) url: String,
    pub(super) range: Option<Range<u64>>,
}

/// A segment that the archive has.
#[derive(PartialEq, Eq)]
pub(super) struct Slot {
    /// From its number or time to that of the next one.
    pub(super) span: Range<u64>,
    pub(super) source: Source,
    pub(super) init: Option<Source>,
}

/// What one fetch of a playlist says of one rendition.
#[derive(Default)]
pub(super) struct Listing {
    /// The same in every fetch.
    pub(super) key: String,
    /// The URL to call its video by. Empty if it is only referred to.
    pub(super) name: Vec<u8>,
    pub(super) role: Role,
    /// The keys of the renditions that could be its sound, the likeliest first.
    pub(super) sounds: Vec<String>,
    pub(super) is_encrypted: bool,
    pub(super) slots: Vec<Slot>,
    /// Where the first segment that it lists starts, archived or not.
    pub(super) start: u64,
    /// Where the last one ends, unless the stream goes on.
    pub(super) end: Option<u64>,
}

/// Looks a playlist's references up in the archive.
pub(super) struct Lookup<'a> {
    pub(super) versions: &'a Versions,
    watch: &'a Watch<'a>,
}

impl Lookup<'_> {
    /// Counts the work for a URL of this length, and tells whether there is any point in going on.
    pub(super) fn may_resolve(&self, len_bytes: usize) -> bool {
        self.watch.spend(URL_WORK_BYTES + len_bytes as u64);
        !self.watch.is_halted()
    }

    pub(super) fn join(&self, base: &Url, reference: &str) -> Option<Url> {
        self.may_resolve(base.as_str().len() + reference.len()).then(|| base.join(reference).ok())?
    }

    pub(super) fn source(&self, base: &Url, reference: &str, range: Option<Range<u64>>) -> Option<Source> {
        Some(Source { url: self.versions.find(self.join(base, reference)?)?, range })
    }
}

/// What a playlist at `url` lists. One that cannot be read lists nothing, and its segments stand alone.
pub(super) fn parse(
    text: &[u8],
    is_cut: bool,
    url: &[u8],
    versions: &Versions,
    watch: &Watch,
) -> Vec<Listing> {
    let Ok(base) = Url::parse(&String::from_utf8_lossy(url)) else { return Vec::new() };
    let text = String::from_utf8_lossy(text);
    let text = text.trim_start_matches('\u{feff}').trim_start();
    let lookup = Lookup { versions, watch };
    let mut listings = match text.starts_with('#') {
        // Half a line could name another segment.
        true if is_cut => hls::parse(&text[..text.rfind('\n').unwrap_or(0)], &base, &lookup),
        true => hls::parse(text, &base, &lookup),
        false => dash::parse(text, &base, &lookup),
    };
    for listing in
        listings.iter_mut().filter(|it| it.name.is_empty() && (it.is_encrypted || !it.slots.is_empty()))
    {
        listing.name = url.into();
    }
    listings
}
