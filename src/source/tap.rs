//! One stream from ffmpeg, read at the caller's pace, so that two files can be read side by side.

use super::access::confine;
use super::command::{quiet, words};
use super::log::Log;
use super::session::Session;
use super::{Closeup, DecodeError};
use crate::platform::process::Channel;

const STREAM: Channel = Channel::Frames(0);

/// Any error that ffmpeg reports fails the stream: what comes from a damaged file proves nothing.
pub(crate) struct Tap<'a> {
    file: Closeup<'a>,
    /// `None` once ffmpeg has ended.
    session: Option<Session<'a>>,
    log: Log,
    pending: Vec<u8>,
}

impl<'a> Tap<'a> {
    /// `options` are those of the output, with a space between each two.
    pub(super) fn open(file: Closeup<'a>, options: &str) -> Result<Tap<'a>, DecodeError> {
        let session = Session::start(file.extractor, 1, file.is_cancelled, |streams| {
            let mut command = quiet(&file.extractor.program);
            words(&mut command, "-threads 1");
            confine(&mut command, streams, file.media, file.extractor.limits.pixels)?;
            words(&mut command, options).arg(streams.url(STREAM));
            Ok(command)
        })?;
        Ok(Tap { file, session: Some(session), log: Log::default(), pending: Vec::new() })
    }

    /// The next `len` bytes, or fewer at the end of the stream.
    pub(crate) fn take(&mut self, len: usize) -> Result<Vec<u8>, DecodeError> {
        while let Some(session) = self.session.as_mut().filter(|_| self.pending.len() < len) {
            let status = session.read(|channel, bytes| {
                match channel {
                    STREAM => self.pending.extend_from_slice(bytes),
                    _ => self.log.accept(bytes),
                }
                Ok(())
            })?;
            match (status, self.log.cause()) {
                (Some(status), _) if !status.success() => {
                    return Err(self.log.blame(status, self.file.extractor, self.file.media));
                }
                (Some(_), None) => self.session = None,
                // An ffmpeg that is about to fail is left to say how.
                (_, Some(cause)) if status.is_some() || self.pending.len() >= len => {
                    return Err(DecodeError::Undecodable(cause));
                }
                _ => {}
            }
        }
        Ok(self.pending.drain(..len.min(self.pending.len())).collect())
    }
}
