//! `clusters --redundant`. A wrong line in its list loses someone's data.

mod files;
mod picture;
mod sound;

use std::collections::BTreeMap;
use std::process::Command;

use super::sandbox::{Sandbox, assert_says, footage};

const LISTED: &str = "listed";

/// A sandbox with `kept.mkv`: six seconds in colour.
fn with_kept() -> Sandbox {
    let sandbox = Sandbox::new();
    let graph = format!("{},geq=lum='lum(X,Y)':cb='100+X/2':cr='170-Y',scale=320:240", footage(1, 6));
    sandbox.render("kept.mkv", &graph);
    sandbox
}

/// Runs ffmpeg in the sandbox. There is a space between arguments, and none inside them.
fn make(sandbox: &Sandbox, name: &str, arguments: &str) {
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.args(["-nostdin", "-v", "error", "-y"]).args(arguments.split_whitespace()).arg(name);
    assert!(ffmpeg.current_dir(sandbox.path(".")).status().unwrap().success(), "{arguments}");
}

/// Makes a file from `kept.mkv`, with another codec.
fn edit(sandbox: &Sandbox, name: &str, arguments: &str) {
    make(sandbox, name, &format!("-i kept.mkv {arguments} -c:v mpeg2video -q:v 5"));
}

/// Ingests the files, has `kept` kept, and checks that each is [`LISTED`] or withheld with these words.
#[track_caller]
fn assert_outcomes(sandbox: &Sandbox, kept: &str, expected: &[(&str, &str)]) {
    let names: Vec<&str> = expected.iter().map(|(name, _)| *name).collect();
    sandbox.ingest(&format!("{kept} {}", names.join(" ")), 0);
    sandbox.run(&format!("mark store {kept} --keep")).ending(0);
    assert_listing(sandbox, "", expected);
}

#[track_caller]
fn assert_listing(sandbox: &Sandbox, options: &str, expected: &[(&str, &str)]) {
    let run = sandbox.run(&format!("clusters store --redundant --verbose {options}")).ending(0);
    let withheld = run.stderr.lines().filter_map(|line| line.strip_prefix("withheld ")?.split_once(": "));
    let outcomes: BTreeMap<_, _> = withheld.chain(run.stdout.lines().map(|name| (name, LISTED))).collect();
    let is_met = |(name, words): &(&str, &str)| outcomes.get(name).is_some_and(|it| it.contains(words));
    let unmet: Vec<_> = expected.iter().filter(|it| !is_met(it)).collect();
    assert!(unmet.is_empty() && outcomes.len() == expected.len(), "expected {unmet:?} in {outcomes:#?}");
    let listed = expected.iter().filter(|(_, words)| *words == LISTED).count();
    assert_says(&run.stderr, &format!("{listed} redundant file"));
}
