//! The videos that are being watched, kept open: a player asks for many ranges, and to open may mean to unpack.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::stored::Stored;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::limits::{MAX_OPEN_VIDEOS, OPEN_VIDEO_TIMEOUT};
use crate::{ContentHash, Name, Playback};

/// Its lock is held while the video is opened, so requests that come together open it once.
type Slot = Arc<tokio::sync::Mutex<Option<Arc<Playback>>>>;

/// The least recently used is first.
#[derive(Clone, Default)]
pub struct Shelf(Arc<Mutex<VecDeque<Entry>>>);

struct Entry {
    video: (Name, ContentHash),
    used: Instant,
    slot: Slot,
}

impl Shelf {
    /// Closes idle videos, for ever. An open file keeps its drive from being ejected.
    pub async fn sweep(self) {
        loop {
            tokio::time::sleep(OPEN_VIDEO_TIMEOUT / 4).await;
            self.entries().retain(|entry| entry.used.elapsed() < OPEN_VIDEO_TIMEOUT);
        }
    }

    fn slot(&self, stored: &Stored) -> Slot {
        let (mut entries, video) = (self.entries(), (stored.item.name.clone(), stored.item.hash));
        let known = entries.iter().position(|entry| entry.video == video).and_then(|at| entries.remove(at));
        let slot = known.map(|entry| entry.slot).unwrap_or_default();
        if entries.len() == MAX_OPEN_VIDEOS {
            entries.pop_front();
        }
        entries.push_back(Entry { video, used: Instant::now(), slot: slot.clone() });
        slot
    }

    fn entries(&self) -> MutexGuard<'_, VecDeque<Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl App {
    /// The store is asked each time, so an item that has been removed is not shown from the shelf.
    pub(super) async fn stored(&self, name: Name) -> Result<Stored> {
        self.read(move |snapshot| Stored::named(snapshot, &name)).await
    }

    pub(super) async fn playback(&self, stored: Stored) -> Result<Arc<Playback>> {
        let mut slot = self.shelf.slot(&stored).lock_owned().await;
        let known = slot.clone();
        *slot = self.file_reads.run(move |_| Ok(known.filter(|known| known.is_current()))).await?;
        if let Some(playback) = &*slot {
            return Ok(playback.clone());
        }
        let transcoder = self.transcoder.clone();
        let opened = self.openings.run(move |is_cancelled| stored.open(&transcoder, is_cancelled)).await?;
        Ok(slot.insert(opened.into()).clone())
    }
}
