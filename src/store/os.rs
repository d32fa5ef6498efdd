//! The operating system's files.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::Path;

use redb::backends::FileBackend;
use redb::{BackendError, StorageBackend};

use super::disk::{Access, Disk, DiskFile, FileIdentity, Mapped, Mapping, Sharing, Span};
use super::early_sync::EarlySync;
use super::permissions;
use crate::platform::files;

pub(crate) struct OsDisk;

impl Disk for OsDisk {
    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        let folder = std::path::absolute(folder)?;
        let new_count = folder.ancestors().take_while(|up| !up.exists()).count();
        fs::create_dir_all(&folder)?;
        // A folder that exists may be left by a run that was killed before this sync.
        for parent in folder.ancestors().skip(1).take(new_count.max(1)) {
            match self.sync_folder(parent) {
                Err(cause) if cause.kind() == ErrorKind::PermissionDenied => {}
                outcome => outcome?,
            }
        }
        Ok(())
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        fs::remove_dir(folder)
    }

    fn free_bytes(&self, folder: &Path) -> Option<u64> {
        files::free_bytes(folder)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        files::sync_folder(folder)
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn DiskFile>> {
        let mut options = OpenOptions::new();
        let file = match options.read(true).write(access != Access::Read).open(path) {
            Err(cause) if cause.kind() == ErrorKind::NotFound && access == Access::Create => {
                permissions::create(path, &mut options)?
            }
            file => file?,
        };
        Ok(Box::new(OsFile {
            portable: FileBackend::new(file.try_clone()?),
            file,
            early_sync: EarlySync::default(),
        }))
    }

    fn identity(&self, path: &Path) -> io::Result<FileIdentity> {
        files::identity(path)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }
}

struct OsFile {
    file: File,
    /// The same open file. redb has positioned I/O and locks on ranges for each system, and `std` has not.
    portable: FileBackend,
    early_sync: EarlySync,
}

impl DiskFile for OsFile {
    fn len_bytes(&self) -> io::Result<u64> {
        Ok(self.file.metadata()?.len())
    }

    fn read_at(&self, offset_bytes: u64, bytes: &mut [u8]) -> io::Result<()> {
        Ok(self.portable.read(offset_bytes, bytes)?)
    }

    fn write_at(&self, offset_bytes: u64, bytes: &[u8]) -> io::Result<()> {
        self.portable.write(offset_bytes, bytes)?;
        self.early_sync.after_write(&self.file, bytes.len());
        Ok(())
    }

    fn truncate(&self, len_bytes: u64) -> io::Result<()> {
        self.file.set_len(len_bytes)
    }

    fn sync(&self) -> io::Result<()> {
        self.early_sync.finish()?;
        self.file.sync_data()
    }

    #[allow(unsafe_code)]
    fn map(&self, len_bytes: u64) -> io::Result<Mapping> {
        let len_bytes = usize::try_from(len_bytes).map_err(io::Error::other)?;
        // SAFETY: the mapped bytes never change. They are either committed, and no writer touches or cuts
        // off committed bytes, or they belong to the writer that maps them, which only appends.
        Ok(Box::new(unsafe { memmap2::MmapOptions::new().len(len_bytes).map(&self.file)? }))
    }

    fn try_lock(&self, (start, end): Span, sharing: Sharing) -> io::Result<bool> {
        match sharing {
            Sharing::Shared => self.portable.try_lock_shared_range(start, end),
            Sharing::Exclusive => self.portable.try_lock_range(start, end),
        }
        .map_err(lock_error)
    }

    fn lock(&self, (start, end): Span, sharing: Sharing) -> io::Result<()> {
        match sharing {
            Sharing::Shared => self.portable.lock_shared_range(start, end),
            Sharing::Exclusive => self.portable.lock_range(start, end),
        }
        .map_err(lock_error)
    }

    fn unlock(&self, (start, end): Span) -> io::Result<()> {
        self.portable.unlock_range(start, end).map_err(lock_error)
    }

    fn is_locked(&self, (start, end): Span) -> io::Result<bool> {
        self.portable.query_lock_range(start, end).map_err(lock_error)
    }
}

impl Mapped for memmap2::Mmap {
    fn set_read_ahead(&self, is_on: bool) {
        files::set_read_ahead(self, is_on);
    }
}

impl Drop for OsFile {
    /// A map of the file, or a child process that is just starting, would keep the locks past the close.
    fn drop(&mut self) {
        self.portable.close().ok();
    }
}

fn lock_error(error: BackendError) -> io::Error {
    let error = io::Error::from(error);
    if files::lacks_locks(&error) { ErrorKind::Unsupported.into() } else { error }
}
