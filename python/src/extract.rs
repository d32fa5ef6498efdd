//! A stored video's own bytes, into a new file.

use std::path::PathBuf;

use simdb::{ItemBytes, Name, Snapshot};

use crate::call::Call;
use crate::error::{Result, of_extraction, of_io};

/// The files that were written: the video's, and that of any soundtrack that was streamed apart.
pub fn save(store: &Snapshot, name: Name, path: PathBuf, call: &Call) -> Result<Vec<PathBuf>> {
    let item = store.item(&name)?.ok_or(simdb::Error::UnknownName(name))?;
    let (others, refused) = (store.items_with(item.hash)?, |error| of_extraction(&error, &item.name));
    let video = ItemBytes::open_any(&item, &others).map_err(refused)?;
    let sound = ItemBytes::open_sound(&item, &others).map_err(refused)?;
    let sound = sound.map(|sound| (path.with_extension(format!("sound.{}", sound.ending())), sound));
    let files = [(path, video)].into_iter().chain(sound);
    let save = |(path, bytes): (PathBuf, ItemBytes)| match bytes.save(&path, call.cancellation()) {
        Ok(()) => Ok(path),
        Err(cause) => Err(of_io(&cause, format!("cannot make {}: {cause}", path.display())).into()),
    };
    files.map(save).collect()
}
