//! Real files in awkward containers and codecs, against a manifest of what they hold. The files
//! are other people's, so they live outside the repository.

#![cfg(feature = "ffmpeg")]

use std::path::PathBuf;
use std::{env, fs};

use simdb::{DecodeError, Extractor, Video};

const TOLERANCE_SECONDS: f32 = 1.0 / 3.0;

/// The rows of the manifest: path, seconds, and what to expect.
fn manifest() -> Vec<(PathBuf, f32, String)> {
    let shared =
        env::var_os("SIMDB_SHARED").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared").into());
    let folder = PathBuf::from(shared).join("data/formats");
    let Ok(manifest) = fs::read_to_string(folder.join("manifest.tsv")) else {
        eprintln!("skipped: {} is missing", folder.display());
        return Vec::new();
    };
    let row = |line: &str| {
        let fields: Vec<_> = line.split('\t').collect();
        (folder.join(fields[0]), fields[7].parse().expect("seconds"), fields[8].to_owned())
    };
    manifest.lines().skip(1).map(row).collect()
}

fn has_expected_facts(name: &str, video: &Video) -> bool {
    let facts = video.facts();
    let size = (facts.width, facts.height);
    match name {
        "plain-h264.mp4" => size == (1080, 720) && facts.codec == "h264" && facts.has_sound && !facts.partial,
        "anamorphic.mp4" => size == (1280, 360) && !facts.has_sound,
        "rotated-fragmented.mp4" => size == (1080, 1920),
        "vp9-odd-size.webm" => size == (161, 121) && facts.codec == "vp9",
        "black.mp4" => video.is_blank(),
        "broken-audio.ogm" => facts.has_sound,
        "no-first-keyframe.ts" => facts.partial,
        _ => !facts.partial,
    }
}

#[test]
fn every_file_gives_what_the_manifest_says() {
    let extractor = Extractor::new();
    let mut wrong = Vec::new();
    for (path, seconds, expected) in manifest() {
        let name = path.file_name().unwrap().to_str().unwrap();
        let result = extractor.from_path(&path);
        let is_right = match (expected.as_str(), &result) {
            ("ingest", Ok(video)) => {
                let from_bytes = extractor.from_bytes(&fs::read(&path).unwrap()).unwrap();
                // The manifest gives a last frame the usual length, but this one stays for 1.57 s.
                let seconds = if name == "screen-vfr.mp4" { 8.726 } else { seconds };
                (video.facts().seconds - seconds).abs() <= TOLERANCE_SECONDS
                    && has_expected_facts(name, video)
                    && serde_json::to_vec(video).unwrap() == serde_json::to_vec(&from_bytes).unwrap()
            }
            ("no-video", Err(DecodeError::NotVideo(_)))
            | ("undecodable", Err(DecodeError::Undecodable(_))) => true,
            // ffmpeg has had a decoder since 7.0.
            ("undecodable", Ok(_)) => name == "vvc.mp4",
            _ => false,
        };
        if !is_right {
            wrong.push(format!("{name}: expected {expected}, {seconds} s; got {result:?}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}
