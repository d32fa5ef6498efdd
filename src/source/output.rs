//! What has come out of ffmpeg for one input, and what follows from it.

use super::builder::Builder;
use super::frames::Frames;
use super::input::{Input, Pace};
use super::kind::FileKind;
use super::log::Log;
use super::packets::Packets;
use crate::picture::{Video, VideoFacts};

/// How far a video's length may be from what the times of its packets say: two frames of those taken.
const SLACK_SECONDS: f64 = 1.0 / 3.0;

pub(super) struct Output<'a> {
    pub(super) input: Input<'a>,
    pub(super) frames: Frames,
    pub(super) packets: Packets,
    pub(super) builder: Builder,
}

impl<'a> Output<'a> {
    pub(super) fn new(input: Input<'a>) -> Output<'a> {
        Output {
            input,
            frames: Frames::default(),
            packets: Packets::default(),
            builder: Builder::new(&input),
        }
    }

    /// The length of the frames so far.
    pub(super) fn seconds(&self) -> f64 {
        self.frames.count as f64 / f64::from(self.input.descriptor.frames_per_second())
    }

    /// Another way to decode the input, if this one may have given the wrong frames.
    pub(super) fn better_way(&self, log: &Log) -> Option<Input<'a>> {
        let Output { input, packets, .. } = self;
        let least_frames = packets.count.min(2);
        let lacks_frames = self.frames.count < least_frames;
        match input.pace {
            _ if input.trusts_header && !packets.has_size() => Some(Input { trusts_header: false, ..*input }),
            Pace::Skipping if lacks_frames || packets.is_slow() => Some(Input { pace: Pace::Full, ..*input }),
            Pace::Skipping | Pace::Full
                if !input.keeps_filters && !log.has_errors() && self.has_drifted() =>
            {
                Some(Input { keeps_filters: true, ..*input })
            }
            Pace::Full if lacks_frames => Some(Input { pace: Pace::First(least_frames), ..*input }),
            Pace::Skipping | Pace::Full if input.end_frames.is_none() && self.overstays() => {
                Some(Input { end_frames: Some(self.frames_to_last_packet()), ..*input })
            }
            // How a decoder patches up damage depends on its threads.
            _ if input.threads > 1 && log.has_errors() => Some(Input { threads: 1, ..*input }),
            _ => None,
        }
    }

    /// Whether there are more frames than any slip of the filters explains. The file's times are then
    /// damaged, and to decode it again would only take as long again.
    fn has_run_away(&self) -> bool {
        let packets = &self.packets;
        let slips_seconds = packets.count as f64 * SLACK_SECONDS;
        self.seconds() > packets.span_seconds + packets.last_seconds + slips_seconds
    }

    /// Whether time was lost or gained in a way that [`Input::keeps_filters`] can put right.
    fn has_drifted(&self) -> bool {
        let Output { input, packets, frames, .. } = self;
        let is_turned = input.media.is_turned || frames.is_wide.is_some_and(|it| it != packets.is_wide());
        let drift_seconds = self.seconds() - packets.span_seconds;
        let last_seconds = packets.last_seconds.max(packets.mean_gap_seconds());
        !is_turned
            && !self.has_run_away()
            && !(-SLACK_SECONDS / 2.0..=last_seconds + SLACK_SECONDS).contains(&drift_seconds)
    }

    /// A writer that is not told how long the last frame stays repeats the wait before it. Where the
    /// rate varies that can be any length, and a re-encoding drops it.
    fn overstays(&self) -> bool {
        let packets = &self.packets;
        packets.last_seconds == packets.last_gap_seconds
            && packets.last_seconds > packets.mean_gap_seconds() + SLACK_SECONDS
            && self.frames.count > self.frames_to_last_packet()
    }

    /// As many frames as give the last picture the time of an ordinary one.
    fn frames_to_last_packet(&self) -> u64 {
        let rate = f64::from(self.input.descriptor.frames_per_second());
        let last_frames = (self.packets.mean_gap_seconds() * rate).max(1.0);
        ((self.packets.span_seconds * rate).ceil() + last_frames).round() as u64
    }

    /// `None` if there were no frames.
    pub(super) fn finish(self, log: &Log) -> Option<Video> {
        let Output { input, packets, .. } = &self;
        let (width, height) = packets.display_size(self.frames.is_wide == Some(true));
        // A transport stream's packets are numbered, and each segment of a whole stream may start afresh.
        let lacks_bytes = packets.any_corrupt && input.media.kind != FileKind::Video("mpegts");
        let facts = VideoFacts {
            hash: input.hash,
            size_bytes: input.media.size_bytes,
            width,
            height,
            seconds: self.seconds() as f32,
            frame_rate: packets.frame_rate(),
            codec: packets.codec.clone(),
            has_sound: packets.has_sound || input.has_broken_sound,
            partial: input.media.is_cut_off || lacks_bytes || log.has_errors(),
        };
        self.builder.finish(facts)
    }
}
