//! The file that a plot goes to.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use crate::cli::exit::Result;
use crate::present::text;

/// How each plot starts, by which it is told from a user's own file.
const START: &str = r#"<svg class="simdb-plot" "#;

/// A path at which there is nothing to lose: no file, an empty one, or an earlier plot.
pub struct PlotFile<'a>(&'a Path);

impl<'a> PlotFile<'a> {
    /// Call it before any slow work.
    pub fn new(path: &'a Path) -> Result<PlotFile<'a>> {
        let file = PlotFile(path);
        if path.is_dir() {
            return Err(file.error("it is a folder; give a file such as plot.svg").into());
        }
        if path.parent().is_some_and(|folder| !folder.as_os_str().is_empty() && !folder.is_dir()) {
            return Err(file.error("its folder does not exist; make that first").into());
        }
        if path.metadata().is_ok_and(|metadata| metadata.len() > 0) && !file.is_plot() {
            return Err(file.error("it exists, and is no plot of simdb's; give another name").into());
        }
        Ok(file)
    }

    pub fn write(&self, svg: &str) -> Result {
        Ok(fs::write(self.0, svg.replacen("<svg ", START, 1)).map_err(|cause| self.error(cause))?)
    }

    fn is_plot(&self) -> bool {
        let mut start = [0; START.len()];
        File::open(self.0).and_then(|mut file| file.read_exact(&mut start)).is_ok()
            && start == START.as_bytes()
    }

    fn error(&self, cause: impl std::fmt::Display) -> String {
        text::plain(format_args!("cannot write the plot {}: {cause}", self.0.display()))
    }
}
