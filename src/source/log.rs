//! The errors that ffmpeg reports, and what they mean.

use std::io;
use std::process::ExitStatus;

use super::kind::FileKind;
use super::limits::{Limits, MAX_STREAMS};
use super::lines::Lines;
use super::{DecodeError, DecodeLimit, Extractor, Media};
use crate::platform::process;

/// The cause comes first; what follows is its consequences.
const MAX_MESSAGES: usize = 32;
const MAX_CAUSE_CHARS: usize = 160;

/// How a shell, or the loader of shared libraries, says that a program could not be started.
const STATUS_NOT_FOUND: i32 = 127;

/// Messages that ffmpeg calls errors although the picture is whole.
const HARMLESS: &[&str] = &["chapter track not found", "non monotonically increasing dts", "Duplicated SDTP"];

/// Messages that have a plainer wording.
const CAUSES: &[(&str, &str)] =
    &[("moov atom not found", "its index is missing, as after an unfinished download")];

/// How versions of ffmpeg and their decoders say each thing.
const TOO_MANY_PIXELS: &[&str] = &["exceeds specified max pixel count", "exceeds limit"];
const NO_DECODER: &[&str] = &["not found for input stream", "no decoder found"];
/// Not a lack of memory, which is also how ffmpeg reports an absurd size in a damaged header.
const SHORTAGES: &[&str] = &["Too many open files", "pthread_create"];

/// The first errors of one ffmpeg process.
#[derive(Default)]
pub(super) struct Log {
    lines: Lines,
    messages: Vec<String>,
}

impl Log {
    pub(super) fn accept(&mut self, bytes: &[u8]) {
        self.lines.accept(bytes, |line| {
            let is_harmless = line.is_empty() || HARMLESS.iter().any(|words| line.contains(words));
            if !is_harmless && self.messages.len() < MAX_MESSAGES {
                self.messages.push(without_sources(line).to_owned());
            }
        });
    }

    pub(super) fn has_errors(&self) -> bool {
        !self.messages.is_empty()
    }

    /// Some formats and versions fail then, and others go on with the streams that fit.
    pub(super) fn has_too_many_streams(&self) -> bool {
        self.mentions("exceeds max_streams")
    }

    /// The option that ffmpeg did not know, if that is why it stopped.
    pub(super) fn unknown_option(&self) -> Option<&str> {
        self.messages.first()?.strip_prefix("Unrecognized option '")?.strip_suffix("'.")
    }

    /// What is wrong with the program itself, if that is why it failed with `status`.
    pub(super) fn unfitness(&self, status: ExitStatus) -> Option<String> {
        if let Some(option) = self.unknown_option() {
            return Some(format!("it lacks the option -{option}"));
        }
        (status.code() == Some(STATUS_NOT_FOUND)).then(|| self.cause().unwrap_or_else(|| status.to_string()))
    }

    /// Whether the listing could not be started, which a soundtrack without a valid header causes.
    pub(super) fn may_blame_sound(&self) -> bool {
        self.mentions("sample rate not set")
    }

    /// The first error, short and fit to print.
    pub(super) fn cause(&self) -> Option<String> {
        if let Some((_, cause)) = CAUSES.iter().find(|(words, _)| self.mentions(words)) {
            return Some((*cause).to_owned());
        }
        let message = self.messages.first()?;
        let names_input = message.starts_with("file:") || message.starts_with("subfile,");
        let message = message.rsplit(": ").next().filter(|_| names_input).unwrap_or(message);
        Some(message.chars().filter(|letter| !letter.is_control()).take(MAX_CAUSE_CHARS).collect())
    }

    /// Why a process with one input failed, be it the program or the input.
    pub(super) fn blame(&self, status: ExitStatus, extractor: &Extractor, media: &Media) -> DecodeError {
        match self.unfitness(status) {
            Some(cause) => extractor.no_ffmpeg(cause),
            None => self.failure(status, media, &extractor.limits),
        }
    }

    /// Why a process that ended with `status` gave no video for its one input.
    pub(super) fn failure(&self, status: ExitStatus, media: &Media, limits: &Limits) -> DecodeError {
        let is_unrecognised =
            self.mentions("not on whitelist") || self.mentions("Invalid data found when processing input");
        // Since version 7, the options for video are refused before its absence is noticed.
        let lacks_video = self.mentions("matches no streams") || self.mentions("is not a decoding option");
        if process::has_crashed(status) {
            DecodeError::Undecodable(format!("it crashed ffmpeg ({status})"))
        } else if self.mentions_any(TOO_MANY_PIXELS) {
            DecodeLimit::Pixels(limits.pixels).into()
        } else if self.has_too_many_streams() {
            DecodeLimit::Streams(MAX_STREAMS).into()
        } else if self.mentions_any(SHORTAGES) {
            io::Error::other("ffmpeg ran out of open files or threads; try again with fewer threads").into()
        } else if media.is_encrypted {
            DecodeError::Unsupported("it is encrypted")
        } else if self.mentions_any(NO_DECODER) {
            DecodeError::Unsupported(
                "this ffmpeg has no decoder for its codec; a newer or fuller build may have one",
            )
        } else if lacks_video {
            DecodeError::NotVideo("it has no video track")
        } else if media.kind == FileKind::Unknown && is_unrecognised {
            DecodeError::NotVideo("it is in no known video format")
        } else if let Some(cause) = self.cause() {
            DecodeError::Undecodable(cause)
        } else if status.success() {
            DecodeError::Undecodable("it holds no frames".into())
        } else {
            DecodeError::Undecodable(format!("ffmpeg failed ({status})"))
        }
    }

    fn mentions_any(&self, wordings: &[&str]) -> bool {
        wordings.iter().any(|words| self.mentions(words))
    }

    fn mentions(&self, words: &str) -> bool {
        self.messages.iter().any(|message| message.contains(words))
    }
}

/// Drops the likes of `[h264 @ 0x5581]` from the start of a message.
fn without_sources(mut line: &str) -> &str {
    while let Some((_, rest)) = line.strip_prefix('[').and_then(|line| line.split_once("] ")) {
        line = rest;
    }
    line
}

#[cfg(test)]
mod tests {
    use super::*;

    fn cause(text: &str) -> Option<String> {
        let mut log = Log::default();
        log.accept(text.as_bytes());
        log.cause()
    }

    #[test]
    fn causes_are_short_and_plain() {
        assert_eq!(cause("[in#0 @ 0x1] [h264 @ 0x2] no \x1bframe!\nlater\n").unwrap(), "no frame!");
        assert_eq!(cause("file:/a: b.avi: End of file\n").unwrap(), "End of file");
        assert_eq!(cause(&format!("{}\n", "x".repeat(9999))).unwrap().len(), MAX_CAUSE_CHARS);
        assert_eq!(cause("[mov @ 0x1] Referenced QT chapter track not found\n"), None);
    }
}
