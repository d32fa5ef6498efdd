//! Files on Linux, macOS and their kin.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata, OpenOptions};
use std::io::{self, ErrorKind};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, fchown};
use std::path::{Path, PathBuf};

use memmap2::{Advice, Mmap};
use rustix::io::Errno;

/// Where temporary files are on a disk even if /tmp is in memory, unless the user has chosen a place.
#[cfg(feature = "ffmpeg")]
pub(crate) fn large_temporary_folder() -> Option<&'static Path> {
    std::env::var_os("TMPDIR").is_none().then_some(Path::new("/var/tmp"))
}

/// The path whose `as_encoded_bytes` these are.
pub(crate) fn path_from_bytes(bytes: &[u8]) -> PathBuf {
    OsStr::from_bytes(bytes).into()
}

/// Device and inode. Hard links share these.
pub(crate) fn file_id(file: &Metadata) -> Option<(u64, u64)> {
    Some((file.dev(), file.ino()))
}

/// Differs between any two files that exist, and stays with a file when it is renamed.
pub(crate) fn identity(path: &Path) -> io::Result<u128> {
    fs::metadata(path).map(|file| u128::from(file.dev()) << 64 | u128::from(file.ino()))
}

/// When the inode last changed, in seconds and nanoseconds. No program can set that back.
#[cfg(feature = "ffmpeg")]
pub(crate) fn touched(file: &Metadata) -> Option<(i64, i64)> {
    Some((file.ctime(), file.ctime_nsec()))
}

/// The room left on the drive of a folder, if that is known.
pub(crate) fn free_bytes(folder: &Path) -> Option<u64> {
    // Some network file systems report no blocks at all.
    let system = rustix::fs::statvfs(folder).ok().filter(|system| system.f_blocks > 0)?;
    Some(system.f_bavail.saturating_mul(system.f_frsize))
}

/// Makes the entries of a folder durable.
pub(crate) fn sync_folder(folder: &Path) -> io::Result<()> {
    match File::open(folder)?.sync_all() {
        // Some network and read-only file systems have no such call, and nothing for it to do.
        Err(cause) if matches!(cause.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
        outcome => outcome,
    }
}

/// Creates a file with the owner and permissions of `model`, as far as that is allowed.
pub(crate) fn create_like(model: &Metadata, path: &Path, options: &mut OpenOptions) -> io::Result<File> {
    let file = options.create(true).mode(model.mode() & 0o777).open(path)?;
    // Only root can give a file away, and some file systems have neither owners nor permissions.
    fchown(&file, Some(model.uid()), None).ok();
    fchown(&file, None, Some(model.gid())).ok();
    file.set_permissions(model.permissions()).ok();
    Ok(file)
}

/// Advises whether a page that is not in memory should bring its neighbours along.
pub(crate) fn set_read_ahead(map: &Mmap, is_on: bool) {
    map.advise(if is_on { Advice::Normal } else { Advice::Random }).ok();
}

/// Whether the file system cannot lock, as NFS answers when it runs without its lock service.
pub(crate) fn lacks_locks(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::NOLCK)
}

/// Whether symbolic links led in a circle.
#[cfg(feature = "ffmpeg")]
pub(crate) fn is_link_circle(error: &io::Error) -> bool {
    Errno::from_io_error(error) == Some(Errno::LOOP)
}
