//! Ctrl-C and kills keep what was done.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Stdio};
use std::thread;
use std::time::Duration;

use super::sandbox::{Sandbox, assert_says, footage};

/// An ingest that has decoded one file, and is stuck on the next.
fn stuck_ingest(sandbox: &Sandbox) -> Child {
    // A job takes no more files than this, so the last one is decoded on its own, after the others.
    sandbox.render("videos/00.mp4", &footage(1, 2));
    (1..32).for_each(|number| sandbox.copy("videos/00.mp4", format!("videos/{number:02}.mp4")));
    sandbox.render("videos/hangs.mp4", &footage(2, 2));
    let mut command = sandbox.command(["ingest", "store", "videos", "--threads", "1", "--json"]);
    let ingest = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    wait_until_stuck(sandbox, ingest)
}

pub fn wait_until_stuck(sandbox: &Sandbox, mut child: Child) -> Child {
    while !sandbox.path("spy.hanging").exists() {
        assert_eq!(child.try_wait().unwrap(), None);
        thread::sleep(Duration::from_millis(10));
    }
    child
}

pub fn interrupt(child: &Child) {
    let kill = Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status();
    assert!(kill.unwrap().success());
}

fn assert_resumes(sandbox: &Sandbox) {
    sandbox.rename("videos/hangs.mp4", "videos/last.mp4");
    assert_says(&sandbox.run("ingest store videos").ending(0).stdout, "32 unchanged");
    assert_eq!(sandbox.json("info store")[0]["pending"], 0);
    assert_eq!(sandbox.stored().len(), 33);
}

#[test]
fn ctrl_c_commits_what_was_decoded() {
    let sandbox = Sandbox::new();
    let ingest = stuck_ingest(&sandbox);
    interrupt(&ingest);
    let run = sandbox.finished(ingest.wait_with_output().unwrap()).ending(130);
    assert_says(&run.stderr, "Kept so far: 32 added");
    assert_eq!(run.lines().len(), 32);
    assert_resumes(&sandbox);
}

#[test]
fn a_kill_loses_nothing_that_was_reported() {
    let sandbox = Sandbox::new();
    let mut ingest = stuck_ingest(&sandbox);
    assert_eq!(BufReader::new(ingest.stdout.as_mut().unwrap()).lines().take(32).count(), 32);
    ingest.kill().unwrap();
    assert_eq!(ingest.wait().unwrap().code(), None);
    assert_resumes(&sandbox);
}

#[test]
fn ctrl_c_ends_other_commands_at_once() {
    let sandbox = Sandbox::new();
    sandbox.render("hangs.mp4", &footage(1, 1));
    let compare = sandbox.command(["compare", "hangs.mp4", "hangs.mp4"]).spawn().unwrap();
    let mut compare = wait_until_stuck(&sandbox, compare);
    interrupt(&compare);
    assert_eq!(compare.wait().unwrap().code(), Some(130));
}
