//! What a file holds beside its picture, read from a listing of all its packets.

use std::collections::{BTreeMap, BTreeSet};

use super::lines::Lines;
use super::packets::{Packet, header, ratio};

/// The subtitle codecs that ffmpeg can turn into plain text. Others are compared byte for byte.
const TEXT_CODECS: &[&str] = &["ass", "mov_text", "ssa", "subrip", "text", "webvtt"];

/// A data packet of this size is the time code that editors put into every file that they export.
const TIMECODE_BYTES: u64 = 4;

#[derive(Default)]
pub(crate) struct Tracks {
    /// Cover art is not counted.
    pub(crate) video_count: usize,
    pub(crate) sounds: Vec<Sound>,
    /// For each track, the size and checksum of every cue.
    pub(crate) subtitles: Vec<BTreeSet<(u64, u32)>>,
    /// The size and checksum of every attached file, and of every packet of data such as a camera's GPS log.
    pub(crate) data: BTreeSet<(u64, u32)>,
}

pub(crate) struct Sound {
    /// Its place among the file's soundtracks.
    pub(crate) number: usize,
    /// How long after the first frame it starts.
    pub(crate) start_s: f64,
    pub(crate) layout: Layout,
}

#[derive(PartialEq, Eq)]
pub(crate) enum Layout {
    Mono,
    Stereo,
    /// With ffmpeg's name for it, such as `5.1`.
    Surround(String),
}

impl Layout {
    fn named(name: &str) -> Layout {
        // Codecs differ in whether they put the same two speakers at the back or at the side.
        match name.trim_end_matches("(side)") {
            "mono" | "1 channels" => Layout::Mono,
            "stereo" | "downmix" | "2 channels" => Layout::Stereo,
            name => Layout::Surround(name.into()),
        }
    }
}

/// What the listing has said so far, by stream. The video comes first.
#[derive(Default)]
pub(super) struct Listing {
    lines: Lines,
    streams: BTreeMap<usize, Stream>,
}

#[derive(Default)]
struct Stream {
    kind: String,
    codec: String,
    layout: String,
    /// The size and checksum of what comes before the packets, which is all of an attached file.
    preamble: Option<(u64, u32)>,
    tick_seconds: f64,
    first_tick: Option<i64>,
    cues: BTreeSet<(u64, u32)>,
}

fn size_and_checksum(value: &str) -> Option<(u64, u32)> {
    let (size, checksum) = value.trim().split_once(", 0x")?;
    Some((size.parse().ok()?, u32::from_str_radix(checksum, 16).ok()?))
}

impl Listing {
    pub(super) fn accept(&mut self, bytes: &[u8]) {
        self.lines.accept(bytes, |line| {
            if let Some((key, stream, value)) = header(line) {
                self.streams.entry(stream).or_default().describe(key, value);
            } else if let Some(packet) = Packet::parse(line).filter(|packet| !packet.is_hidden) {
                self.streams.entry(packet.stream).or_default().add(&packet);
            }
        });
    }

    pub(super) fn text_streams(&self) -> impl Iterator<Item = usize> {
        let texts = self.streams.iter().filter(|(_, stream)| TEXT_CODECS.contains(&stream.codec.as_str()));
        texts.map(|(&number, _)| number)
    }

    pub(super) fn tracks(self) -> Tracks {
        let first_frame_s = self.streams.get(&0).map_or(0.0, Stream::start_s);
        let mut tracks = Tracks::default();
        for stream in self.streams.into_values() {
            let start_s = stream.start_s() - first_frame_s;
            match stream.kind.as_str() {
                "audio" => {
                    let (number, layout) = (tracks.sounds.len(), Layout::named(&stream.layout));
                    tracks.sounds.push(Sound { number, start_s, layout });
                }
                "attachment" => tracks.data.extend(stream.preamble),
                "data" => tracks.data.extend(stream.cues),
                "subtitle" => tracks.subtitles.push(stream.cues),
                _ => tracks.video_count += 1,
            }
        }
        tracks
    }
}

impl Stream {
    fn describe(&mut self, key: &str, value: &str) {
        match key {
            "media_type" => self.kind = value.into(),
            "codec_id" => self.codec = value.into(),
            "channel_layout_name" => self.layout = value.into(),
            "extradata" => self.preamble = size_and_checksum(value),
            "tb" => self.tick_seconds = ratio(value).unwrap_or_default(),
            _ => {}
        }
    }

    fn add(&mut self, packet: &Packet) {
        self.first_tick = self.first_tick.into_iter().chain(packet.tick).min();
        if self.kind == "subtitle" || (self.kind == "data" && packet.size_bytes > TIMECODE_BYTES) {
            self.cues.insert((packet.size_bytes, packet.checksum));
        }
    }

    fn start_s(&self) -> f64 {
        self.first_tick.unwrap_or(0) as f64 * self.tick_seconds
    }
}
