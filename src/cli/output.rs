//! Results go to standard output, and messages to standard error. Neither ever panics.

use std::fmt::Display;
use std::io::{self, BufWriter, Stdout, Write};

use serde::Serialize;

use crate::present::{json, sheet};

/// Standard output has failed.
#[derive(Debug, thiserror::Error)]
#[error("cannot write the results: {0}")]
pub struct WriteError(#[from] io::Error);

impl WriteError {
    /// Whether the reader has simply seen enough, as `head` does.
    pub fn is_closed_pipe(&self) -> bool {
        self.0.kind() == io::ErrorKind::BrokenPipe
    }
}

pub struct Output {
    stdout: BufWriter<Stdout>,
    /// Whether the results are all that the command is for. If not, its work and its status outlast a closed pipe.
    pub needs_reader: bool,
    pub is_json: bool,
    pub is_csv: bool,
}

impl Output {
    pub fn new(is_json: bool) -> Output {
        Output { stdout: BufWriter::new(io::stdout()), needs_reader: false, is_json, is_csv: false }
    }

    pub fn line(&mut self, line: impl Display) -> Result<(), WriteError> {
        self.write(|stdout| writeln!(stdout, "{line}"))
    }

    pub fn bytes(&mut self, bytes: &[u8]) -> Result<(), WriteError> {
        self.write(|stdout| stdout.write_all(bytes))
    }

    pub fn json(&mut self, object: &impl Serialize) -> Result<(), WriteError> {
        self.line(json::text(object).map_err(io::Error::from)?)
    }

    /// One row of CSV.
    pub fn csv(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> Result<(), WriteError> {
        self.bytes(&sheet::row(cells)?)
    }

    pub fn flush(&mut self) -> Result<(), WriteError> {
        self.write(Write::flush)
    }

    fn write(
        &mut self,
        write: impl FnOnce(&mut BufWriter<Stdout>) -> io::Result<()>,
    ) -> Result<(), WriteError> {
        match write(&mut self.stdout).map_err(WriteError) {
            Err(error) if error.is_closed_pipe() && !self.needs_reader => Ok(()),
            written => written,
        }
    }
}

/// Writes a message. If standard error is closed, there is nobody left to tell.
pub fn note(message: impl Display) {
    writeln!(io::stderr(), "{message}").ok();
}
