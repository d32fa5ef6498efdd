//! Decodes many files at once.

use std::fs::{self, File};
use std::ops::Range;
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::{DecodeError, Extractor, FileKind, batches};
use crate::picture::Video;
use crate::points::ContentHash;

impl Extractor {
    /// Decodes many files in parallel, with the results of [`Extractor::from_path`] for each.
    ///
    /// Short clips share an ffmpeg process, which about halves their cost.
    pub fn from_paths(&self, paths: &[PathBuf]) -> Vec<Result<Video, DecodeError>> {
        let sizes_bytes = paths.iter().map(|path| fs::metadata(path).map_or(0, |file| file.len()));
        let jobs = jobs(sizes_bytes).into_par_iter().with_max_len(1);
        jobs.flat_map_iter(|job| self.decode_together(&paths[job])).collect()
    }

    fn decode_together(&self, paths: &[PathBuf]) -> Vec<Result<Video, DecodeError>> {
        let (mut files, mut refused) = (Vec::new(), Vec::new());
        for (place, path) in paths.iter().enumerate() {
            match hash_if_playable(path) {
                Ok(hash) => files.push((path.clone(), hash)),
                Err(error) => refused.push((place, error)),
            }
        }
        let mut results = self.from_files(&files, &|| false, &|_| ());
        for (place, error) in refused {
            results.insert(place, Err(error));
        }
        results
    }
}

fn hash_if_playable(path: &Path) -> Result<ContentHash, DecodeError> {
    FileKind::of_path(path)?.playable()?;
    Ok(ContentHash::of_reader(File::open(path)?)?)
}

/// Splits files of these sizes into runs to decode together, with work for every thread even if they are few.
fn jobs(sizes_bytes: impl IntoIterator<Item = u64>) -> Vec<Range<usize>> {
    let batches = batches(sizes_bytes);
    let files_per_thread = batches.last().map_or(1, |last| last.end.div_ceil(rayon::current_num_threads()));
    let split = |batch: Range<usize>| {
        batch
            .clone()
            .step_by(files_per_thread)
            .map(move |start| start..batch.end.min(start + files_per_thread))
    };
    batches.into_iter().flat_map(split).collect()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_few_small_files_are_shared_among_the_threads() {
        rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap().install(|| {
            assert_eq!(super::jobs([1; 5]), [0..3, 3..5]);
            assert!(super::jobs([]).is_empty());
        });
    }
}
