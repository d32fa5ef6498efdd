//! What was learned about one input, before it is committed.

use std::sync::Arc;
use std::{io, iter};

#[cfg(feature = "archives")]
use super::archives::{Description, Passage};
use crate::db::{Cause, Content, Item, Metadata, Name, Refusal, Stamp};
use crate::points::{ContentHash, Coordinates};
use crate::source::DecodeError;

/// What was learned about one input.
#[derive(Clone)]
pub(super) enum Finding {
    /// The file is as it was when these items were stored, so it was not read.
    Unchanged(Vec<Stored>),
    /// The file is refused by its name, or was refused before and has not changed. The store stays as it is.
    Known(Refusal),
    /// The file could not even be looked at.
    Unread(Refusal),
    /// The file was read, so any item from another state of it is stale.
    Read(Stamp, Reading),
    /// The file would be read, if this were no dry run. There may be a remark.
    Foreseen(Option<&'static str>),
    /// One of the many findings of an archive.
    #[cfg(feature = "archives")]
    Archived(Stamp, Box<Passage>),
    /// What the sidecars say of the video whose finding came just before.
    #[cfg(feature = "archives")]
    Described(Description),
}

impl Finding {
    /// What it has to store.
    pub(super) fn harvest(&self) -> Option<&Harvest> {
        match self {
            Finding::Read(_, reading) => reading.as_deref().ok(),
            #[cfg(feature = "archives")]
            Finding::Archived(_, passage) => passage.harvest(),
            _ => None,
        }
    }

    /// Whether it can change the store.
    pub(super) fn is_change(&self) -> bool {
        match self {
            Finding::Unchanged(items) => items.iter().any(|stored| stored.lacks_metadata),
            Finding::Known(_) | Finding::Foreseen(_) => false,
            #[cfg(feature = "archives")]
            Finding::Archived(_, passage) => !matches!(**passage, Passage::Remembered(..)),
            _ => true,
        }
    }

    /// Puts the numbers of its points in the known order, or turns into a refusal.
    pub(super) fn arrange(&mut self, known: &mut Coordinates) {
        let Finding::Read(stamp, Ok(harvest)) = self else { return };
        let names = harvest.coordinates.clone();
        // A harvest that is shared is copied only if it has to change.
        let parts = iter::once(harvest).flat_map(|harvest| &mut Arc::make_mut(harvest).parts);
        let sets = parts.filter_map(|part| match &mut part.content {
            Content::Points(set) => Some(set),
            Content::Video(_) => None,
        });
        if let Err(error) = known.arrange(&names, sets) {
            *self = Finding::Read(*stamp, Err(Refusal::new(Cause::Damaged, error.to_string())));
        }
    }
}

/// What is reported of an item whose file was not read.
#[derive(Clone)]
pub(super) struct Stored {
    pub(super) name: Name,
    pub(super) points: usize,
    pub(super) seconds: f32,
    pub(super) lacks_metadata: bool,
}

impl Stored {
    pub(super) fn of(item: Item, wanted: &Metadata) -> Stored {
        Stored {
            points: item.point_count,
            seconds: item.facts.map_or(0.0, |facts| facts.seconds),
            lacks_metadata: !includes(&item.metadata, wanted),
            name: item.name,
        }
    }
}

pub(super) fn includes(metadata: &Metadata, wanted: &Metadata) -> bool {
    wanted.iter().all(|(key, value)| metadata.get(key) == Some(value))
}

/// What some bytes turned out to be.
pub(super) type Reading = Result<Arc<Harvest>, Refusal>;

/// The items in one file.
#[derive(Clone)]
pub(super) struct Harvest {
    pub(super) parts: Vec<Part>,
    /// What the file calls the numbers of its points, if anything.
    pub(super) coordinates: Vec<String>,
    /// The hash of the file, if it was claimed by that.
    pub(super) claim: Option<ContentHash>,
}

/// One item of a file.
#[derive(Clone)]
pub(super) struct Part {
    /// What follows `#` in its name, if the file can hold many.
    pub(super) member: Option<String>,
    pub(super) content: Content,
    /// What the file says of it.
    pub(super) metadata: Metadata,
}

impl Harvest {
    /// A file that was claimed, and is one item.
    pub(super) fn whole(content: impl Into<Content>, claim: ContentHash) -> Arc<Harvest> {
        Arc::new(Harvest {
            parts: vec![Part::whole(content.into())],
            coordinates: Vec::new(),
            claim: Some(claim),
        })
    }
}

impl Part {
    pub(super) fn whole(content: Content) -> Part {
        Part { member: None, content, metadata: Metadata::new() }
    }

    pub(super) fn points(&self) -> usize {
        match &self.content {
            Content::Video(video) => video.point_count(),
            Content::Points(set) => set.point_count(),
        }
    }
}

impl Refusal {
    /// The file that was decoded may be another one that had the same bytes.
    pub(super) fn changed_meanwhile() -> Refusal {
        Refusal::new(Cause::Disturbed, "changed while it was being read; ingest it again when it is complete")
    }
}

impl From<DecodeError> for Refusal {
    fn from(error: DecodeError) -> Refusal {
        Refusal::new(error.cause(), error.to_string())
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        DecodeError::Io(error).into()
    }
}
