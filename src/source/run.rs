//! One ffmpeg process, from its start to a verdict on each of its inputs.

use std::process::ExitStatus;

use super::builder::Builder;
use super::command::{Dialect, command};
use super::frames::Frames;
use super::input::{Input, Pace};
use super::log::Log;
use super::packets::Packets;
use super::process::Channel;
use super::session::Session;
use super::{DecodeError, Extractor};
use crate::picture::{Video, VideoFacts};

/// The caller's part in a run.
#[derive(Clone, Copy)]
pub(super) struct Watcher<'a> {
    pub(super) is_cancelled: &'a dyn Fn() -> bool,
    /// Told how many bytes of its inputs this run has got through in all.
    pub(super) on_progress: &'a dyn Fn(u64),
}

impl Watcher<'_> {
    pub(super) const NONE: Watcher<'static> = Watcher { is_cancelled: &|| false, on_progress: &|_| () };
}

/// What a run made of one input.
pub(super) enum Outcome<'a> {
    Done(Video),
    /// It has to be decoded again, in this other way. No way is ever tried twice.
    Again(Input<'a>),
}

/// What has come out for one input.
struct Output {
    frames: Frames,
    packets: Packets,
    builder: Builder,
}

/// Decodes `inputs` in one process. An error does not say which of several is to blame.
pub(super) fn run<'a>(
    extractor: &Extractor,
    inputs: &[Input<'a>],
    watcher: Watcher,
) -> Result<Vec<Outcome<'a>>, DecodeError> {
    let dialect = extractor.dialect();
    let session = Session::start(extractor, inputs.len(), watcher.is_cancelled, |streams| {
        command(&extractor.program, dialect, inputs, streams)
    })?;

    let output = |input: &Input| Output {
        frames: Frames::default(),
        packets: Packets::default(),
        builder: Builder::new(input.descriptor),
    };
    let mut run =
        Run { extractor, dialect, inputs, outputs: inputs.iter().map(output).collect(), log: Log::default() };
    run.follow(session, watcher)
}

struct Run<'r, 'a> {
    extractor: &'r Extractor,
    dialect: Dialect,
    inputs: &'r [Input<'a>],
    outputs: Vec<Output>,
    log: Log,
}

impl<'a> Run<'_, 'a> {
    fn follow(&mut self, mut session: Session, watcher: Watcher) -> Result<Vec<Outcome<'a>>, DecodeError> {
        loop {
            if let Some(status) = session.read(|channel, bytes| self.accept(channel, bytes))? {
                return self.conclude(status);
            }
            if let Some(early) = self.conclude_early() {
                return early;
            }
            (watcher.on_progress)(self.outputs.iter().map(|output| output.packets.bytes).sum());
        }
    }

    fn accept(&mut self, channel: Channel, bytes: &[u8]) -> Result<(), DecodeError> {
        match channel {
            Channel::Log => self.log.accept(bytes),
            Channel::Packets(n) => self.outputs[n].packets.accept(bytes),
            Channel::Frames(n) => {
                let Output { frames, builder, .. } = &mut self.outputs[n];
                builder.accept(frames, bytes)?;
                if seconds(&self.inputs[n], frames) > self.extractor.max_length.as_secs_f32() {
                    return Err(DecodeError::TooLong(self.extractor.max_length));
                }
            }
        }
        Ok(())
    }

    /// The end of a run that is already known to be in vain. It only ever saves time: had the run
    /// gone on, the video would come out the same.
    fn conclude_early(&self) -> Option<Result<Vec<Outcome<'a>>, DecodeError>> {
        let ([input], [output]) = (self.inputs, &self.outputs[..]) else {
            return self.log.cause().filter(|_| self.log.unknown_option().is_none()).map(damaged_batch);
        };
        let is_slow = input.pace == Pace::Skipping && output.packets.is_surely_slow;
        is_slow.then(|| Ok(vec![Outcome::Again(Input { pace: Pace::Full, ..*input })]))
    }

    fn conclude(&mut self, status: ExitStatus) -> Result<Vec<Outcome<'a>>, DecodeError> {
        if !status.success() {
            return self.explain(status);
        }
        if let Some(cause) = self.log.cause().filter(|_| self.inputs.len() > 1) {
            return damaged_batch(cause);
        }
        self.outputs.iter_mut().for_each(|output| output.packets.finish());
        let outcome = |(input, output): (&Input<'a>, Output)| match better_way(input, &output, &self.log) {
            Some(input) => Ok(Outcome::Again(input)),
            None => {
                let facts = facts(input, &output, &self.log);
                output
                    .builder
                    .finish(facts)
                    .map(Outcome::Done)
                    .ok_or_else(|| self.log.failure(status, input.kind))
            }
        };
        self.inputs.iter().zip(self.outputs.drain(..)).map(outcome).collect()
    }

    /// What follows from a failed process. Its frames are never used, since more might have come.
    fn explain(&self, status: ExitStatus) -> Result<Vec<Outcome<'a>>, DecodeError> {
        if self.dialect == Dialect::FpsMode && self.log.unknown_option() == Some("fps_mode") {
            self.extractor.note_old_ffmpeg();
            return Ok(self.inputs.iter().copied().map(Outcome::Again).collect());
        }
        if let Some(cause) = self.log.unfitness(status) {
            return Err(self.extractor.no_ffmpeg(cause));
        }
        match self.inputs {
            [input] if input.trusts_header => {
                Ok(vec![Outcome::Again(Input { trusts_header: false, ..*input })])
            }
            [input] if self.log.may_blame_sound() && !input.has_broken_sound => {
                Ok(vec![Outcome::Again(Input { has_broken_sound: true, ..*input })])
            }
            inputs => Err(self.log.failure(status, inputs[0].kind)),
        }
    }
}

/// The log does not say which input an error is about, so none of a batch can be called whole.
fn damaged_batch<T>(cause: String) -> Result<T, DecodeError> {
    Err(DecodeError::Undecodable(cause))
}

/// Another way to decode `input`, if this one may have given the wrong frames.
fn better_way<'a>(input: &Input<'a>, output: &Output, log: &Log) -> Option<Input<'a>> {
    let packets = &output.packets;
    let least_frames = packets.count.min(2);
    let lacks_frames = output.frames.count < least_frames;
    match input.pace {
        _ if input.trusts_header && !packets.has_size() => Some(Input { trusts_header: false, ..*input }),
        Pace::Skipping if lacks_frames || packets.is_slow() => Some(Input { pace: Pace::Full, ..*input }),
        Pace::Full if lacks_frames => Some(Input { pace: Pace::First(least_frames), ..*input }),
        // How a decoder patches up damage depends on its threads.
        _ if input.threads > 1 && log.has_errors() => Some(Input { threads: 1, ..*input }),
        _ => None,
    }
}

fn facts(input: &Input, output: &Output, log: &Log) -> VideoFacts {
    let packets = &output.packets;
    let (width, height) = packets.display_size(output.frames.is_wide == Some(true));
    VideoFacts {
        hash: input.hash,
        size_bytes: input.size_bytes,
        width,
        height,
        seconds: seconds(input, &output.frames),
        frame_rate: packets.frame_rate(),
        codec: packets.codec.clone(),
        has_sound: packets.has_sound || input.has_broken_sound,
        partial: packets.any_corrupt || log.has_errors(),
    }
}

fn seconds(input: &Input, frames: &Frames) -> f32 {
    frames.count as f32 / input.descriptor.frames_per_second() as f32
}
