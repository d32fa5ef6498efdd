//! Paths from standard input.

use std::io::{self, BufRead};
use std::path::PathBuf;

use crate::Name;

/// One path a line, or between NULs. A path is bytes, and need not be text.
pub fn read(is_null_separated: bool) -> Result<Vec<PathBuf>, String> {
    let mut paths = Vec::new();
    for line in io::stdin().lock().split(if is_null_separated { 0 } else { b'\n' }) {
        let line = line.map_err(|cause| format!("cannot read the paths from standard input: {cause}"))?;
        if line.contains(&0) {
            return Err("standard input has a NUL byte in it; it is read as a list of paths, so add -0 or name the file".into());
        }
        let path = line.strip_suffix(b"\r").filter(|_| !is_null_separated).unwrap_or(&line);
        paths.extend((!path.is_empty()).then(|| Name::from(path).to_path_buf()));
    }
    Ok(paths)
}
