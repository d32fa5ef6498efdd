//! A running ffmpeg under watch: it ends when it stalls or the caller cancels.

use std::io;
use std::process::{Command, ExitStatus};
use std::time::{Duration, Instant};

use super::process::{self, Channel, Process, Streams};
use super::{DecodeError, Extractor};

/// How soon a cancellation is noticed.
const TICK: Duration = Duration::from_millis(50);

pub(super) struct Session<'a> {
    process: Process,
    is_cancelled: &'a dyn Fn() -> bool,
    timeout: Duration,
    stalled: Duration,
}

impl<'a> Session<'a> {
    /// Starts the command that `build` makes for the streams of this many inputs.
    pub(super) fn start(
        extractor: &Extractor,
        inputs: usize,
        is_cancelled: &'a dyn Fn() -> bool,
        build: impl FnOnce(&mut Streams) -> io::Result<Command>,
    ) -> Result<Session<'a>, DecodeError> {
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
        Ok(Session { process, is_cancelled, timeout: extractor.timeout, stalled: Duration::ZERO })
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
            None if self.stalled >= self.timeout => Err(DecodeError::TimedOut(self.timeout)),
            status => Ok(status),
        }
    }
}
