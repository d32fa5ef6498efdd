//! Temporary files with room for a whole video.

use std::fs::File;
use std::io;

use crate::platform::files;

/// A file with no name, so that it goes when its last descriptor does, however the process ends.
pub(crate) fn spool() -> io::Result<File> {
    let on_disk = files::large_temporary_folder().and_then(|folder| tempfile::tempfile_in(folder).ok());
    on_disk.map_or_else(tempfile::tempfile, Ok).map_err(explain)
}

/// Says that an error is the spool's, not the input's.
pub(crate) fn explain(error: io::Error) -> io::Error {
    let message =
        format!("cannot write a temporary file: {error}; set TMPDIR to a folder with room for one video");
    io::Error::new(error.kind(), message)
}
