//! What the store says of the video that a request names.

use axum::http::StatusCode;

use crate::serve::error::{ApiError, Result};
use crate::serve::lane::IsCancelled;
use crate::{Error, Item, Name, Playback, Snapshot, Transcoder, VideoFacts};

pub struct Stored {
    pub item: Item,
    pub facts: VideoFacts,
    /// All with the same bytes. Any of them can stand in for a file that is gone.
    twins: Vec<Item>,
}

impl Stored {
    pub fn named(snapshot: &Snapshot, name: &Name) -> Result<Stored> {
        let item = snapshot.item(name)?.ok_or_else(|| Error::UnknownName(name.clone()))?;
        let facts = item.facts.clone().ok_or_else(|| ApiError::bad_request("only a video has media"))?;
        Ok(Stored { twins: snapshot.items_with(item.hash)?, facts, item })
    }

    pub fn open(&self, transcoder: &Transcoder, is_cancelled: IsCancelled) -> Result<Playback> {
        Ok(transcoder.open(&self.item, &self.twins, is_cancelled)?)
    }
}

/// What `read` gives, if the file is afterwards still the one that was checked.
pub fn unchanged<T, E>(playback: &Playback, read: impl FnOnce() -> std::result::Result<T, E>) -> Result<T>
where
    ApiError: From<E>,
{
    let outcome = read();
    if !playback.is_current() {
        return Err(ApiError::new(StatusCode::CONFLICT, "the file changed while it was read; ask again"));
    }
    Ok(outcome?)
}
