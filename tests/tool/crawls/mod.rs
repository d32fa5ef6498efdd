//! Archives that are kept for years: they grow, change and move, and runs over them are broken off.

mod changes;
mod forgetting;
mod resuming;
mod revisits;
mod shares;
mod sidecars;

use std::fs::{self, File};
use std::io::Write;
use std::process::Command;

use super::sandbox::{Sandbox, footage};

/// A sandbox with the videos `1.mp4`, `2.mp4` and so on.
pub fn with_clips(count: u32) -> Sandbox {
    let sandbox = Sandbox::new();
    (1..=count).for_each(|seed| sandbox.render(&format!("{seed}.mp4"), &footage(seed, 2)));
    sandbox
}

fn record(kind: &str, page: &str, digest: &str, body: &[u8]) -> Vec<u8> {
    let http = "HTTP/1.1 200 OK\r\nContent-Type: video/mp4\r\n\r\n";
    let head = format!(
        "WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://a.test/{page}\r\n\
         WARC-Date: 2020-01-02T03:04:05Z\r\nWARC-Payload-Digest: sha1:{digest:A<32}\r\n\
         Content-Type: application/http; msgtype=response\r\nContent-Length: {}\r\n\r\n{http}",
        http.len() + body.len()
    );
    [head.as_bytes(), body, b"\r\n\r\n"].concat()
}

impl Sandbox {
    /// A WARC record of one of the clips.
    pub fn response(&self, page: &str, clip: u32) -> Vec<u8> {
        record("response", page, &digest(clip), &fs::read(self.path(format!("{clip}.mp4"))).unwrap())
    }

    pub fn append(&self, name: &str, bytes: &[u8]) {
        File::options().append(true).create(true).open(self.path(name)).unwrap().write_all(bytes).unwrap();
    }

    /// Like [`Sandbox::ingest`], without the site in each name.
    fn crawl(&self, arguments: &str, code: i32) -> Vec<String> {
        self.ingest(arguments, code).iter().map(|line| line.replace("http://a.test/", "")).collect()
    }

    /// Spoils a file's first bytes where no stamp shows it, so that any reading of them would tell.
    fn spoil(&self, name: &str) {
        let mut file = File::options().write(true).open(self.path(name)).unwrap();
        let modified = file.metadata().unwrap().modified().unwrap();
        file.write_all(b"WARC/1.0\r\nspoiled\r\n\r\n").unwrap();
        file.set_modified(modified).unwrap();
    }

    fn tar(&self, archive: &str, members: &str) {
        let mut tar = Command::new("tar");
        tar.arg("-cf").arg(self.path(archive)).arg("-C").arg(self.path("")).args(members.split(' '));
        assert!(tar.env("COPYFILE_DISABLE", "1").status().unwrap().success());
    }
}

fn digest(clip: u32) -> String {
    (clip + 1).to_string()
}

fn revisit(page: &str, clip: u32) -> Vec<u8> {
    record("revisit", page, &digest(clip), b"")
}

fn page(page: &str) -> Vec<u8> {
    record("response", page, "B", b"<html>Not found</html>")
}
