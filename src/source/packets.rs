//! The listing that ffmpeg writes of one input's packets, in `framecrc` format. It holds only
//! numbers and ffmpeg's own names, so nothing in a file's metadata can forge it.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::limits::MAX_GAP_SECONDS;
use super::lines::Lines;

/// No codec stores a frame more places than this away from where it is shown.
const MAX_REORDERED: usize = 16;

/// Skipping drops every second frame or so. Below 11 frames a second that leaves fewer than are kept.
const SLOW_GAP_SECONDS: f64 = 0.09;
/// The share of its time that a video may spend on slow frames before none of it is skipped.
const MAX_SLOW_SHARE: f64 = 0.05;
/// Many videos stutter as they start, so it takes this much slow time to judge one before its end.
const EARLY_SLOW_SECONDS: f64 = 2.0;

const FLAG_CORRUPT: u32 = 2;
/// Set on the packets that an edit list hides.
const FLAG_DISCARD: u32 = 4;

/// What the listing has said so far. Stream 0 is the video, and stream 1 its sound.
#[derive(Default)]
pub(super) struct Packets {
    lines: Lines,
    pub(super) codec: String,
    pub(super) has_sound: bool,
    /// Of video packets that are meant to be shown.
    pub(super) count: u64,
    /// Of all packets.
    pub(super) bytes: u64,
    pub(super) any_corrupt: bool,
    /// Whether the video is too slow for skipping, whatever follows.
    pub(super) is_surely_slow: bool,
    coded_size: (f64, f64),
    pixel_aspect: Option<f64>,
    tick_seconds: f64,
    /// The display times that may still have others come before them.
    waiting_ticks: BinaryHeap<Reverse<i64>>,
    last_tick: Option<i64>,
    /// From the first packet to the last, without jumps of the clock.
    pub(super) span_seconds: f64,
    /// How long the last packet says that it stays, and the wait that came before the last frame.
    pub(super) last_seconds: f64,
    pub(super) last_gap_seconds: f64,
    slow_seconds: f64,
}

impl Packets {
    /// Takes the next piece of the listing.
    pub(super) fn accept(&mut self, bytes: &[u8]) {
        let mut lines = std::mem::take(&mut self.lines);
        lines.accept(bytes, |line| {
            // Versions differ in which other lines they write.
            if let Some((key, stream, value)) = header(line) {
                self.read_header(key, stream, value);
            } else if let Some(packet) = Packet::parse(line) {
                self.read_packet(&packet);
            }
        });
        self.lines = lines;
    }

    /// Takes note that the listing has ended.
    pub(super) fn finish(&mut self) {
        while !self.waiting_ticks.is_empty() {
            self.show_next();
        }
    }

    /// Whether so much of the video is slow that skipping frames would lose pictures.
    pub(super) fn is_slow(&self) -> bool {
        self.is_surely_slow || self.slow_seconds > MAX_SLOW_SHARE * self.span_seconds
    }

    /// The mean rate, or 0 for a single frame.
    pub(super) fn frame_rate(&self) -> f32 {
        if self.span_seconds > 0.0 { ((self.count - 1) as f64 / self.span_seconds) as f32 } else { 0.0 }
    }

    pub(super) fn mean_gap_seconds(&self) -> f64 {
        self.span_seconds / self.count.saturating_sub(1).max(1) as f64
    }

    /// Whether the picture has more columns than rows, before it is turned.
    pub(super) fn is_wide(&self) -> bool {
        self.coded_size.0 > self.coded_size.1
    }

    pub(super) fn has_size(&self) -> bool {
        self.coded_size.0 > 0.0
    }

    /// Width and height on the screen, given whether the upright picture has more columns than rows.
    pub(super) fn display_size(&self, is_wide: bool) -> (u32, u32) {
        let (columns, rows) = self.coded_size;
        let (width, height) = ((columns * self.pixel_aspect.unwrap_or(1.0)).round() as u32, rows as u32);
        if is_wide == self.is_wide() { (width, height) } else { (height, width) }
    }

    fn read_header(&mut self, key: &str, stream: usize, value: &str) {
        match (key, stream) {
            ("tb", 0) => self.tick_seconds = ratio(value).unwrap_or_default(),
            ("codec_id", 0) => self.codec = value.to_owned(),
            ("dimensions", 0) => self.coded_size = pair(value, 'x').unwrap_or_default(),
            ("sar", 0) => self.pixel_aspect = ratio(value),
            ("media_type", 1) => self.has_sound = true,
            _ => {}
        }
    }

