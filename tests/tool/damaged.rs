//! A small run of `tools/damaged.py`, on the files that it makes itself.

use std::process::Command;

#[test]
fn damaged_videos_and_archives_do_no_harm() {
    let mut script = Command::new("python3");
    script.args(["-B", concat!(env!("CARGO_MANIFEST_DIR"), "/tools/damaged.py")]);
    script.args(["--count", "24", "--shared", "none", "--simdb", env!("CARGO_BIN_EXE_simdb")]);
    let output = script.output().expect("python3 is needed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
