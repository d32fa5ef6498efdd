//! What tells one drive from another, across mounts and reboots.
//!
//! A device number does not: the system gives it to whichever drive comes first.

use std::path::Path;
use std::time::UNIX_EPOCH;
use std::{fs, io};

use crate::platform::files;

/// The identity of the file system that holds a folder, if anything lasting is known of it.
pub(super) fn volume_of(folder: &Path) -> io::Result<Option<String>> {
    let folder = folder.canonicalize()?;
    let top = top_of(&folder, Path::new(""))?;
    if let Some(volume) = files::volume_of(top)? {
        return Ok(Some(volume));
    }
    // The top folder is made when the drive is formatted.
    let born = fs::metadata(top)?.created().ok().and_then(|time| time.duration_since(UNIX_EPOCH).ok());
    Ok(born.filter(|born| !born.is_zero()).map(|born| format!("born:{}", born.as_nanos())))
}

/// The highest folder on the way from `folder` up to `limit` that is on the same device.
pub(super) fn top_of<'a>(folder: &'a Path, limit: &Path) -> io::Result<&'a Path> {
    let device = device_of(folder)?;
    let is_on_it = |above: &&Path| above.starts_with(limit) && device_of(above).is_ok_and(|it| it == device);
    Ok(folder.ancestors().take_while(is_on_it).last().unwrap_or(folder))
}

/// Good only for as long as the drive stays mounted.
pub(super) fn device_of(path: &Path) -> io::Result<Option<u64>> {
    Ok(files::file_id(&fs::metadata(path)?).map(|(device, _)| device))
}
