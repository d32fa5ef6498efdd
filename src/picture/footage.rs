//! Reads a video's thumbnails and points in place, decoding only what is asked for.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use super::affine::Region;
use super::builder::SAMPLES_PER_SECOND;
use super::coding;
use super::plane::{Plane, Thumbnail};
use super::probes::Probes;
use super::structure::{CODE_LEN, Code, describe};
use super::window::{Layer, Surround, Window};
use crate::align::{Span, Spans};
use crate::points::{ContentHash, is_blank};

/// Decoded layers that are kept: a minute or more of footage, in at most 1.4 MB.
const CACHED_LAYERS: usize = 32;

/// A rectangle for as long as it lasts. Track 0 is the whole frame throughout.
#[derive(Debug)]
pub(crate) struct Track {
    pub(crate) number: u32,
    pub(crate) region: Region,
    pub(crate) surround: Surround,
    pub(crate) samples: Range<usize>,
    /// Points are stored track after track.
    first_row: usize,
}

/// A window with its place in the video.
struct Placed<'a> {
    window: Window<'a>,
    first_sample: usize,
    /// The track of each layer.
    tracks: Vec<usize>,
}

/// The numbers of a window and of a layer in it, and that layer's thumbnails.
type Decoded = ((usize, usize), Arc<Vec<Thumbnail>>);

pub(crate) struct Footage<'a> {
    hash: ContentHash,
    windows: Vec<Placed<'a>>,
    tracks: Vec<Track>,
    codes: &'a [i8],
    /// Whether each sample is blank, and how many are not.
    blanks: OnceLock<(Vec<bool>, usize)>,
    decoded: Mutex<VecDeque<Decoded>>,
    /// Every view of every sample, once made, if they are one block.
    pub(super) all_probes: OnceLock<Arc<Probes>>,
}

impl<'a> Footage<'a> {
    /// `None` if the thumbnails are malformed, or the codes are not theirs.
    pub(crate) fn new(hash: ContentHash, thumbnails: &'a [u8], codes: &'a [i8]) -> Option<Footage<'a>> {
        let (windows, tracks) = lay_out(thumbnails)?;
        let fits = codes.len() == row_count(&tracks) * CODE_LEN;
        fits.then(|| Footage {
            hash,
            windows,
            tracks,
            codes,
            blanks: OnceLock::new(),
            decoded: Mutex::default(),
            all_probes: OnceLock::new(),
        })
    }

    pub(crate) fn hash(&self) -> ContentHash {
        self.hash
    }

    pub(crate) fn sample_count(&self) -> usize {
        self.tracks[0].samples.end
    }

    pub(crate) fn seconds(&self) -> f32 {
        self.sample_count() as f32 / SAMPLES_PER_SECOND
    }

    pub(crate) fn codes(&self) -> &'a [i8] {
        self.codes
    }

    pub(crate) fn is_blank(&self) -> bool {
        self.shown_count() == 0
    }

    /// A flat picture is blank even if the edges of its bars are not.
    pub(crate) fn is_blank_at(&self, sample: usize) -> bool {
        self.blanks().0[sample]
    }

    /// The number of samples that are not blank.
    pub(crate) fn shown_count(&self) -> usize {
        self.blanks().1
    }

    fn blanks(&self) -> &(Vec<bool>, usize) {
        let is_blank_at = |sample: usize| {
            let mut pictures = self.tracks_at(sample).filter(|track| track.surround == Surround::Plain);
            pictures.any(|track| is_blank(self.code(track, sample)))
        };
        self.blanks.get_or_init(|| {
            let blanks: Vec<bool> = (0..self.sample_count()).map(is_blank_at).collect();
            let shown_count = blanks.iter().filter(|&&is_blank| !is_blank).count();
            (blanks, shown_count)
        })
    }

    /// `sample` must be one of the track's.
    pub(crate) fn code(&self, track: &Track, sample: usize) -> &'a [i8] {
        &self.codes[(track.first_row + sample - track.samples.start) * CODE_LEN..][..CODE_LEN]
    }

    /// The moments that are not blank.
    pub(crate) fn spans(&self) -> Spans {
        let seconds = |sample: usize| sample as f32 / SAMPLES_PER_SECOND;
        let shown = (0..self.sample_count()).filter(|&sample| !self.is_blank_at(sample));
        shown.map(|sample| Span { start_s: seconds(sample), end_s: seconds(sample + 1) }).collect()
    }

    pub(crate) fn track(&self, number: u32) -> &Track {
        &self.tracks[number as usize]
    }

    /// All but the frame's.
    pub(crate) fn into_inner_tracks(mut self) -> Vec<Track> {
        self.tracks.split_off(1)
    }

    /// The frame's track first.
    pub(crate) fn tracks_at(&self, sample: usize) -> impl Iterator<Item = &Track> + Clone {
        self.windows[self.window_at(sample)].tracks.iter().map(|&track| &self.tracks[track])
    }

    /// The frame without its bars or blurred backdrop.
    pub(crate) fn picture_at(&self, sample: usize) -> Region {
        let plain = self.tracks_at(sample).filter(|track| track.surround == Surround::Plain);
        plain.fold(Region::WHOLE, |picture, track| picture.intersect(track.region))
    }

    /// The track and the sample that a point stands for.
    pub(crate) fn locate(&self, row: usize) -> (&Track, usize) {
        let track = &self.tracks[self.tracks.partition_point(|track| track.first_row <= row) - 1];
        (track, track.samples.start + row - track.first_row)
    }

    /// `sample` must be one of the track's.
    pub(crate) fn thumbnail(&self, track: &Track, sample: usize) -> Plane {
        let at = self.window_at(sample);
        let Placed { window, first_sample, tracks } = &self.windows[at];
        let key = (at, tracks.iter().position(|&number| number == track.number as usize).unwrap_or(0));
        let mut cache = self.decoded.lock().unwrap_or_else(PoisonError::into_inner);
        let thumbnails =
            cache.iter().find(|(cached, _)| *cached == key).map(|(_, thumbnails)| Arc::clone(thumbnails));
        let thumbnails = thumbnails.unwrap_or_else(|| {
            let layer = window.layers[key.1];
            // Every layer was decoded once, to make the codes, before it could be stored.
            let decoded =
                coding::decode(layer.coded, layer.step, window.sample_count.into()).unwrap_or_default();
            cache.truncate(CACHED_LAYERS - 1);
            cache.push_front((key, Arc::new(decoded)));
            Arc::clone(&cache[0].1)
        });
        drop(cache);
        thumbnails.get(sample - first_sample).map_or(Plane::ZERO, Plane::from_thumbnail)
    }

    /// In the order of [`Footage::tracks_at`].
    pub(super) fn layers_at(&self, sample: usize) -> &[Layer<'a>] {
        &self.windows[self.window_at(sample)].window.layers
    }

    fn window_at(&self, sample: usize) -> usize {
        self.windows.partition_point(|placed| placed.first_sample <= sample) - 1
    }
}

