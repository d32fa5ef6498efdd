//! What the targets share.

use std::path::PathBuf;
use std::{env, fs, panic};

use simdb::{ContentHash, Video, VideoBuilder, VideoFacts};
use tempfile::TempDir;

/// Writes the inputs to start from, and lets a panic pass if the library catches it. One that reaches the
/// caller is still a finding.
pub fn start(seeds: impl IntoIterator<Item = Vec<u8>>) {
    drop(panic::take_hook());
    let Some(corpus) = env::var_os("SIMDB_CORPUS").map(PathBuf::from) else { return };
    for (number, seed) in seeds.into_iter().enumerate() {
        fs::write(corpus.join(format!("seed-{number}")), seed).unwrap();
    }
}

/// In memory if the system has such a folder, since syncs would take most of the time.
pub fn scratch() -> TempDir {
    tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap()
}

/// Drifting waves. Each `pattern` has its own, and each `file` its own hash.
pub fn video(pattern: usize, file: usize, frame_count: usize) -> Video {
    let mut builder = VideoBuilder::new();
    for time in 0..frame_count {
        builder.push(&std::array::from_fn(|pixel| {
            let (x, y, t) = ((pixel % 128) as f32, (pixel / 128) as f32, time as f32);
            let wave = (x * 0.07 + t * 0.3 + pattern as f32).sin()
                * (y * 0.05 * (1 + pattern) as f32 - t * 0.2).cos();
            (128.0 + 100.0 * wave) as u8
        }));
    }
    builder.finish(VideoFacts::new(ContentHash::of(&file.to_le_bytes()), frame_count as f32 / 6.0)).unwrap()
}

/// Twenty bytes that pass for a video.
pub const MP4: &[u8] = b"\0\0\0\x18ftypisom01234567";

/// A WARC record of a response. `head` is its status, and any fields.
pub fn record(path: &str, head: &str, body: &[u8]) -> Vec<u8> {
    let block = [format!("HTTP/1.1 {head}\r\n\r\n").as_bytes(), body].concat();
    let fields = format!("WARC-Target-URI: http://example.org/{path}\r\nContent-Length: {}", block.len());
    [format!("WARC/1.0\r\nWARC-Type: response\r\n{fields}\r\n\r\n").as_bytes(), &block, b"\r\n\r\n"].concat()
}
