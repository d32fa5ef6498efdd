//! What the command line and the server share: the options that they take, and results as words, JSON and CSV.

pub mod json;
pub mod key;
pub mod mark;
pub mod options;
pub mod redundant;
pub mod sheet;
pub mod text;
pub mod wording;
