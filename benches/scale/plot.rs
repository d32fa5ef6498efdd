//! Curves in the text form that tools/plots.py draws.

use std::fmt::Write;
use std::fs;

use crate::Result;
use crate::generator::folder;

/// Panels side by side, each with its series.
#[derive(Default)]
pub struct Plot(String);

impl Plot {
    /// Starts a panel. An axis whose label ends in " (log)" is logarithmic.
    pub fn panel(&mut self, title: &str, x_label: &str, y_label: &str) {
        self.0 += &format!("# {title}\t{x_label}\t{y_label}\n");
    }

    pub fn series(&mut self, name: &str, points: impl IntoIterator<Item = (f64, f64)>) {
        for (x, y) in points {
            writeln!(self.0, "{name}\t{x:.4e}\t{y:.4e}").expect("a string takes any text");
        }
    }

    /// Writes plots/NAME.tsv in the benchmarks' folder.
    pub fn save(&self, name: &str) -> Result<()> {
        let plots = folder()?.join("plots");
        fs::create_dir_all(&plots)?;
        Ok(fs::write(plots.join(name).with_extension("tsv"), &self.0)?)
    }
}
