//! Runs the `simdb` tool in a folder of its own, on videos that ffmpeg makes up.

use std::ffi::OsStr;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

#[path = "../support/footage.rs"]
mod footage;
pub use footage::footage;

/// Notes each start of ffmpeg, runs the script `spy.first` if there is one, and hangs on a file whose name says so.
const FFMPEG_SPY: &str = r#"#!/bin/sh
echo >> "$0.starts"
[ -f "$0.first" ] && . "$0.first"
case "$*" in *hangs*) : > "$0.hanging"; exec sleep 600;; esac
exec ffmpeg "$@"
"#;

/// A filter graph for one piece of footage after another.
pub fn joined(first: &str, second: &str) -> String {
    format!("{first}[a];{second}[b];[a][b]concat")
}

/// The working folder of the tool. Its store is called `store`.
pub struct Sandbox {
    root: PathBuf,
    _folder: TempDir,
}

/// A finished run of the tool.
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Sandbox {
    pub fn new() -> Sandbox {
        let folder = tempfile::tempdir().unwrap();
        let sandbox = Sandbox { root: folder.path().canonicalize().unwrap(), _folder: folder };
        // Written by another process: a child that some other test forks meanwhile would keep the file busy.
        let written = Command::new("sh")
            .args(["-c", r#"printf %s "$0" > spy"#, FFMPEG_SPY])
            .current_dir(&sandbox.root)
            .status();
        assert!(written.unwrap().success());
        fs::set_permissions(sandbox.path("spy"), fs::Permissions::from_mode(0o755)).unwrap();
        sandbox
    }

    /// The absolute path of a file, whose folder is made if need be.
    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        let path = self.root.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    /// Renders a filter graph, in the format that the name's extension asks for.
    pub fn render(&self, name: &str, graph: &str) {
        let mut ffmpeg = Command::new("ffmpeg");
        ffmpeg.args(["-nostdin", "-v", "error", "-y", "-filter_complex", graph, "-q:v", "3"]);
        if name.ends_with(".mp4") {
            ffmpeg.args(["-c:v", "mpeg4"]);
        }
        assert!(ffmpeg.arg(self.path(name)).status().expect("these tests need ffmpeg").success());
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn copy(&self, from: &str, to: impl AsRef<Path>) {
        fs::copy(self.path(from), self.path(to)).unwrap();
    }

    pub fn rename(&self, from: &str, to: &str) {
        fs::rename(self.path(from), self.path(to)).unwrap();
    }

    pub fn command(&self, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_simdb"));
        command.args(arguments).current_dir(&self.root).env("SIMDB_FFMPEG", self.path("spy"));
        command.env_remove("CLICOLOR_FORCE");
        command
    }

    /// Runs a command line that has a space between arguments, and none inside them.
    pub fn run(&self, line: &str) -> Run {
        self.finished(self.command(line.split_whitespace()).output().unwrap())
    }

    /// The sandbox's own path is taken out of what was printed, so names are relative to it.
    pub fn finished(&self, output: Output) -> Run {
        let relative =
            |bytes| String::from_utf8(bytes).unwrap().replace(&format!("{}/", self.root.display()), "");
        Run { code: output.status.code(), stdout: relative(output.stdout), stderr: relative(output.stderr) }
    }

    /// Runs a command that must succeed, with `--json`.
    pub fn json(&self, line: &str) -> Vec<Value> {
        self.run(&format!("{line} --json")).ending(0).lines()
    }

    /// `NAME STATUS` for each input of an ingest that must end with this code.
    pub fn ingest(&self, arguments: &str, code: i32) -> Vec<String> {
        let lines = self.run(&format!("ingest store --json {arguments}")).ending(code).lines();
        lines.iter().map(|line| format!("{} {}", text(&line["name"]), text(&line["status"]))).collect()
    }

    pub fn stored(&self) -> Vec<String> {
        column(&self.json("list store"), "name")
    }

    /// The names in each cluster, the copy to keep first.
    pub fn clusters(&self, options: &str) -> Vec<Vec<String>> {
        let clusters = self.json(&format!("clusters store {options}"));
        clusters.iter().map(|cluster| column(cluster["items"].as_array().unwrap(), "name")).collect()
    }

    /// How often ffmpeg was started since this was last asked.
    pub fn ffmpeg_starts(&self) -> usize {
        let starts = fs::read(self.path("spy.starts")).unwrap_or_default().len();
        self.write("spy.starts", "");
        starts
    }
}

impl Run {
    #[track_caller]
    pub fn ending(self, code: i32) -> Run {
        assert_eq!(self.code, Some(code), "{}{}", self.stdout, self.stderr);
        self
    }

    pub fn lines(&self) -> Vec<Value> {
        self.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not text"))
}

pub fn column(lines: &[Value], key: &str) -> Vec<String> {
    lines.iter().map(|line| text(&line[key]).to_owned()).collect()
}

#[track_caller]
pub fn assert_says(printed: &str, words: &str) {
    assert!(printed.contains(words), "{words:?} is not in:\n{printed}");
}
