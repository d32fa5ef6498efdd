//! From an item to its bytes, and the proof that they are those that were stored.

use std::fs::File;
use std::io;
use std::path::Path;

use super::item_bytes::{ExtractError, ItemBytes};
use super::opener::Opener;
use super::watch::{Flow, Halt, Watch};
use crate::db::{Item, Piece, Spot, Stamp};
use crate::points::ContentHash;
use crate::source::{Bytes, FileState};

/// How to go about it.
#[derive(Clone, Copy)]
pub(crate) struct Retrieval<'a> {
    /// A larger video is not hashed if it lies plain in the very file that was ingested: one with the same
    /// device, inode, size and time.
    pub(crate) max_hashed_bytes: u64,
    pub(crate) is_cancelled: &'a dyn Fn() -> bool,
}

impl Retrieval<'_> {
    pub(super) const THOROUGH: Retrieval<'static> =
        Retrieval { max_hashed_bytes: u64::MAX, is_cancelled: &|| false };

    pub(super) fn video(self, item: &Item) -> Result<ItemBytes, ExtractError> {
        let is_file = item.place.is_some() || item.stamp.is_some();
        let facts = item.facts.as_ref().filter(|_| is_file).ok_or(ExtractError::NoFile)?;
        if item.is_revisit() {
            return Err(ExtractError::Elsewhere);
        }
        let whole = [Piece { spot: Spot::default(), len_bytes: u64::MAX }];
        let inside = item.place.as_ref().and_then(|place| place.inside.as_ref());
        let trusted =
            item.stamp.filter(|it| it.file_id.is_some() && facts.size_bytes > self.max_hashed_bytes);
        self.pieces(&item.path(), inside.map_or(&whole[..], |inside| &inside.pieces), facts.hash, trusted)
    }

    pub(crate) fn any_video(self, item: &Item, others: &[Item]) -> Result<ItemBytes, ExtractError> {
        let mut result = self.video(item);
        for other in others.iter().filter(|other| other.hash == item.hash && other.name != item.name) {
            match result {
                Ok(_) => break,
                Err(ExtractError::Elsewhere) => result = self.video(other),
                Err(error) => result = self.video(other).or(Err(error)),
            }
        }
        result
    }

    pub(crate) fn sound(self, item: &Item, others: &[Item]) -> Result<Option<ItemBytes>, ExtractError> {
        let Some((hash, pieces)) = sound_of(item) else { return Ok(None) };
        let of_other = |other: &Item| {
            let (_, pieces) = sound_of(other).filter(|(its, _)| its == hash && other.name != item.name)?;
            self.pieces(&other.path(), pieces, *hash, None).ok()
        };
        let own = self.pieces(&item.path(), pieces, *hash, None);
        own.or_else(|error| others.iter().find_map(of_other).ok_or(error)).map(Some)
    }

    pub(super) fn pieces(
        self,
        path: &Path,
        pieces: &[Piece],
        hash: ContentHash,
        trusted: Option<Stamp>,
    ) -> Result<ItemBytes, ExtractError> {
        match self.checked(path, pieces, hash, trusted) {
            Ok(Some(bytes)) => Ok(bytes),
            Err(Halt::Io(_)) if matches!(path.try_exists(), Ok(false)) => {
                Err(ExtractError::Gone(path.into()))
            }
            Err(Halt::Io(error)) => Err(ExtractError::Io(path.into(), error)),
            Err(Halt::Stopped) => Err(ExtractError::Io(path.into(), io::ErrorKind::Interrupted.into())),
            Ok(None) | Err(Halt::Overgrown) => Err(ExtractError::Changed(path.into())),
        }
    }

    /// The path is opened once, so what is checked is what will be read.
    fn checked(
        self,
        path: &Path,
        pieces: &[Piece],
        hash: ContentHash,
        trusted: Option<Stamp>,
    ) -> Flow<Option<ItemBytes>> {
        // Opening a named pipe would block.
        if !path.metadata()?.is_file() {
            return Ok(None);
        }
        let file = File::open(path)?;
        let state = FileState::of(&file.metadata()?);
        let archive = Bytes::pinned(file, path);
        let (reader, watch) = (archive.open()?, Watch::new(state.stamp.size_bytes, self.is_cancelled));
        let mut opener = Opener::new(archive, reader, &watch);
        let (bytes, found) = match opener.in_place(pieces).filter(|_| trusted == Some(state.stamp)) {
            Some(bytes) => (bytes, hash),
            None => opener.join(pieces)?,
        };
        Ok((found == hash).then(|| ItemBytes::new(bytes, (path.into(), state))).transpose()?)
    }
}

fn sound_of(item: &Item) -> Option<&(ContentHash, Vec<Piece>)> {
    item.place.as_ref()?.inside.as_ref()?.sound.as_ref()
}
