//! One ffmpeg process, from its start to a verdict on each of its inputs.

use std::process::ExitStatus;

use super::command::{Dialect, command};
use super::input::{Input, Pace};
use super::log::Log;
use super::output::Output;
use super::session::Session;
use super::{DecodeError, Extractor, survey};
use crate::picture::Video;
use crate::platform::process::Channel;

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

/// Decodes `inputs` in one process. An error does not say which of several is to blame.
pub(super) fn run<'a>(
    extractor: &Extractor,
    inputs: &[Input<'a>],
    watcher: Watcher,
) -> Result<Vec<Outcome<'a>>, DecodeError> {
    let dialect = extractor.dialect();
    let session = Session::start(extractor, inputs.len(), watcher.is_cancelled, |streams| {
        command(extractor, dialect, inputs, streams)
    })?;

    let outputs = inputs.iter().copied().map(Output::new).collect();
    let mut run = Run {
        extractor,
        dialect,
        inputs,
        outputs,
        unsurveyed: (0..inputs.len()).collect(),
        log: Log::default(),
    };
    run.follow(session, watcher)
}

struct Run<'r, 'a> {
    extractor: &'r Extractor,
    dialect: Dialect,
    inputs: &'r [Input<'a>],
    outputs: Vec<Output<'a>>,
    unsurveyed: Vec<usize>,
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
            self.survey(watcher)?;
            (watcher.on_progress)(self.outputs.iter().map(|output| output.packets.bytes).sum());
        }
    }

    fn accept(&mut self, channel: Channel, bytes: &[u8]) -> Result<(), DecodeError> {
        let output = match channel {
            Channel::Log => {
                self.log.accept(bytes);
                return Ok(());
            }
            Channel::Packets(n) | Channel::Frames(n) => &mut self.outputs[n],
        };
        match channel {
            Channel::Frames(_) => output.builder.accept(&mut output.frames, bytes)?,
            _ => output.packets.accept(bytes),
        }
        Ok(self.extractor.limits.check(output.seconds(), output.packets.count)?)
    }

    /// Looks ahead, once, in each input that is heading for a limit.
    fn survey(&mut self, watcher: Watcher) -> Result<(), DecodeError> {
        let is_due = |n: &mut usize| {
            let output = &self.outputs[*n];
            survey::is_due(&self.extractor.limits, output.input.media, output.seconds(), &output.packets)
        };
        let mut due = self.unsurveyed.extract_if(.., is_due);
        due.try_for_each(|n| survey::survey(self.extractor, self.inputs[n].media, watcher.is_cancelled))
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
        if !status.success() || self.log.has_too_many_streams() {
            return self.explain(status);
        }
        if let Some(cause) = self.log.cause().filter(|_| self.inputs.len() > 1) {
            return damaged_batch(cause);
        }
        self.outputs.iter_mut().for_each(|output| output.packets.finish());
        let outcome = |output: Output<'a>| match output.better_way(&self.log) {
            Some(input) => Ok(Outcome::Again(input)),
            None => {
                let media = output.input.media;
                let video = output.finish(&self.log);
                video
                    .map(Outcome::Done)
                    .ok_or_else(|| self.log.failure(status, media, &self.extractor.limits))
            }
        };
        self.outputs.drain(..).map(outcome).collect()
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
            inputs => Err(self.log.failure(status, inputs[0].media, &self.extractor.limits)),
        }
    }
}

/// The log does not say which input an error is about, so none of a batch can be called whole.
fn damaged_batch<T>(cause: String) -> Result<T, DecodeError> {
    Err(DecodeError::Undecodable(cause))
}
