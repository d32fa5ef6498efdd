//! The file that a plot or a report goes to.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::cli::exit::Result;
use crate::present::text;

struct Kind {
    noun: &'static str,
    example: &'static str,
    /// How any document of the format starts.
    plain_start: &'static str,
    /// What takes its place, by which the file is told from a user's own.
    marked_start: &'static str,
}

const PLOT: Kind = Kind {
    noun: "plot",
    example: "plot.svg",
    plain_start: "<svg ",
    marked_start: r#"<svg class="simdb-plot" "#,
};
const REPORT: Kind = Kind {
    noun: "report",
    example: "report.html",
    plain_start: "<!DOCTYPE html>",
    marked_start: "<!DOCTYPE html><!-- simdb-report -->",
};

/// A path at which there is nothing to lose: no file, an empty one, or an earlier one of its kind. Make it before any
/// slow work.
pub struct OwnFile<'a> {
    path: &'a Path,
    kind: Kind,
}

impl<'a> OwnFile<'a> {
    pub fn plot(path: &'a Path) -> Result<OwnFile<'a>> {
        OwnFile { path, kind: PLOT }.checked()
    }

    pub fn report(path: &'a Path) -> Result<OwnFile<'a>> {
        OwnFile { path, kind: REPORT }.checked()
    }

    pub fn write(self, document: &str) -> Result {
        // A file may have come since the slow work began.
        let file = self.checked()?;
        let marked = document.replacen(file.kind.plain_start, file.kind.marked_start, 1);
        Ok(fs::write(file.path, marked).map_err(|cause| file.error(cause))?)
    }

    fn checked(self) -> Result<OwnFile<'a>> {
        let (path, Kind { noun, example, .. }) = (self.path, &self.kind);
        let cause = if path.is_dir() {
            format!("it is a folder; give a file such as {example}")
        } else if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            "its folder does not exist; make that first".into()
        } else if path.metadata().is_ok_and(|metadata| metadata.len() > 0) && !self.is_marked() {
            format!("it exists, and is no {noun} of simdb's; give another name")
        } else {
            return Ok(self);
        };
        Err(self.error(cause).into())
    }

    fn is_marked(&self) -> bool {
        let mut start = vec![0; self.kind.marked_start.len()];
        File::open(self.path).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == self.kind.marked_start.as_bytes()
    }

    fn error(&self, cause: impl std::fmt::Display) -> String {
        text::plain(format_args!("cannot write the {} {}: {cause}", self.kind.noun, self.path.display()))
    }
}
