//! The public way from a file to a [`Video`].

use std::fs::File;
use std::num::NonZero;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, io, thread};

use super::command::Dialect;
use super::input::Input;
use super::kind::FileKind;
use super::limits::Limits;
use super::run::{Outcome, Watcher, run};
use super::{Bytes, DecodeError, DecodeLimit, Media};
use crate::db::Cancellation;
use crate::picture::{Descriptor, Video};
use crate::points::ContentHash;

/// Decoders gain little from more, and each thread holds frames of its own.
const MAX_THREADS: usize = 8;
/// A smaller file is decoded before more threads would have paid for themselves.
const MIN_THREADED_BYTES: u64 = 2 << 20;

/// Decodes videos and still pictures by running the `ffmpeg` program, version 4.4 or later.
///
/// ffmpeg is given the one file and nothing else: playlists, image sequences and the network are
/// closed to it. A file that is cut off or damaged is decoded as far as it goes, and marked
/// [`partial`](crate::VideoFacts::partial). One that goes over a [limit](DecodeLimit) is refused,
/// and a wait of more than an hour between two frames is closed up.
///
/// ```
/// # use std::process::Command;
/// use simdb::{DecodeError, Extractor};
///
/// # let make = "-v error -f lavfi -i testsrc=size=320x240:duration=2 -f avi -";
/// # let upload = Command::new("ffmpeg").args(make.split(' ')).output()?.stdout;
/// let extractor = Extractor::new();
/// let video = extractor.from_bytes(&upload)?;
/// assert_eq!((video.facts().width, video.facts().height), (320, 240));
///
/// assert!(matches!(extractor.from_bytes(b"hello"), Err(DecodeError::NotVideo(_))));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Extractor {
    pub(super) program: PathBuf,
    pub(super) limits: Limits,
    pub(crate) descriptor: Descriptor,
    threads: Option<usize>,
    pub(super) cancellation: Cancellation<'static>,
    /// Learned from ffmpeg's first refusal, which spares every other user a run of `ffmpeg -version`.
    is_ffmpeg_old: Arc<AtomicBool>,
}

impl Default for Extractor {
    fn default() -> Extractor {
        Extractor::new()
    }
}

impl Extractor {
    /// Uses the program that the environment variable `SIMDB_FFMPEG` names, or else `ffmpeg` on the `PATH`.
    pub fn new() -> Extractor {
        let program = env::var_os("SIMDB_FFMPEG").filter(|program| !program.is_empty());
        Extractor {
            program: program.map_or_else(|| "ffmpeg".into(), PathBuf::from),
            limits: Limits::DEFAULT,
            descriptor: Descriptor::default(),
            threads: None,
            cancellation: Cancellation::NEVER,
            is_ffmpeg_old: Arc::default(),
        }
    }

    /// Uses this program.
    #[must_use]
    pub fn ffmpeg(self, program: impl Into<PathBuf>) -> Extractor {
        Extractor { program: program.into(), is_ffmpeg_old: Arc::default(), ..self }
    }

    /// Describes frames in this way. [`Descriptor::of`] tells which one a store takes.
    #[must_use]
    pub fn descriptor(self, descriptor: Descriptor) -> Extractor {
        Extractor { descriptor, ..self }
    }

