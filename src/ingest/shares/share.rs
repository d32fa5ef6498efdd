//! One worker's part of an ingest.

use std::path::Path;
use std::sync::Arc;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::folder::store_of;
use crate::db::{Db, Error, Name, Root};
use crate::ingest::finding::Finding;
use crate::ingest::input::{Input, Mention, stamp_of};
use crate::ingest::target::Target;
use crate::ingest::{Ingest, IngestError, Summary};
use crate::points::{ContentHash, Coordinates, Space};
use crate::store::{decode, encode};

/// All that a worker cannot tell from its own files, or might tell otherwise on another machine.
#[derive(Serialize, Deserialize)]
pub(super) struct Share {
    space: Space,
    coordinates: Coordinates,
    files: Vec<SharedFile>,
}

#[derive(Serialize, Deserialize)]
struct SharedFile {
    path: Name,
    root: Root,
    mention: Mention,
    sidecars: Option<ContentHash>,
}

impl Share {
    pub(super) fn new(space: Space, coordinates: Coordinates, inputs: &[Input]) -> Share {
        let file = |input: &Input| SharedFile {
            path: Name::from(&input.path),
            root: Root::clone(&input.root),
            mention: input.mention,
            sidecars: input.sidecars,
        };
        Share { space, coordinates, files: inputs.iter().map(file).collect() }
    }

    pub(super) fn write(&self, path: &Path) -> Result<(), IngestError> {
        fs::write(path, encode(self).map_err(Error::from)?).map_err(IngestError::share(path))
    }

    fn read(path: &Path) -> Result<Share, IngestError> {
        let foreign = || io::Error::other("it is no share of this version of simdb");
        fs::read(path).and_then(|bytes| decode(&bytes).ok_or_else(foreign)).map_err(IngestError::share(path))
    }
}

impl SharedFile {
    fn into_input(self) -> Input {
        let path = self.path.to_path_buf();
        let stamp = stamp_of(&path);
        Input {
            path,
            name: self.path,
            root: Arc::new(self.root),
            mention: self.mention,
            stamp: stamp.as_ref().ok().copied(),
            sidecars: self.sidecars,
            unread_bytes: stamp.as_ref().map_or(0, |stamp| stamp.size_bytes),
            settled: stamp.err().map(|cause| Finding::Unread(cause.into())),
            is_known: false,
            is_growing: false,
        }
    }
}

impl Ingest<'_> {
    /// Reads one of [`Split::shares`](super::Split::shares), in place of this ingest's own paths, into a store of
    /// the share's own. Nothing is matched. After an interruption, the same call goes on from the last commit.
    pub fn run_share(mut self, share: impl AsRef<Path>) -> Result<Summary, IngestError> {
        let Share { space, coordinates, files } = Share::read(share.as_ref())?;
        let db = Db::open_or_create(store_of(share.as_ref()), space)?;
        if db.read()?.coordinates()?.names().is_empty() && !coordinates.names().is_empty() {
            let mut batch = db.write()?;
            batch.set_coordinates(&coordinates)?;
            batch.commit_deferred()?;
        }
        let inputs = Vec::from_iter(files.into_iter().map(SharedFile::into_input));
        self.settings.paths = inputs.iter().map(|input| (input.path.clone(), input.mention)).collect();
        self.settings.defer = true;
        self.with_rounds(Target::of(db), |rounds| rounds.run_on(inputs))
    }
}
