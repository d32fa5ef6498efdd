//! Real files in awkward containers and codecs, against a manifest of what they hold. The files
//! are other people's, so they live outside the repository.

use std::path::PathBuf;
use std::process::Command;
use std::{env, fs};

use simdb::{DecodeError, Extractor, Video};

use crate::sameness;

const TOLERANCE_SECONDS: f32 = 1.0 / 3.0;

/// These score too low to match a copy: a white page, and two seconds of a still that fades in.
const FEATURELESS: [&str; 2] = ["sorenson.flv", "rotated-fragmented.mp4"];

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
        "broken-audio.ogm" => facts.has_sound && facts.partial,
        "no-first-keyframe.ts" => facts.partial,
        _ => !facts.partial,
    }
}

#[test]
fn every_file_gives_what_the_manifest_says() {
    let extractor = Extractor::new();
    let archive = tempfile::NamedTempFile::new().unwrap();
    let mut wrong = Vec::new();
    for (path, seconds, expected) in manifest() {
        let name = path.file_name().unwrap().to_str().unwrap();
        let result = extractor.from_path(&path);
        let is_right = match (expected.as_str(), &result) {
            ("ingest", Ok(video)) => {
                let bytes = fs::read(&path).unwrap();
                let from_bytes = extractor.from_bytes(&bytes).unwrap();
                fs::write(&archive, [&bytes[bytes.len() / 2..], &bytes, &bytes].concat()).unwrap();
                let start = (bytes.len() - bytes.len() / 2) as u64;
                let from_range = extractor.from_range(&archive, start..start + bytes.len() as u64).unwrap();
                (video.facts().seconds - seconds).abs() <= TOLERANCE_SECONDS
                    && has_expected_facts(name, video)
                    && [from_bytes, from_range]
                        .iter()
                        .all(|it| serde_json::to_vec(it).unwrap() == serde_json::to_vec(video).unwrap())
            }
            ("no-video", Err(DecodeError::NotVideo(_))) => true,
            ("undecodable", Err(error)) => {
                error.cause()
                    == if name == "init-segment.mp4" {
                        simdb::Cause::Damaged
                    } else {
                        simdb::Cause::Unsupported
                    }
            }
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

#[test]
fn every_file_is_the_same_video_as_its_plain_copy() {
    let (extractor, folder) = (Extractor::new(), tempfile::tempdir().unwrap());
    let copy = folder.path().join("plain.mp4");
    for (path, ..) in manifest().into_iter().filter(|(.., expected)| expected == "ingest") {
        let video = extractor.from_path(&path).unwrap();
        if video.is_blank() || FEATURELESS.iter().any(|name| path.ends_with(name)) {
            continue;
        }
        let plain =
            "-an -sn -vf setpts=PTS-STARTPTS,scale=320:2*round(160/dar),setsar=1 -r 25 -c:v mpeg4 -q:v 2";
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-nostdin", "-y", "-v", "quiet", "-max_error_rate", "1", "-i"]).arg(&path);
        assert!(ffmpeg.args(plain.split(' ')).arg(&copy).status().unwrap().success(), "{path:?}");
        sameness::assert_same(&path.to_string_lossy(), &video, &extractor.from_path(&copy).unwrap());
    }
}