    /// Asks this often, from any thread. Once it says yes, decoding ends with [`DecodeError::Cancelled`].
    #[must_use]
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'static) -> Extractor {
        Extractor { cancellation: Cancellation::when(is_cancelled), ..self }
    }

    /// Gives up on a file when ffmpeg has made no progress for this long. The default is a minute.
    #[must_use]
    pub fn timeout(self, timeout: Duration) -> Extractor {
        Extractor { limits: Limits { stall: timeout, ..self.limits }, ..self }
    }

    /// Refuses a video that turns out longer than this. The default is 24 hours.
    #[must_use]
    pub fn max_length(self, max_length: Duration) -> Extractor {
        Extractor { limits: Limits { length: max_length, ..self.limits }, ..self }
    }

    /// Refuses a video with more pixels than this in a frame. The default is 8192×8192.
    #[must_use]
    pub fn max_pixels(self, pixels: u64) -> Extractor {
        Extractor { limits: Limits { pixels, ..self.limits }, ..self }
    }

    /// Refuses a video with more frames than this. The default is 12 million.
    #[must_use]
    pub fn max_frames(self, frames: u64) -> Extractor {
        Extractor { limits: Limits { frames, ..self.limits }, ..self }
    }

    /// Refuses a video for which ffmpeg takes more memory than this, on Linux. The default is 4 GiB.
    #[must_use]
    pub fn max_memory(self, memory_bytes: u64) -> Extractor {
        Extractor { limits: Limits { memory_bytes, ..self.limits }, ..self }
    }

    /// Lets [`from_path`](Self::from_path) and [`from_bytes`](Self::from_bytes) decode a large file
    /// on this many threads. The default is one for each core, up to 8. The result is the same.
    #[must_use]
    pub fn threads(self, threads: usize) -> Extractor {
        Extractor { threads: Some(threads), ..self }
    }

    /// Decodes a file.
    pub fn from_path(&self, path: impl AsRef<Path>) -> Result<Video, DecodeError> {
        self.hash_and_decode(&path.as_ref().into(), Watcher::NONE)
    }

    /// Decodes a video that lies inside a larger file, such as an uncompressed tar, without copying it
    /// out. The decoder sees no byte outside `range_bytes`.
    pub fn from_range(&self, path: impl AsRef<Path>, range_bytes: Range<u64>) -> Result<Video, DecodeError> {
        self.hash_and_decode(&Bytes::from(path.as_ref()).slice(range_bytes), Watcher::NONE)
    }

    /// Decodes a file that is in memory. The bytes pass through a temporary file, because many
    /// formats cannot be read from front to back.
    pub fn from_bytes(&self, bytes: &[u8]) -> Result<Video, DecodeError> {
        FileKind::of(bytes).playable()?;
        self.hash_and_decode(&Bytes::holding(bytes)?, Watcher::NONE)
    }

    /// Decodes an open file, which need not have a name. `on_progress` is told how many of its bytes have been
    /// got through, and of how many. That starts again if the file has to be decoded in another way.
    pub fn from_file(
        &self,
        file: File,
        on_progress: impl Fn(u64, u64),
        is_cancelled: impl Fn() -> bool,
    ) -> Result<Video, DecodeError> {
        let size_bytes = file.metadata()?.len();
        let on_progress = |done_bytes: u64| on_progress(done_bytes.min(size_bytes), size_bytes);
        self.hash_and_decode(&file.into(), Watcher { is_cancelled: &is_cancelled, on_progress: &on_progress })
    }

    fn hash_and_decode(&self, bytes: &Bytes, watcher: Watcher) -> Result<Video, DecodeError> {
        let media = Media::of(bytes.clone())?;
        let input = Input::new(&media, self.descriptor, ContentHash::of_reader(bytes.open()?)?);
        self.decode(Input { threads: self.threads_for(&media), ..input }, watcher)
    }

    /// Decodes one input in a process of its own.
    pub(super) fn decode(&self, mut input: Input, watcher: Watcher) -> Result<Video, DecodeError> {
        let result = loop {
            match run(self, &[input], watcher).map(|mut outcomes| outcomes.remove(0)) {
                Ok(Outcome::Done(video)) => break Ok(video),
                Ok(Outcome::Again(other_way)) => input = other_way,
                // Each thread holds frames of its own.
                Err(DecodeError::OverLimit(DecodeLimit::Memory(_))) if input.threads > 1 => input.threads = 1,
                Err(error) => break Err(error),
            }
        };
        // To ffmpeg, a drive that fails or is unplugged looks like a damaged file, which is a lasting verdict.
        if result
            .as_ref()
            .map_or_else(|error| matches!(error, DecodeError::Undecodable(_)), |video| video.facts().partial)
        {
            io::copy(&mut input.media.bytes.open()?, &mut io::sink())?;
        }
        result
    }

    pub(super) fn threads_for(&self, media: &Media) -> usize {
        if media.size_bytes < MIN_THREADED_BYTES {
            return 1;
        }
        let threads = self.threads.unwrap_or_else(|| thread::available_parallelism().map_or(1, NonZero::get));
        threads.clamp(1, MAX_THREADS)
    }

    pub(super) fn dialect(&self) -> Dialect {
        if self.is_ffmpeg_old.load(Ordering::Relaxed) { Dialect::Vsync } else { Dialect::FpsMode }
    }

    pub(super) fn note_old_ffmpeg(&self) {
        self.is_ffmpeg_old.store(true, Ordering::Relaxed);
    }

    pub(super) fn no_ffmpeg(&self, cause: String) -> DecodeError {
        DecodeError::NoFfmpeg { program: self.program.clone(), cause }
    }
}
