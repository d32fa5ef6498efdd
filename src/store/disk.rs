//! Every call that a store makes to the file system.

use std::fs::{self, File, OpenOptions, TryLockError};
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};

use redb::{Builder, Database, DatabaseError, ReadOnlyDatabase};

/// A file's bytes, aligned to 16 and readable for as long as the value lives.
pub(crate) type Mapping = Box<dyn AsRef<[u8]> + Send + Sync>;

/// Differs between any two files that exist or are open, and stays with a file when it is renamed.
pub(crate) type FileIdentity = u128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Read,
    Write,
    /// Write, and create the file if there is none.
    Create,
}

/// A file system. A simulated one can fail any call, or forget whatever was not synced.
pub(crate) trait Disk: Send + Sync {
    /// Creates the folder and its parents, durably. It may exist already.
    fn create_folder(&self, folder: &Path) -> io::Result<()>;
    /// Removes an empty folder.
    fn remove_folder(&self, folder: &Path) -> io::Result<()>;
    /// The room that is left for files in a folder, where the system tells.
    fn free_bytes(&self, folder: &Path) -> Option<u64>;
    /// The names in a folder, those of its subfolders included.
    fn list(&self, folder: &Path) -> io::Result<Vec<String>>;
    /// Makes the folder's entries durable.
    fn sync_folder(&self, folder: &Path) -> io::Result<()>;
    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn DiskFile>>;
    fn identity(&self, path: &Path) -> io::Result<FileIdentity>;
    /// Moves a file, perhaps to another folder, in place of any that is there.
    fn rename(&self, from: &Path, to: &Path) -> io::Result<()>;
    fn remove(&self, path: &Path) -> io::Result<()>;
    /// Opens a catalog for writing, on this disk's own `redb::StorageBackend`.
    fn open_catalog(&self, builder: &Builder, path: &Path, access: Access)
    -> Result<Database, DatabaseError>;
    fn read_catalog(&self, builder: &Builder, path: &Path) -> Result<ReadOnlyDatabase, DatabaseError>;
}

/// An open file of a [`Disk`].
pub(crate) trait DiskFile: Send + Sync {
    fn len_bytes(&self) -> io::Result<u64>;
    fn write_at(&mut self, offset_bytes: u64, bytes: &[u8]) -> io::Result<()>;
    fn truncate(&mut self, len_bytes: u64) -> io::Result<()>;
    fn sync(&mut self) -> io::Result<()>;
    /// Maps the first `len_bytes`, which the caller has checked that the file has.
    fn map(&self, len_bytes: u64) -> io::Result<Mapping>;
    /// Takes an exclusive lock until the file is closed. False if someone else holds it.
    fn try_lock(&self) -> io::Result<bool>;
}

/// The operating system's files.
pub(crate) struct OsDisk;

impl Disk for OsDisk {
    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        let folder = std::path::absolute(folder)?;
        let new: Vec<PathBuf> = folder.ancestors().take_while(|up| !up.exists()).map(Into::into).collect();
        fs::create_dir_all(&folder)?;
        new.iter().filter_map(|folder| folder.parent()).try_for_each(|parent| self.sync_folder(parent))
    }

    fn remove_folder(&self, folder: &Path) -> io::Result<()> {
        fs::remove_dir(folder)
    }

    #[cfg(unix)]
    fn free_bytes(&self, folder: &Path) -> Option<u64> {
        // Some network file systems report no blocks at all.
        let system = rustix::fs::statvfs(folder).ok().filter(|system| system.f_blocks > 0)?;
        Some(system.f_bavail.saturating_mul(system.f_frsize))
    }

    #[cfg(not(unix))]
    fn free_bytes(&self, _: &Path) -> Option<u64> {
        None
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<String>> {
        fs::read_dir(folder)?.map(|entry| Ok(entry?.file_name().to_string_lossy().into_owned())).collect()
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        // Only Unix can open a folder as a file; NTFS journals its entries.
        if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
    }

    fn open(&self, path: &Path, access: Access) -> io::Result<Box<dyn DiskFile>> {
        let (write, create) = (access != Access::Read, access == Access::Create);
        Ok(Box::new(OpenOptions::new().read(true).write(write).create(create).truncate(false).open(path)?))
    }

    #[cfg(unix)]
    fn identity(&self, path: &Path) -> io::Result<FileIdentity> {
        use std::os::unix::fs::MetadataExt;
        fs::metadata(path).map(|file| u128::from(file.dev()) << 64 | u128::from(file.ino()))
    }

    #[cfg(not(unix))]
    fn identity(&self, path: &Path) -> io::Result<FileIdentity> {
        use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
        let file = same_file::Handle::from_path(path)?;
        Ok(BuildHasherDefault::<DefaultHasher>::new().hash_one(file).into())
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path) -> io::Result<()> {
        fs::remove_file(path)
    }

    fn open_catalog(
        &self,
        builder: &Builder,
        path: &Path,
        access: Access,
    ) -> Result<Database, DatabaseError> {
        if access == Access::Create { builder.create(path) } else { builder.open(path) }
    }

    fn read_catalog(&self, builder: &Builder, path: &Path) -> Result<ReadOnlyDatabase, DatabaseError> {
        builder.open_read_only(path)
    }
}

impl DiskFile for File {
    fn len_bytes(&self) -> io::Result<u64> {
        Ok(self.metadata()?.len())
    }

    fn write_at(&mut self, offset_bytes: u64, bytes: &[u8]) -> io::Result<()> {
        self.seek(SeekFrom::Start(offset_bytes))?;
        self.write_all(bytes)
    }

    fn truncate(&mut self, len_bytes: u64) -> io::Result<()> {
        self.set_len(len_bytes)
    }

    fn sync(&mut self) -> io::Result<()> {
        self.sync_data()
    }

    #[allow(unsafe_code)]
    fn map(&self, len_bytes: u64) -> io::Result<Mapping> {
        let len_bytes = usize::try_from(len_bytes).map_err(io::Error::other)?;
        // SAFETY: the mapped bytes never change. They are either committed, and no writer touches or cuts
        // off committed bytes, or they belong to the writer that maps them, which only appends.
        Ok(Box::new(unsafe { memmap2::MmapOptions::new().len(len_bytes).map(self)? }))
    }

    fn try_lock(&self) -> io::Result<bool> {
        match File::try_lock(self) {
            Ok(()) => Ok(true),
            Err(TryLockError::WouldBlock) => Ok(false),
            Err(TryLockError::Error(cause)) => Err(cause),
        }
    }
}
