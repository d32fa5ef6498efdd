//! Puts videos together from ranges and segments.
//!
//! A crawler records them in any order, and the playlist before or after them. So each is only noted on a
//! [`Shelf`] as it goes by, and joining waits for the end of the file.

mod dash;
mod hls;
mod listing;
mod rendition;
mod shelf;
mod template;
mod version;

use std::collections::{BTreeMap, HashSet};

use self::listing::Role;
use self::rendition::{Rendition, Run};
pub(super) use self::shelf::{Crawl, Part, Shelf};
use self::version::{Version, Versions, append};
use super::event::ArchiveRefusal::{self, Encrypted, Incomplete, Limit};
use super::event::RecordKey;
use super::kind::Kind;
use super::limits::{FREE_EXPANSION_BYTES, MAX_PLAYLIST_BYTES};
use super::scan::{Scan, Scope};
use super::watch::Flow;
use crate::db::{Inside, Piece};

/// A video that is ready to be told, or why there is none.
struct Joined {
    /// That of its first part on the shelf.
    order: usize,
    crawl: Crawl,
    video: Result<Footage, ArchiveRefusal>,
}

#[derive(Default)]
struct Footage {
    pieces: Vec<Piece>,
    sound: Vec<Piece>,
    is_partial: bool,
    keys: Vec<RecordKey>,
}

