//! What `std` cannot ask of files and drives in the same way everywhere.

#[cfg(target_os = "linux")]
mod linux;
#[cfg(any(test, not(unix)))]
mod portable;
#[cfg(all(test, unix))]
mod tests;
#[cfg(unix)]
mod unix;

#[cfg(target_os = "linux")]
pub(crate) use linux::volume_of;
#[cfg(not(unix))]
pub(crate) use portable::*;
#[cfg(unix)]
pub(crate) use unix::*;

/// Only Linux tells which file system a folder is the top of.
#[cfg(not(target_os = "linux"))]
pub(crate) fn volume_of(_top: &std::path::Path) -> std::io::Result<Option<String>> {
    Ok(None)
}

/// Reads from `offset_bytes` on, wherever other readers of the same open file are.
#[cfg(feature = "ffmpeg")]
pub(crate) fn read_at(file: &std::fs::File, buffer: &mut [u8], offset_bytes: u64) -> std::io::Result<usize> {
    #[cfg(unix)]
    return std::os::unix::fs::FileExt::read_at(file, buffer, offset_bytes);
    #[cfg(windows)]
    return std::os::windows::fs::FileExt::seek_read(file, buffer, offset_bytes);
}
