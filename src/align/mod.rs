//! The stretches of time that two timed sets share.

mod line;
mod spans;

pub(crate) use line::{COLUMNS_PER_SAMPLE, Line, best_line, best_run, best_run_and_sum};
pub use spans::Span;
pub(crate) use spans::Spans;
