//! HLS playlists.

use std::ops::Range;

use m3u8_rs::{AlternativeMediaType, ByteRange, KeyMethod, MasterPlaylist, MediaPlaylist, Playlist};
use url::Url;

use super::listing::{Listing, Lookup, MAX_SOUNDS, Role, Slot};
use super::version::address;
use crate::archive::limits::MAX_SEGMENTS;

const SOUND_CODECS: [&str; 5] = ["mp4a", "ac-3", "ec-3", "opus", "flac"];

pub(super) fn parse(text: &str, base: &Url, lookup: &Lookup) -> Vec<Listing> {
    // The parser holds some hundred bytes for each line, and leaves out a last one that has no end.
    let lines = text.lines().map(str::trim).filter(|line| !line.is_empty()).take(3 * MAX_SEGMENTS);
    let mut count = 0;
    let lines = lines.take_while(|line| {
        count += usize::from(!line.starts_with('#'));
        count <= MAX_SEGMENTS
    });
    let text: String = lines.flat_map(|line| [line, "\n"]).collect();
    match m3u8_rs::parse_playlist_res(text.as_bytes()) {
        Ok(Playlist::MasterPlaylist(master)) => roles(&master, base, lookup),
        // A list of key frames is for seeking, and names bits of the real segments.
        Ok(Playlist::MediaPlaylist(media)) if !media.i_frames_only => vec![segments(&media, base, lookup)],
        _ => Vec::new(),
    }
}

/// The same for each fetch of a low-latency playlist, whose query says what the player is waiting for.
fn key(mut url: Url) -> String {
    let lasting = url.query().unwrap_or("").split('&').filter(|pair| !pair.starts_with("_HLS_"));
    let query = lasting.collect::<Vec<_>>().join("&");
    url.set_query(Some(query.as_str()).filter(|query| !query.is_empty()));
    address(url)
}

fn roles(master: &MasterPlaylist, base: &Url, lookup: &Lookup) -> Vec<Listing> {
    let listing =
        |uri: &str, role| Some(Listing { key: key(lookup.join(base, uri)?), role, ..Listing::default() });
    let mut sounds: Vec<_> =
        master.alternatives.iter().filter(|it| it.media_type == AlternativeMediaType::Audio).collect();
    sounds.sort_by_key(|sound| !sound.default);
    let sounds =
        sounds.into_iter().filter_map(|it| Some((&it.group_id, listing(it.uri.as_ref()?, Role::Sound)?)));
    let sounds: Vec<_> = sounds.take(MAX_SOUNDS).collect();
    let mut listings = Vec::new();
    for variant in master.variants.iter().filter(|variant| !variant.is_i_frame) {
        let is_sound =
            |codec: &str| SOUND_CODECS.iter().any(|it| codec.trim().to_lowercase().starts_with(it));
        let is_sound = variant.codecs.as_ref().is_some_and(|codecs| codecs.split(',').all(is_sound));
        let own = sounds.iter().filter(|(group, _)| Some(*group) == variant.audio.as_ref());
        let own = own.map(|(_, sound)| &sound.key).filter(|key| lookup.may_resolve(key.len()));
        let listing = listing(&variant.uri, if is_sound { Role::Sound } else { Role::Picture });
        listings.extend(listing.map(|listing| Listing { sounds: own.cloned().collect(), ..listing }));
    }
    listings.extend(sounds.into_iter().map(|(_, sound)| sound));
    listings
}

fn segments(playlist: &MediaPlaylist, base: &Url, lookup: &Lookup) -> Listing {
    let start = playlist.media_sequence;
    let mut listing = Listing { key: key(base.clone()), start, ..Listing::default() };
    let (mut number, mut init, mut next_offset, mut is_encrypted) = (start, None, 0, false);
    for segment in &playlist.segments {
        // A key and a map hold until the next ones, but the parser gives them to one segment only.
        if let Some(key) = &segment.key {
            is_encrypted = key.method != KeyMethod::None;
        }
        if let Some(map) = &segment.map {
            init = lookup.source(base, &map.uri, map.byte_range.as_ref().map(|it| range(it, 0)));
        }
        let range = segment.byte_range.as_ref().map(|it| range(it, next_offset));
        next_offset = range.as_ref().map_or(0, |range| range.end);
        let span = number..number.saturating_add(1);
        number = span.end;
        if let Some(source) = lookup.source(base, &segment.uri, range)
            && lookup.may_resolve(init.as_ref().map_or(0, |init| init.url.len()))
        {
            listing.is_encrypted |= is_encrypted;
            listing.slots.push(Slot { span, source, init: init.clone() });
        }
    }
    // Segments that are encrypted whole look like nothing, so none was noted.
    listing.is_encrypted |= is_encrypted && listing.slots.is_empty();
    listing.end = playlist.end_list.then_some(number);
    listing
}

fn range(range: &ByteRange, default_offset: u64) -> Range<u64> {
    let start = range.offset.unwrap_or(default_offset);
    start..start.saturating_add(range.length)
}