impl Scan<'_> {
    /// Tells all that the shelf holds, and empties it.
    pub(super) fn join(&mut self) -> Flow {
        let parts = self.shelf.take();
        let held_bytes =
            parts.iter().map(|part| part.piece.len_bytes).fold(FREE_EXPANSION_BYTES, u64::saturating_add);
        let (playlists, media): (Vec<_>, Vec<_>) =
            parts.into_iter().enumerate().partition(|(_, part)| part.kind == Some(Kind::Playlist));
        let versions = Versions::of(media, &mut self.opener)?;
        let (mut joined, mut named) = (Vec::new(), HashSet::new());
        let renditions = self.renditions(playlists, &versions, &mut joined)?;
        let runs: BTreeMap<_, _> =
            renditions.iter().map(|(key, it)| (key, it.runs(&versions, &mut named))).collect();
        for (key, rendition) in renditions.iter().filter(|(_, rendition)| rendition.role == Role::Picture) {
            if rendition.is_encrypted {
                let crawl = Crawl { url: rendition.name.clone(), date: None };
                joined.push(Joined { order: rendition.fetches[0], crawl, video: Err(Encrypted) });
                continue;
            }
            let sounds =
                rendition.sounds.iter().filter_map(|key| runs.get(key)).find(|runs| !runs.is_empty());
            joined.extend(
                runs[key].iter().map(|run| streamed(rendition, run, sounds.map_or(&[], Vec::as_slice))),
            );
        }
        self.alone(versions.all().filter(|version| !named.contains(&version.order)).collect(), &mut joined);
        joined.sort_by_key(|it| it.order);
        joined.into_iter().try_for_each(|it| self.tell_joined(it, held_bytes))
    }

    /// What the playlists list, by the keys that they refer to each other by.
    fn renditions(
        &mut self,
        playlists: Vec<(usize, Part)>,
        versions: &Versions,
        joined: &mut Vec<Joined>,
    ) -> Flow<BTreeMap<String, Rendition>> {
        let mut renditions = BTreeMap::<String, Rendition>::new();
        for (order, Part { crawl, piece, is_cut, .. }) in playlists {
            if piece.len_bytes > MAX_PLAYLIST_BYTES {
                let limit = format!("the playlist has over {} MiB", MAX_PLAYLIST_BYTES >> 20);
                joined.push(Joined { order, crawl, video: Err(Limit(limit)) });
                continue;
            }
            let text = self.opener.head(&[piece], MAX_PLAYLIST_BYTES)?;
            for listing in listing::parse(&text, is_cut, &crawl.url, versions, self.opener.watch) {
                renditions.entry(listing.key.clone()).or_default().add(listing, order);
            }
        }
        self.opener.watch.check().map(|()| renditions)
    }

    /// Adds what no playlist names.
    fn alone(&mut self, versions: Vec<&Version>, joined: &mut Vec<Joined>) {
        let mut inits = BTreeMap::<_, Vec<&Version>>::new();
        for version in versions.iter().filter(|version| version.kind == Some(Kind::Init)) {
            inits.entry(version.first.crawl.folder()).or_default().push(version);
        }
        for version in versions.iter().filter(|version| version.is_whole() && version.is_from_ranges) {
            self.trail.see(&version.first.version_name());
        }
        let mut refused_folders = HashSet::new();
        for version in versions {
            let (part, (pieces, is_whole)) = (&version.first, version.slice(None));
            // Players ask for ranges of a file that the crawler then fetches whole.
            if !is_whole && part.kind.is_none() && self.trail.times_seen(&part.version_name()) > 0 {
                continue;
            }
            let keys = if is_whole && !version.is_from_ranges { part.keys.clone() } else { Vec::new() };
            let footage = Footage { pieces, is_partial: !is_whole, keys, sound: Vec::new() };
            let folder = part.crawl.folder();
            let video = match (version.kind, inits.get(folder).map(Vec::as_slice)) {
                (Some(Kind::Video | Kind::Segment), _) => Ok(footage),
                (Some(Kind::Fragment), Some([init])) => {
                    let mut pieces = init.slice(None).0;
                    append(&mut pieces, footage.pieces);
                    Ok(Footage { pieces, is_partial: !is_whole, ..Footage::default() })
                }
                (Some(Kind::Fragment), _) if refused_folders.insert(folder) => {
                    Err(Incomplete("the playlist that names it and the fragments beside it"))
                }
                (None, _) if footage.pieces.is_empty() && part.is_declared_video => {
                    Err(Incomplete("its first bytes"))
                }
                _ => continue,
            };
            joined.push(Joined { order: version.order, crawl: part.crawl.clone(), video });
        }
    }

    fn tell_joined(&mut self, Joined { crawl, video, .. }: Joined, held_bytes: u64) -> Flow {
        let Footage { pieces, sound, is_partial, keys } = match video {
            Ok(footage) => footage,
            Err(cause) => return self.refuse(&crawl.url, cause),
        };
        let len_bytes = pieces.iter().chain(&sound).map(|piece| piece.len_bytes).fold(0, u64::saturating_add);
        if len_bytes > held_bytes {
            return self.refuse(&crawl.url, Limit("the playlist names the same bytes over and over".into()));
        }
        let (mut inside, mut kept) = (Inside::of(pieces), None);
        if !self.trail.is_retracing() {
            self.opener.watch.spend(len_bytes);
            kept = Some(self.opener.join(&inside.pieces)?);
            inside.sound = if sound.is_empty() { None } else { Some((self.opener.join(&sound)?.1, sound)) };
        }
        let scope = Scope { metadata: crawl.metadata(), name: crawl.url, ..Scope::default() };
        self.tell_inside(inside, kept, is_partial, scope, keys)
    }
}

/// A run of a rendition, with the run of its sound that was crawled nearest to it.
fn streamed(rendition: &Rendition, run: &Run, sounds: &[Run]) -> Joined {
    let sound =
        sounds.iter().filter(|sound| !sound.lacks_init).min_by_key(|sound| sound.order.abs_diff(run.order));
    let video = match run {
        Run { lacks_init: true, .. } => Err(Incomplete("its initialisation segment")),
        _ => Ok(Footage {
            pieces: run.pieces.clone(),
            sound: sound.map(|sound| sound.pieces.clone()).unwrap_or_default(),
            is_partial: run.is_partial,
            keys: run.keys.clone(),
        }),
    };
    Joined { order: run.order, crawl: Crawl { url: rendition.name.clone(), date: run.date }, video }
}
