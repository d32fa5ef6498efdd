//! Temporary files for bytes that the archive does not hold plain.

use std::env;
use std::fs::File;
use std::io;

/// Where temporary files are on a disk even if /tmp is in memory.
const LARGE_FILES: &str = "/var/tmp";

/// A file with no name, so that it goes when its last descriptor does, however the process ends.
pub(super) fn spool() -> io::Result<File> {
    let is_left_to_us = cfg!(unix) && env::var_os("TMPDIR").is_none();
    let on_disk = is_left_to_us.then(|| tempfile::tempfile_in(LARGE_FILES).ok()).flatten();
    on_disk.map_or_else(tempfile::tempfile, Ok).map_err(explain)
}

/// Says that an error is the spool's, not the archive's.
pub(super) fn explain(error: io::Error) -> io::Error {
    let message =
        format!("cannot write a temporary file: {error}; set TMPDIR to a folder with room for one video");
    io::Error::new(error.kind(), message)
}
