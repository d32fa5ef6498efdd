//! SIGKILL at random moments of `ingest` and `compact`.

use std::fs;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};
use std::thread;
use std::time::Instant;

use serde_json::Value;

use super::sandbox::{Sandbox, assert_says, footage};

/// With the new videos, these fill a block of the index.
const FILLERS: u32 = 250;

/// `tools/torture` asks for more.
fn kills_of_each() -> usize {
    std::env::var("SIMDB_KILLS").map_or(2, |kills| kills.parse::<usize>().unwrap() / 4)
}

/// Five pieces of footage in `new`, each twice, and many very short videos in `fillers`.
fn render(sandbox: &Sandbox) {
    for seed in 0..5 {
        sandbox.render(&format!("new/{seed}.mp4"), &footage(seed, 2));
        sandbox.render(&format!("new/{seed}-mirror.mp4"), &format!("{},hflip", footage(seed, 2)));
    }
    sandbox.render("filler.mp4", "color=black:size=32x32:rate=12:duration=0.5");
    let filler = fs::read(sandbox.path("filler.mp4")).unwrap();
    for number in 0..FILLERS {
        // An MP4 may end in a box that means nothing.
        let padding = [&12u32.to_be_bytes()[..], b"free", &number.to_be_bytes()].concat();
        sandbox.write(&format!("fillers/{number:03}.mp4"), [&filler[..], &padding].concat());
    }
}

/// The items, the clusters, and the kinds of file in the store's folder.
fn outcome(sandbox: &Sandbox) -> (Vec<Value>, Vec<Value>, Vec<String>) {
    let names = fs::read_dir(sandbox.path("store")).unwrap().map(|entry| entry.unwrap().file_name());
    let mut kinds: Vec<_> = names.map(|name| name.to_string_lossy().replace(char::is_numeric, "")).collect();
    kinds.sort();
    (sandbox.json("list store"), sandbox.json("clusters store"), kinds)
}

/// Kills the command at moments spread over its running time, each time from the store `start`, or from none.
fn survives_kills(sandbox: &Sandbox, start: Option<&str>, line: &str) {
    let restore = || {
        fs::remove_dir_all(sandbox.path("store")).ok();
        let copy =
            |start| Command::new("cp").arg("-R").args([start, "store"].map(|it| sandbox.path(it))).status();
        assert!(start.is_none_or(|start| copy(start).unwrap().success()));
    };
    restore();
    let began = Instant::now();
    sandbox.run(line).ending(0);
    let (mut running_time, expected) = (began.elapsed(), outcome(sandbox));
    assert!(expected.1.len() >= 4, "{:?}", expected.1);

    let (mut kills, mut share) = (0, 0f64);
    while kills < kills_of_each() {
        restore();
        // Steps of the golden ratio leave no long stretch out.
        share = (share + 0.618_034).fract();
        let mut command = sandbox.command(line.split_whitespace());
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        thread::sleep(running_time.mul_f64(share));
        child.kill().unwrap();
        if child.wait().unwrap().signal().is_none() {
            running_time = running_time.mul_f64(0.95);
            continue;
        }
        kills += 1;
        let verified = sandbox.run("verify store");
        if start.is_none() && verified.code != Some(0) {
            assert_says(&verified.stderr, "there is no store");
        } else {
            verified.ending(0);
            sandbox.run("list store").ending(0);
        }
        sandbox.run(line).ending(0);
        assert_eq!(outcome(sandbox), expected, "kill {kills} of `{line}`");
        sandbox.run("verify store").ending(0);
    }
    println!("{kills} kills of `{line}`");
}

#[test]
fn a_killed_command_leaves_a_sound_store_and_can_be_run_again() {
    let sandbox = Sandbox::new();
    render(&sandbox);
    survives_kills(&sandbox, None, "ingest store new");

    sandbox.run("ingest filled fillers").ending(0);
    survives_kills(&sandbox, Some("filled"), "ingest store new");

    sandbox.run("remove store fillers/000.mp4 new/4.mp4").ending(0);
    sandbox.run("mark store new/0.mp4 new/4-mirror.mp4 --same").ending(0);
    sandbox.rename("store", "indexed");
    assert_eq!(sandbox.json("info indexed")[0]["segments"], 1);
    survives_kills(&sandbox, Some("indexed"), "compact store");

    sandbox.run("remove store --recursive fillers").ending(0);
    sandbox.rename("store", "emptied");
    survives_kills(&sandbox, Some("emptied"), "compact store");
}
