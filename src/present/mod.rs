//! Results as words and as JSON, for the command line and the web page alike.

pub mod json;
pub mod text;
pub mod wording;
