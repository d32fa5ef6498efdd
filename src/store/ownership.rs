//! Tells the store's files from a user's that only have such a name. Those are never deleted or written to.

use std::io::ErrorKind;

use super::disk::Access;
use super::folder::Folder;
use super::record::UNIT_BYTES;
use super::{Result, StoreError};

/// How both a column and a catalog start.
const MARK: &[u8] = b"simdb";

impl Folder {
    /// Whether there is something of this name that simdb did not write. A crash may have left one of its own
    /// files empty, or with only the room for its header.
    pub(super) fn is_foreign(&self, name: &str) -> Result<bool> {
        let path = self.path.join(name);
        let is_marked = self.disk.open(&path, Access::Read).and_then(|file| {
            let len_bytes = file.len_bytes()?;
            let mut start = vec![0; len_bytes.min(MARK.len() as u64) as usize];
            file.read_at(0, &mut start)?;
            Ok(MARK.starts_with(&start) || len_bytes == UNIT_BYTES as u64)
        });
        match is_marked {
            Ok(is_marked) => Ok(!is_marked),
            Err(cause) if cause.kind() == ErrorKind::NotFound => Ok(false),
            Err(cause) if matches!(cause.kind(), ErrorKind::IsADirectory | ErrorKind::PermissionDenied) => {
                Ok(true)
            }
            Err(cause) => Err(StoreError::io(&path)(cause)),
        }
    }

    pub(super) fn own_of(&self, names: Vec<String>) -> Result<Vec<String>> {
        let own = |name: String| self.is_foreign(&name).map(|is_foreign| (!is_foreign).then_some(name));
        names.into_iter().filter_map(|name| own(name).transpose()).collect()
    }
}
