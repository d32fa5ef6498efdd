//! How a command ends.

use std::error::Error;

use crate::MeasureError;
use crate::cli::output::{WriteError, note};
use crate::present::options::Usage;
use crate::present::text::plain;

pub type Result<T = ()> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The end of a command that did not fail.
#[derive(Clone, Copy)]
pub enum Exit {
    Done = 0,
    SomeInputsFailed = 3,
    Interrupted = 130,
}

impl Exit {
    pub fn after(failed_inputs: usize) -> Exit {
        if failed_inputs == 0 { Exit::Done } else { Exit::SomeInputsFailed }
    }
}

pub fn finish(result: Result<Exit>) -> u8 {
    match result {
        Ok(exit) => exit as u8,
        Err(error) if error.downcast_ref().is_some_and(WriteError::is_closed_pipe) => Exit::Done as u8,
        Err(error) => {
            note(format_args!("{} {}", console::style("error:").for_stderr().red().bold(), plain(&error)));
            if let Some(MeasureError::TooManyPoints { limit, .. }) = measure_error(&*error) {
                note(format_args!("Add `--sample {limit}`, or choose a cheaper measure."));
            }
            if error.is::<Usage>() { 2 } else { 1 }
        }
    }
}

fn measure_error<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a MeasureError> {
    match error.downcast_ref() {
        Some(crate::Error::Measure(error)) => Some(error),
        _ => error.downcast_ref(),
    }
}
