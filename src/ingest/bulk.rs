//! Decodes many files at once, without a store.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use rayon::prelude::*;

use super::queue::jobs;
use crate::picture::Video;
use crate::points::ContentHash;
use crate::source::{DecodeError, Extractor, FileKind};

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
