//! Runs that end in the middle of an archive, and failures that pass.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use super::with_clips;
use crate::tool::interruption::{interrupt, wait_until_stuck};
use crate::tool::sandbox::{assert_says, column};

const KILL_FFMPEG: &str = "kill -KILL $$";

#[test]
fn a_killed_or_interrupted_run_goes_on_from_its_checkpoint() {
    for is_killed in [true, false] {
        let sandbox = with_clips(2);
        // A job takes no more videos than this, so the last two are decoded after the others are committed.
        let clips = [1; 32].into_iter().chain([2, 1]).zip(10..);
        sandbox.write(
            "a.warc",
            Vec::from_iter(clips.flat_map(|(clip, n)| sandbox.response(&n.to_string(), clip))),
        );
        sandbox.json("ingest unbroken a.warc");

        sandbox.write("spy.first", "[ -f once ] && { : > spy.hanging; exec sleep 600; }; : > once");
        let mut command = sandbox.command("ingest store a.warc --threads 1 --json".split(' '));
        let mut ingest = wait_until_stuck(&sandbox, command.stdout(Stdio::piped()).spawn().unwrap());
        assert_eq!(BufReader::new(ingest.stdout.as_mut().unwrap()).lines().take(32).count(), 32);
        if is_killed {
            ingest.kill().unwrap()
        } else {
            interrupt(&ingest)
        }
        assert!(!ingest.wait().unwrap().success());

        sandbox.write("spy.first", "");
        sandbox.spoil("a.warc");
        let printed = sandbox.run("ingest store a.warc").ending(0).stdout;
        assert_says(&printed, "2 added");
        assert_says(&printed, "32 unchanged.");
        assert_eq!(sandbox.json("list store"), sandbox.json("list unbroken"));
        assert_eq!(sandbox.json("clusters store"), sandbox.json("clusters unbroken"));
    }
}

#[test]
fn a_failure_that_may_pass_costs_no_item_and_is_tried_again() {
    let sandbox = with_clips(2);
    let write = |clip: u32| {
        sandbox.write("c/a.warc", [sandbox.response("x", clip), sandbox.response("y", 1)].concat());
        sandbox.copy(&format!("{clip}.mp4"), "c/b.mp4");
    };
    write(1);
    sandbox.crawl("c", 0);
    let before = column(&sandbox.json("list store"), "hash");

    write(2);
    sandbox.write("spy.first", KILL_FFMPEG);
    assert_says(&sandbox.run("ingest store c").ending(3).stdout, "1 unchanged, 2 failed (disturbed)");
    assert_eq!(column(&sandbox.json("list store"), "hash"), before);
    let failures = sandbox.json("list store --failed");
    assert_eq!(column(&failures, "name"), ["c/a.warc#http://a.test/x", "c/b.mp4"]);
    assert!(failures.iter().all(|failure| failure["may_pass"] == true));

    sandbox.write("spy.first", "");
    assert_eq!(sandbox.crawl("c", 0), ["c/a.warc#x updated", "c/a.warc#y unchanged", "c/b.mp4 updated"]);
    assert!(sandbox.json("list store --failed").is_empty());
}
