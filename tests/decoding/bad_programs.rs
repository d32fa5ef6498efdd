//! An ffmpeg that is missing, hangs, crashes or is killed, played by shell scripts.

use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, thread};

use simdb::{DecodeError, Extractor, Video};

use crate::Studio;

/// Starts a grandchild that would last, and leaves both process numbers in `pids`.
const HANG: &str = r#"sleep 600 & echo $$ $! >"$0.new"; mv "$0.new" "${0%/*}/pids"; wait"#;

impl Studio {
    fn script(&self, body: &str) -> Extractor {
        // Copied by another process: a file that any thread of this one has open for writing cannot be run.
        let text = self.write("script", format!("#!/bin/sh\n{body}\n"));
        assert!(Command::new("install").arg(text).arg(self.path("fake")).status().unwrap().success());
        Extractor::new().ffmpeg(self.path("fake"))
    }
}

fn decode_with(body: &str) -> Result<Video, DecodeError> {
    let studio = Studio::new();
    studio.script(body).from_path(studio.clip("clip.mp4"))
}

fn eventually(what: &str, is_so: impl Fn() -> bool) {
    let came_true = (0..3000).any(|_| {
        thread::sleep(Duration::from_millis(10));
        is_so()
    });
    assert!(came_true, "{what}");
}

fn assert_all_end(pids: &Path) {
    for pid in fs::read_to_string(pids).unwrap().split_whitespace() {
        eventually("a process was left behind", || {
            let state = match fs::read_to_string(format!("/proc/{pid}/stat")) {
                _ if !cfg!(target_os = "linux") => String::from_utf8(
                    Command::new("ps").args(["-o", "stat=", "-p", pid]).output().unwrap().stdout,
                )
                .ok(),
                stat => stat.ok().and_then(|stat| Some(stat.rsplit_once(") ")?.1.to_owned())),
            };
            state.is_none_or(|state| state.is_empty() || state.starts_with('Z'))
        });
    }
}

#[test]
fn a_missing_ffmpeg_says_how_to_install_it() {
    let studio = Studio::new();
    let error = Extractor::new().ffmpeg(studio.path("none")).from_path(studio.clip("clip.mp4")).unwrap_err();
    let message = error.to_string();
    assert!(
        ["apt", "dnf", "brew", "winget", "SIMDB_FFMPEG"].iter().all(|way| message.contains(way)),
        "{message}"
    );
    assert!(matches!(decode_with("exec no-such-program"), Err(DecodeError::NoFfmpeg { .. })));
}

#[test]
fn a_hang_times_out_and_leaves_no_process() {
    let studio = Studio::new();
    let extractor = studio.script(HANG).timeout(Duration::from_secs(5));
    let error = extractor.from_path(studio.clip("clip.mp4")).unwrap_err();
    assert!(matches!(error, DecodeError::TimedOut(_)) && error.may_pass(), "{error}");
    assert_all_end(&studio.path("pids"));
}

#[test]
fn complaints_are_not_progress() {
    let studio = Studio::new();
    let extractor = studio.script("exec yes error >&2").timeout(Duration::from_millis(200));
    assert!(matches!(extractor.from_path(studio.clip("clip.mp4")), Err(DecodeError::TimedOut(_))));
}

#[test]
fn slow_progress_is_no_hang() {
    let studio = Studio::new();
    // `-re` reads at the speed of play, so this takes longer than the time-out.
    let extractor = studio.script(r#"exec ffmpeg -re "$@""#).timeout(Duration::from_secs(8));
    let clip = studio.generate("clip.avi", "testsrc2=s=64x64:d=12");
    assert_eq!(extractor.from_path(clip).unwrap().facts().seconds, 12.0);
}

#[test]
fn frames_from_a_decoder_that_did_not_finish_are_never_used() {
    for ending in ["kill -s KILL $$", "kill -s TERM $$", "exit 255", "exit 130"] {
        let result = decode_with(&format!(r#"ffmpeg "$@" || exit; {ending}"#));
        assert!(matches!(result, Err(DecodeError::Killed)), "{ending}: {result:?}");
    }
    for ending in ["ulimit -c 0; kill -s SEGV $$", "exit 1"] {
        let result = decode_with(&format!(r#"ffmpeg "$@" || exit; {ending}"#));
        assert!(matches!(result, Err(DecodeError::Undecodable(_))), "{ending}: {result:?}");
    }
}

#[test]
fn a_file_that_cannot_be_read_to_its_end_is_not_called_damaged() {
    // The file goes away, as with a drive that is unplugged, and ffmpeg blames its contents.
    let unplug = r#"echo "partial file" >&2; rm -f "${0%/*}/clip.mp4""#;
    for script in [format!(r#"ffmpeg "$@"; {unplug}"#), format!("{unplug}; exit 1")] {
        let error = decode_with(&script).unwrap_err();
        assert_eq!((error.cause(), error.may_pass()), (simdb::Cause::Unreadable, true), "{error}");
    }
}

#[test]
fn an_interrupted_ffmpeg_is_not_taken_for_finished() {
    let studio = Studio::new();
    let extractor = studio.script(r#"(sleep 1; kill -s INT $$) & exec ffmpeg -re "$@""#);
    let result = extractor.from_path(studio.generate("clip.avi", "testsrc2=s=64x64:d=100"));
    assert!(matches!(result, Err(DecodeError::Killed)), "{result:?}");
}

#[test]
fn nothing_outlives_a_caller_that_is_killed() {
    const CLIP: &str = "SIMDB_TEST_CLIP";
    // The caller is this test, run again in a process of its own.
    if let Some(clip) = env::var_os(CLIP) {
        return drop(Extractor::new().from_bytes(&fs::read(clip).unwrap()));
    }
    let studio = Studio::new();
    studio.script(HANG);
    fs::create_dir(studio.path("tmp")).unwrap();
    let mut caller = Command::new(env::current_exe().unwrap())
        .arg("nothing_outlives_a_caller_that_is_killed")
        .envs([
            (CLIP, studio.clip("clip.mp4")),
            ("SIMDB_FFMPEG", studio.path("fake")),
            ("TMPDIR", studio.path("tmp")),
        ])
        .stdout(Stdio::null())
        .spawn()
        .unwrap();
    eventually("the decoder never started", || studio.path("pids").exists());
    caller.kill().unwrap();
    caller.wait().unwrap();
    assert_all_end(&studio.path("pids"));
    assert_eq!(fs::read_dir(studio.path("tmp")).unwrap().count(), 0);
}
