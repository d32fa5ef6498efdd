//! Plots, as SVG files.

mod canvas;
mod curves;
mod layout;
mod sets;

pub use self::{
    curves::{Curve, precision_recall},
    sets::SetsPlot,
};