    fn read_packet(&mut self, packet: &Packet) {
        self.bytes += packet.size_bytes;
        self.any_corrupt |= packet.is_corrupt;
        if packet.stream != 0 || packet.is_hidden {
            return;
        }
        self.count += 1;
        self.last_seconds = packet.duration_ticks as f64 * self.tick_seconds;
        self.waiting_ticks.extend(packet.tick.map(Reverse));
        if self.waiting_ticks.len() > MAX_REORDERED {
            self.show_next();
        }
    }

    /// Moves on to the earliest of the waiting frames.
    fn show_next(&mut self) {
        let Some(Reverse(tick)) = self.waiting_ticks.pop() else { return };
        let last_tick = self.last_tick.replace(tick).unwrap_or(tick);
        let gap_seconds = tick.saturating_sub(last_tick).max(0) as f64 * self.tick_seconds;
        if gap_seconds > MAX_GAP_SECONDS.into() {
            return;
        }
        self.last_gap_seconds = gap_seconds;
        self.span_seconds += gap_seconds;
        if gap_seconds > SLOW_GAP_SECONDS {
            self.slow_seconds += gap_seconds;
            self.is_surely_slow |= self.slow_seconds >= EARLY_SLOW_SECONDS && self.is_slow();
        }
    }
}

/// One line of a listing.
pub(super) struct Packet {
    pub(super) stream: usize,
    pub(super) tick: Option<i64>,
    pub(super) duration_ticks: i64,
    pub(super) size_bytes: u64,
    pub(super) checksum: u32,
    pub(super) is_hidden: bool,
    is_corrupt: bool,
}

impl Packet {
    /// The fields are stream, decoding time, display time, duration, size, checksum and flags.
    pub(super) fn parse(line: &str) -> Option<Packet> {
        let mut fields = line.split(',').map(str::trim);
        let mut number = || fields.next()?.parse::<i64>().ok();
        let [stream, decoding_tick, display_tick, duration_ticks, size] =
            [number()?, number()?, number()?, number()?, number()?];
        let hex = |field: &str, prefix| u32::from_str_radix(field.strip_prefix(prefix)?, 16).ok();
        let checksum = hex(fields.next()?, "0x")?;
        let flags = fields.find_map(|field| hex(field, "F=0x")).unwrap_or(0);
        Some(Packet {
            stream: stream.try_into().ok()?,
            // The least number means unknown. Decoding times come second, since ffmpeg makes some up.
            tick: [display_tick, decoding_tick].into_iter().find(|&tick| tick != i64::MIN),
            duration_ticks,
            size_bytes: size.try_into().ok()?,
            checksum,
            is_hidden: flags & FLAG_DISCARD != 0,
            is_corrupt: flags & FLAG_CORRUPT != 0,
        })
    }
}

/// The key, stream and value of a line such as `#tb 0: 1/25`.
pub(super) fn header(line: &str) -> Option<(&str, usize, &str)> {
    let (name, value) = line.strip_prefix('#')?.split_once(": ")?;
    let (key, stream) = name.split_once(' ')?;
    Some((key, stream.parse().ok()?, value))
}

pub(super) fn ratio(value: &str) -> Option<f64> {
    pair(value, '/').map(|(a, b)| a / b).filter(|ratio| ratio.is_normal())
}

fn pair(value: &str, separator: char) -> Option<(f64, f64)> {
    let (a, b) = value.split_once(separator)?;
    Some((a.parse().ok()?, b.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(times_ms: impl Iterator<Item = i64>) -> Packets {
        let mut packets = Packets::default();
        packets.accept(
            b"#tb 0: 1/1000\n#codec_id 0: h264\n#dimensions 0: 480x576\n#sar 0: 8/5\n#media_type 1: audio\n",
        );
        for time in times_ms {
            let lines = format!("0, 0, {time}, 40, 100, 0x1, F=0x0, S=1, 1\n1, 0, 0, 9, 10, 0x2\n");
            lines.as_bytes().chunks(5).for_each(|piece| packets.accept(piece));
        }
        packets.finish();
        packets
    }

    #[test]
    fn reads_the_facts() {
        let packets = listing((0..50).map(|n| (n ^ 1) * 40));
        assert_eq!((packets.codec.as_str(), packets.count, packets.bytes), ("h264", 50, 5500));
        assert_eq!(packets.frame_rate(), 25.0);
        assert_eq!((packets.display_size(false), packets.display_size(true)), ((768, 576), (576, 768)));
        assert!(packets.has_sound && !packets.any_corrupt && !packets.is_slow());
    }

    #[test]
    fn a_stutter_is_not_slow_but_slides_after_a_fast_start_are() {
        assert!(!listing([-500].into_iter().chain((0..1000).map(|n| n * 40))).is_slow());
        assert!(listing((0..1000).map(|n| n * 40).chain((40..50).map(|n| n * 1000))).is_surely_slow);
    }
}
