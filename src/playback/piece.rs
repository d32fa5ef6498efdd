//! Short stretches of a video, encoded for a browser's `MediaSource`.

use super::cut::Cut;
use super::{Playback, StreamFormat};
use crate::align::Span;
use crate::source::DecodeError;

/// Two of this size are encoded as fast as they play, on two cores.
const MAX_SIDE: u32 = 1280;
/// A video keeps its own rate if that is among these. Others get the highest.
const FRAME_RATES: [u32; 3] = [24, 25, 30];

const SOUND_HZ: f64 = 48_000.0;
/// An encoder's sound fades in. Started this early and cut off by the player, it joins without a click.
const LEAD_IN_SECONDS: f64 = 0.1;
/// An encoder adds up to this much before its first sample, and no time may be negative.
const PRIMING_SECONDS: f64 = 0.025;

impl Playback {
    /// A stretch of the video as a small file of its own, upright, with square pixels, and at most 1280 on a side.
    /// Its timestamps are those of the timeline, so pieces join in any order. Its sound starts a tenth of a
    /// second early. It is made in memory, so ask for a few seconds.
    pub fn piece(
        &self,
        span: Span,
        format: StreamFormat,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Vec<u8>, DecodeError> {
        let (start_s, end_s) = (span.start_s.max(0.0), span.end_s.min(self.facts.seconds));
        if end_s <= start_s {
            return Err(DecodeError::NotVideo("no part of the video lies in that stretch"));
        }
        let lack = DecodeError::Unsupported("this ffmpeg has no encoder for that format; a fuller build has");
        let recipe = self.transcoder.recipe(format, is_cancelled)?.ok_or(lack)?;
        let tape = self.tape(is_cancelled)?;
        let cut = Cut { tape: &tape, start_s: start_s.into(), seconds: (end_s - start_s).into() };
        let options = format!(
            "{} -map_metadata -1 -map_chapters -1 -max_muxing_queue_size 4096 -avoid_negative_ts disabled \
             -output_ts_offset {start_s:.6} -threads 2 {recipe}",
            self.picture(&cut)
        );
        let encode = |sound: &str| cut.encode(self, &format!("{options} {sound}"), is_cancelled);
        if !self.has_sound() {
            return encode("");
        }
        let (input, filters) = (usize::from(tape.sound.is_some()), sound(&cut));
        match encode(&format!("-map {input}:a:0 -af {},{filters}", cut.sound_timing(lead_in_s(&cut)))) {
            // A player that was promised sound needs some.
            Err(DecodeError::Undecodable(_) | DecodeError::Unsupported(_) | DecodeError::NotVideo(_)) => {
                encode(&format!("-filter_complex anullsrc,{filters}[silence] -map [silence]"))
            }
            piece => piece,
        }
    }

    fn picture(&self, cut: &Cut) -> String {
        let own_rate = self.facts.frame_rate.round() as u32;
        let [.., highest] = FRAME_RATES;
        let frames = cut.frames(if FRAME_RATES.contains(&own_rate) { own_rate } else { highest });
        let [width, height] = self.size_within(MAX_SIDE, 2);
        format!(
            "-map 0:V:0 -vf {frames},scale={width}:{height}:out_color_matrix=bt709:out_range=tv,setsar=1,\
             format=yuv420p -colorspace bt709 -color_range tv"
        )
    }
}

/// Negative in the first piece.
fn lead_in_s(cut: &Cut) -> f64 {
    LEAD_IN_SECONDS.min(cut.start_s - PRIMING_SECONDS)
}

/// Filters for sound whose lead-in starts at 0. Where there is none, they give silence.
fn sound(cut: &Cut) -> String {
    let lead_in_s = lead_in_s(cut);
    let samples = ((cut.seconds + lead_in_s) * SOUND_HZ).max(1.0);
    format!(
        "atrim=start=0,aresample={SOUND_HZ}:async=1:first_pts=0,aformat=channel_layouts=stereo,apad,\
         atrim=end_sample={samples:.0},asetpts=(N/SR-({lead_in_s:.6}))/TB"
    )
}
