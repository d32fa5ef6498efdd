//! Plots, as SVG files.

mod canvas;
mod curves;
mod file;
mod layout;
mod sets;

pub use self::{
    curves::{Curve, precision_recall},
    file::PlotFile,
    sets::SetsPlot,
};
