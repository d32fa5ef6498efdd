//! Many short videos in one ffmpeg process, which takes longer to start than a clip does to decode.

use std::cell::Cell;
use std::ops::Range;

use super::input::Input;
use super::kind::FileKind;
use super::run::{Outcome, Watcher, run};
use super::{Bytes, DecodeError, Extractor, Media};
use crate::picture::Video;
use crate::platform::process;
use crate::points::ContentHash;

/// With this many clips, starting ffmpeg is a twentieth of the work.
const MAX_BATCH_FILES: usize = 32;
/// So is it with this many bytes.
const MAX_BATCH_BYTES: u64 = 16 << 20;
/// A batch that fails is tried again in this many parts, and so on down to the file to blame.
const RETRY_PARTS: usize = 6;

/// Splits files of these sizes into runs of neighbours that are worth decoding together.
pub(crate) fn batches(sizes_bytes: impl IntoIterator<Item = u64>) -> Vec<Range<usize>> {
    let max_files = MAX_BATCH_FILES.min(process::max_inputs());
    let mut batches: Vec<Range<usize>> = Vec::new();
    let mut batch_bytes = 0_u64;
    for (n, size_bytes) in sizes_bytes.into_iter().enumerate() {
        batch_bytes = batch_bytes.saturating_add(size_bytes);
        match batches.last_mut() {
            Some(batch) if batch.len() < max_files && batch_bytes <= MAX_BATCH_BYTES => batch.end += 1,
            _ => {
                batches.push(n..n + 1);
                batch_bytes = size_bytes;
            }
        }
    }
    batches
}

impl Extractor {
    /// Decodes one of [`batches`] on one decoder thread, and gives each file the result that it
    /// would have had alone.
    ///
    /// `on_progress` is told of each further stretch of bytes that has been got through. The
    /// stretches add up to the sizes of the files that were opened.
    #[expect(clippy::wrong_self_convention, reason = "named after `from_path`")]
    pub(crate) fn from_files(
        &self,
        files: &[(impl Into<Bytes> + Clone, ContentHash)],
        is_cancelled: &dyn Fn() -> bool,
        on_progress: &dyn Fn(u64),
    ) -> Vec<Result<Video, DecodeError>> {
        let (mut opened, mut results) = (Vec::new(), Vec::with_capacity(files.len()));
        for (place, (bytes, hash)) in files.iter().enumerate() {
            match Media::of(bytes.clone().into()) {
                Ok(media) => opened.push((place, media, *hash)),
                Err(error) => results.push((place, Err(error))),
            }
        }
        let inputs: Vec<_> = opened
            .iter()
            .map(|(place, media, hash)| (*place, Input::new(media, self.descriptor, *hash)))
            .collect();
        let total_bytes = inputs.iter().map(|(_, input)| input.media.size_bytes).sum();
        let mut batch = Batch {
            extractor: self,
            is_cancelled,
            progress: Progress { on_progress, total_bytes, settled_bytes: 0, told_bytes: Cell::new(0) },
            results,
        };
        // A file of unknown kind is seldom a video, and would fail its whole batch.
        let (doubtful, likely): (Vec<_>, Vec<_>) =
            inputs.into_iter().partition(|(_, input)| input.media.kind == FileKind::Unknown);
        likely
            .chunks(process::max_inputs())
            .chain(doubtful.chunks(1))
            .for_each(|inputs| batch.decode(inputs));

        batch.results.sort_by_key(|&(place, _)| place);
        batch.results.into_iter().map(|(_, result)| result).collect()
    }
}

/// The work on a batch. Each input and result goes with its file's place in the caller's list.
struct Batch<'a> {
    extractor: &'a Extractor,
    is_cancelled: &'a dyn Fn() -> bool,
    progress: Progress<'a>,
    results: Vec<(usize, Result<Video, DecodeError>)>,
}

impl Batch<'_> {
    fn decode(&mut self, inputs: &[(usize, Input)]) {
        let on_progress = |bytes| self.progress.tell(bytes);
        let watcher = Watcher { is_cancelled: self.is_cancelled, on_progress: &on_progress };
        if let &[(place, input)] = inputs {
            let result = self.extractor.decode(input, watcher);
            return self.settle(place, &input, result);
        }
        let together: Vec<_> = inputs.iter().map(|&(_, input)| input).collect();
        match run(self.extractor, &together, watcher) {
            Ok(outcomes) => {
                let mut again = Vec::new();
                for (&(place, input), outcome) in inputs.iter().zip(outcomes) {
                    match outcome {
                        Outcome::Done(video) => self.settle(place, &input, Ok(video)),
                        Outcome::Again(other_way) => again.push((place, other_way)),
                    }
                }
                if !again.is_empty() {
                    self.decode(&again);
                }
            }
            Err(error) => {
                // Each round of narrowing down a hang would cost a whole time-out.
                let parts =
                    if matches!(error, DecodeError::TimedOut(_)) { inputs.len() } else { RETRY_PARTS };
                inputs.chunks(inputs.len().div_ceil(parts)).for_each(|part| self.decode(part));
            }
        }
    }

    fn settle(&mut self, place: usize, input: &Input, result: Result<Video, DecodeError>) {
        self.results.push((place, result));
        self.progress.settled_bytes += input.media.size_bytes;
        self.progress.tell(0);
    }
}

/// Progress that never goes back, although work is sometimes done again.
struct Progress<'a> {
    on_progress: &'a dyn Fn(u64),
    total_bytes: u64,
    settled_bytes: u64,
    told_bytes: Cell<u64>,
}

impl Progress<'_> {
    fn tell(&self, running_bytes: u64) {
        let done_bytes = (self.settled_bytes + running_bytes).min(self.total_bytes);
        if done_bytes > self.told_bytes.get() {
            (self.on_progress)(done_bytes - self.told_bytes.replace(done_bytes));
        }
    }
}

#[cfg(test)]
mod tests;
