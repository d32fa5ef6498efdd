//! A stored video's own bytes, into a new file.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use simdb::{ItemBytes, Name, Snapshot};

use crate::call::Call;
use crate::error::{Result, of_extraction, of_io};

/// A copy can be cancelled after each so many bytes.
const STEP_BYTES: u64 = 8 << 20;

/// The files that were written: the video's, and that of any soundtrack that was streamed apart.
pub fn save(store: &Snapshot, name: Name, path: PathBuf, call: &Call) -> Result<Vec<PathBuf>> {
    let item = store.item(&name)?.ok_or(simdb::Error::UnknownName(name))?;
    let (others, refused) = (store.items_with(item.hash)?, |error| of_extraction(&error, &item.name));
    let video = ItemBytes::open_any(&item, &others).map_err(refused)?;
    let sound = ItemBytes::open_sound(&item, &others).map_err(refused)?;
    let sound = sound.map(|sound| (path.with_extension(format!("sound.{}", sound.ending())), sound));
    let files = [(path, video)].into_iter().chain(sound);
    files.map(|(path, bytes)| write_new(&path, bytes, call).map(|()| path)).collect()
}

/// Leaves no file unless it is whole.
fn write_new(path: &Path, mut bytes: ItemBytes, call: &Call) -> Result<()> {
    let failed = |cause: io::Error| of_io(&cause, format!("cannot write {}: {cause}", path.display()));
    let (mut file, is_cancelled) = (File::create_new(path).map_err(failed)?, call.cancellation());
    let mut copy = || -> Result<()> {
        while io::copy(&mut bytes.by_ref().take(STEP_BYTES), &mut file).map_err(failed)? > 0 {
            if is_cancelled() {
                return Err(simdb::Error::Cancelled.into());
            }
        }
        Ok(())
    };
    copy().inspect_err(|_| _ = fs::remove_file(path))
}
