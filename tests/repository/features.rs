//! What the features pull in. `tools/lint` compiles each of them alone.

use std::process::Command;

use crate::root;

/// The crates of the command line, of HTTP and of archives.
const HEAVY: [&str; 12] = [
    "clap",
    "indicatif",
    "signal-hook",
    "axum",
    "hyper",
    "tokio",
    "http",
    "httparse",
    "url",
    "tar",
    "zip",
    "flate2",
];

fn heavy_crates(features: &str) -> Vec<&'static str> {
    let mut tree = Command::new(env!("CARGO"));
    tree.args("tree --locked --no-default-features --package simdb --edges normal --prefix none".split(' '));
    let output = tree.args(["--features", features]).current_dir(root()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    HEAVY.into_iter().filter(|&name| tree.lines().any(|line| line.split(' ').next() == Some(name))).collect()
}

#[test]
fn only_the_tool_needs_the_heavy_crates() {
    assert_eq!(heavy_crates("cli"), HEAVY);
    assert_eq!([heavy_crates(""), heavy_crates("ffmpeg")], [[""; 0]; 2]);
}