/// The points of a video's thumbnails; `None` if those are malformed.
pub(super) fn codes_of(thumbnails: &[u8]) -> Option<Vec<i8>> {
    let (windows, tracks) = lay_out(thumbnails)?;
    let mut codes: Vec<Vec<Code>> = vec![Vec::new(); tracks.len()];
    for Placed { window, tracks, .. } in windows {
        for (layer, track) in window.layers.iter().zip(tracks) {
            let decoded = coding::decode(layer.coded, layer.step, window.sample_count.into())?;
            codes[track].extend(decoded.iter().map(|thumbnail| describe(&Plane::from_thumbnail(thumbnail))));
        }
    }
    Some(codes.concat().into_flattened())
}

/// A layer continues the track that had its rectangle in the window before, or starts a new one.
fn lay_out(mut bytes: &[u8]) -> Option<(Vec<Placed<'_>>, Vec<Track>)> {
    let (mut windows, mut tracks) = (Vec::<Placed>::new(), Vec::<Track>::new());
    while windows.is_empty() || !bytes.is_empty() {
        let window = Window::read(&mut bytes)?;
        let first_sample = tracks.first().map_or(0, |frame| frame.samples.end);
        let earlier = windows.last().map_or(&[][..], |placed| &placed.tracks);
        let mut numbers = Vec::new();
        for layer in &window.layers {
            let (region, surround) = (layer.rect.region(), layer.surround);
            let continues = |track: &Track| {
                (track.region, track.surround, track.samples.end) == (region, surround, first_sample)
            };
            let number =
                earlier.iter().copied().find(|&number| continues(&tracks[number])).unwrap_or_else(|| {
                    let samples = first_sample..first_sample;
                    tracks.push(Track {
                        number: tracks.len() as u32,
                        region,
                        surround,
                        samples,
                        first_row: 0,
                    });
                    tracks.len() - 1
                });
            tracks[number].samples.end += usize::from(window.sample_count);
            numbers.push(number);
        }
        if numbers[0] != 0 {
            return None;
        }
        windows.push(Placed { window, first_sample, tracks: numbers });
    }
    for number in 1..tracks.len() {
        tracks[number].first_row = row_count(&tracks[..number]);
    }
    Some((windows, tracks))
}

fn row_count(tracks: &[Track]) -> usize {
    tracks.last().map_or(0, |last| last.first_row + last.samples.len())
}
