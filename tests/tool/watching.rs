//! A folder that a crawler is filling.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use serde_json::Value;

use super::crawls::with_clips;
use super::interruption::interrupt;
use super::sandbox::{footage, text};

/// A watch never ends by itself, not even when its test fails.
struct Watcher(Child);

impl Drop for Watcher {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}

#[test]
fn a_watch_takes_what_comes_and_outlasts_its_drive() {
    let sandbox = with_clips(2);
    sandbox.copy("1.mp4", "drive/a.mp4");
    let mut command = sandbox.command("ingest store drive --watch --interval 0.05 --json".split(' '));
    let mut watcher = Watcher(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(watcher.0.stdout.take().unwrap()).lines();
    let mut expect = |ending: &str| {
        let line: Value = serde_json::from_str(&lines.next().unwrap().unwrap()).unwrap();
        let line = format!("{} {}", text(&line["name"]), text(&line["status"]));
        assert!(line.ends_with(ending), "{line}");
    };
    expect("a.mp4 added");
    for (page, clip) in [("x", 2), ("y", 1)] {
        sandbox.append("drive/b.warc", &sandbox.response(page, clip));
        expect(&format!("/{page} added"));
    }
    sandbox.write("drive/a.info.json", r#"{"title": "Cat"}"#);
    expect("a.mp4 updated");

    sandbox.rename("drive", "away");
    sandbox.copy("2.mp4", "away/c.mp4");
    assert_eq!(sandbox.stored().len(), 3);
    sandbox.rename("away", "drive");
    expect("c.mp4 added");

    // A file that is renamed while it is read has not failed.
    sandbox.render("3.mp4", &footage(3, 2));
    sandbox.write("spy.first", "mv drive/d.open drive/d.mp4 2> /dev/null");
    sandbox.rename("3.mp4", "drive/d.open");
    expect("d.mp4 added");

    // Nor, in the end, has one whose writer only paused.
    sandbox.write("spy.first", "");
    let (file, record) = (std::fs::read(sandbox.path("1.mp4")).unwrap(), sandbox.response("z", 2));
    for (name, bytes, item) in [("drive/e.mp4", file, "e.mp4"), ("drive/b.warc", record, "/z")] {
        let (early, late) = bytes.split_at(bytes.len() / 2);
        sandbox.append(name, early);
        expect(&format!("{item} failed"));
        if name.ends_with("warc") {
            // The record that is cut off.
            expect(" failed");
        }
        sandbox.append(name, late);
        expect(&format!("{item} added"));
    }

    interrupt(&watcher.0);
    assert_eq!(watcher.0.wait().unwrap().code(), Some(0));
    assert_eq!(sandbox.stored().len(), 7);
}
