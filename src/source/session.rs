//! A running ffmpeg under watch: it ends when it stalls, takes too much memory, or the caller cancels.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::limits::Limits;
use super::{DecodeError, DecodeLimit, Extractor};
use crate::platform::process::{self, Channel, Process, Streams};

/// How soon a cancellation is noticed, and how often memory is looked at.
const TICK: Duration = Duration::from_millis(50);

pub(super) struct Session<'a> {
    process: Process,
    /// Asks the caller, and the extractor's owner.
    is_cancelled: Box<dyn Fn() -> bool + 'a>,
    limits: Limits,
    stalled: Duration,
    weighed: Instant,
}

impl<'a> Session<'a> {
    /// Starts the command that `build` makes for the streams of this many inputs.
    pub(super) fn start(
        extractor: &Extractor,
        inputs: usize,
        is_cancelled: &'a dyn Fn() -> bool,
        build: impl FnOnce(&mut Streams) -> io::Result<Command>,
    ) -> Result<Session<'a>, DecodeError> {
        let cancellation = extractor.cancellation.clone();
        let is_cancelled = Box::new(move || is_cancelled() || cancellation.check().is_err());
        if is_cancelled() {
            return Err(DecodeError::Cancelled);
        }
        let mut streams = Streams::new(inputs)?;
        let command = build(&mut streams)?;
        let process = streams.spawn(command).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => extractor.no_ffmpeg("it was not found".into()),
            io::ErrorKind::PermissionDenied => extractor.no_ffmpeg("it is not executable".into()),
            _ => error.into(),
        })?;
        Ok(Session {
            process,
            is_cancelled,
            limits: extractor.limits,
            stalled: Duration::ZERO,
            weighed: Instant::now(),
        })
    }

    /// Passes on what ffmpeg writes within a moment. Returns its status once all is read.
    pub(super) fn read(
        &mut self,
        mut accept: impl FnMut(Channel, &[u8]) -> Result<(), DecodeError>,
    ) -> Result<Option<ExitStatus>, DecodeError> {
        let started = Instant::now();
        let mut has_advanced = false;
        let status = self.process.read(TICK, |channel, bytes| {
            has_advanced |= channel != Channel::Log;
            accept(channel, bytes)
        })?;
        // Time for which this process was itself suspended is not held against ffmpeg.
        self.stalled =
            if has_advanced { Duration::ZERO } else { self.stalled + started.elapsed().min(2 * TICK) };
        match status {
            _ if (self.is_cancelled)() => Err(DecodeError::Cancelled),
            Some(status) if process::was_stopped(status) => Err(DecodeError::Killed),
            None if self.stalled >= self.limits.stall => Err(DecodeError::TimedOut(self.limits.stall)),
            None if self.is_too_large() => Err(DecodeLimit::Memory(self.limits.memory_bytes).into()),
            status => Ok(status),
        }
    }

    /// Memory is watched rather than capped, since a decoder that is denied some drops frames and goes on.
    fn is_too_large(&mut self) -> bool {
        if self.weighed.elapsed() < TICK {
            return false;
        }
        self.weighed = Instant::now();
        self.process.child.memory_bytes().is_some_and(|bytes| bytes > self.limits.memory_bytes)
    }
}
