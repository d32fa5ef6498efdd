//! Decodes a stretch of the timeline.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::Playback;
use super::clock::{Clock, seeking};
use crate::source::{Capture, DecodeError, Media, counted_time};

/// How far before a stretch to seek. A file with an index goes on back to a key frame, and needs only room for the
/// sound's lead-in. One without lands anywhere, and gets the next of these until a key frame comes in time.
const MARGINS_SECONDS: [f64; 4] = [0.25, 3.0, 15.0, 120.0];

/// Containers round a frame's time to the millisecond, which must not make it late for its tick.
const ROUNDING_SECONDS: f64 = 0.001;

/// What ffmpeg reads, and what is known of seeking in it.
pub(super) struct Tape {
    pub(super) video: Media,
    pub(super) sound: Option<Media>,
    pub(super) clock: Clock,
    /// How many of the margins have proved too small.
    failed_margins: AtomicUsize,
}

impl Tape {
    pub(super) fn new(video: Media, sound: Option<Media>, clock: Clock) -> Tape {
        Tape { video, sound, clock, failed_margins: AtomicUsize::new(0) }
    }
}

/// A stretch of the timeline, which its filters move to time 0.
pub(super) struct Cut<'a> {
    pub(super) tape: &'a Tape,
    pub(super) start_s: f64,
    pub(super) seconds: f64,
}

impl Cut<'_> {
    /// Filters that take the frame on show at each tick. The last frame stays to the end.
    pub(super) fn frames(&self, per_second: u32) -> String {
        let ticks = format!("fps={per_second}:round=up:eof_action=pass,tpad=stop=-1:stop_mode=clone");
        format!("{},{ticks},trim=start=0:end={:.6}", self.timing(), self.seconds)
    }

    /// The filter that gives sound the times of the frames, plus `delay_s`.
    pub(super) fn sound_timing(&self, delay_s: f64) -> String {
        let origin = self.tape.clock.origin_s.map_or_else(|| "STARTPTS".into(), |it| format!("({it:.6})/TB"));
        format!("asetpts=PTS-{origin}-({:.6})/TB", self.start_s - delay_s)
    }

    fn timing(&self) -> String {
        let shift = |origin_s: f64| {
            format!("settb=AVTB,setpts=PTS-({:.6})/TB", origin_s + self.start_s + ROUNDING_SECONDS)
        };
        self.tape.clock.origin_s.map_or_else(|| format!("{},{}", counted_time(), shift(0.0)), shift)
    }

    /// What ffmpeg writes with these output options.
    pub(super) fn encode(
        &self,
        playback: &Playback,
        options: &str,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, DecodeError> {
        let inputs: Vec<&Media> = [&self.tape.video].into_iter().chain(&self.tape.sound).collect();
        let file = playback.capture(&inputs, is_cancelled);
        let Some(origin_s) = self.tape.clock.origin_s else { return file.bytes(options) };
        let failed = &self.tape.failed_margins;
        let margins = MARGINS_SECONDS.iter().enumerate().skip(failed.load(Ordering::Relaxed));
        for (place, margin_s) in margins.take_while(|&(_, &margin_s)| margin_s < self.start_s) {
            let input_options = &seeking(origin_s, self.start_s - margin_s);
            if let Some(bytes) = self.encode_if_in_time(&Capture { input_options, ..file }, options)? {
                return Ok(bytes);
            }
            // The last margin is never given up, or one bad place would have all the rest read from the start.
            failed.fetch_max((place + 1).min(MARGINS_SECONDS.len() - 1), Ordering::Relaxed);
        }
        Capture { input_options: &seeking(origin_s, 0.0), ..file }.bytes(options)
    }

    /// `None` unless the first key frame comes by the start of the stretch.
    fn encode_if_in_time(&self, file: &Capture, options: &str) -> Result<Option<Vec<u8>>, DecodeError> {
        // The key frame is listed at 0 if it is in time, and at 1 if not.
        let filters =
            format!("{},trim=end={:.6},select=key,setpts='gt(PTS,0)/TB'", self.timing(), self.seconds);
        let listing = format!("-map 0:V:0 -vf {filters},scale=2:2 -frames:v 1");
        let (mut bytes, mut is_in_time) = (Vec::new(), false);
        let outcome = file.run(Some((options, &mut bytes)), Some(&listing), |key| {
            is_in_time = key.start_s == 0.0;
            if is_in_time { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        match outcome {
            Err(DecodeError::Undecodable(_)) if !is_in_time => Ok(None),
            outcome => outcome.map(|_| is_in_time.then_some(bytes)),
        }
    }
}
