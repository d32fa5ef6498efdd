//! `Extractor` on files made for the purpose. Set `SIMDB_FFMPEG` to try another version of ffmpeg.

#![cfg(feature = "ffmpeg")]
#![allow(clippy::unwrap_used, reason = "the helpers of tests may panic too")]

mod bad_files;
#[cfg(unix)]
mod bad_programs;
mod colours;
mod endings;
#[path = "../support/footage.rs"]
mod footage;
mod frames;
mod isolation;
mod limits;
#[cfg(feature = "archives")]
mod playback;
mod real_files;
mod reencodes;
mod references;
mod sameness;
mod segments;

use std::path::{Path, PathBuf};
use std::process::Command;

use simdb::{Extractor, Video};
use tempfile::TempDir;

/// A folder to make files in.
struct Studio(TempDir);

impl Studio {
    fn new() -> Studio {
        Studio(TempDir::new().unwrap())
    }

    fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs ffmpeg in the folder, with `options` split at spaces.
    fn ffmpeg(&self, name: &str, options: &str) -> PathBuf {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.current_dir(self.0.path()).args(["-nostdin", "-v", "error"]).args(options.split(' '));
        assert!(ffmpeg.arg(name).status().unwrap().success(), "cannot make {name}");
        self.path(name)
    }

    /// Makes a file from one of ffmpeg's generators and the options that follow it.
    fn generate(&self, name: &str, options: &str) -> PathBuf {
        self.ffmpeg(name, &format!("-f lavfi -i {options}"))
    }

    /// Two seconds of video, in a codec that every build of ffmpeg can write.
    fn clip(&self, name: &str) -> PathBuf {
        self.generate(name, "testsrc2=s=160x120:d=2 -c:v mpeg4 -bf 2 -q:v 4")
    }

    /// A copy of an MP4 with these first numbers in its display matrix, which follows the track's header.
    /// Versions of ffmpeg have no common way to set it.
    fn with_matrix(&self, path: &Path, matrix: [i32; 5]) -> PathBuf {
        let mut bytes = std::fs::read(path).unwrap();
        let start = bytes.windows(4).rposition(|name| name == b"tkhd").unwrap() + 44;
        bytes[start..][..20].copy_from_slice(&matrix.map(i32::to_be_bytes).concat());
        self.write("turned.mp4", bytes)
    }

    fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> PathBuf {
        std::fs::write(self.path(name), bytes).unwrap();
        self.path(name)
    }
}

fn decode(path: impl AsRef<Path>) -> Video {
    Extractor::new().from_path(path).unwrap()
}

/// Equal for videos that were made of the same frames.
fn thumbnails(video: &Video) -> simdb::ContentHash {
    simdb::ContentHash::of(serde_json::to_value(video).unwrap()["thumbnails"].to_string().as_bytes())
}
