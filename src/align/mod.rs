//! The stretches of time that two timed sets share.

mod spans;

pub use spans::Span;
pub(crate) use spans::Spans;
