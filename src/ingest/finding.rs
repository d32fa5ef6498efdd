//! What was learned about one input, before it is committed.

use std::sync::Arc;
use std::{io, iter};

use crate::db::{Content, Failure, Item, Metadata, Name, Stamp};
use crate::points::{ContentHash, Coordinates};
use crate::source::DecodeError;

/// What was learned about one input.
#[derive(Clone)]
pub(super) enum Finding {
    /// The file is as it was when these items were stored, so it was not read.
    Unchanged(Vec<Stored>),
    /// The file was refused before and has not changed, or it could not even be looked at. The store stays as it is.
    Unread(Refusal),
    /// The file was read, so any item from another state of it is stale.
    Read(Stamp, Reading),
}

impl Finding {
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
            let refusal = Refusal { reason: error.to_string(), is_other_kind: false, may_pass: true };
            *self = Finding::Read(*stamp, Err(refusal));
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
            lacks_metadata: wanted.iter().any(|(key, value)| item.metadata.get(key) != Some(value)),
            name: item.name,
        }
    }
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
        let part = Part { member: None, content: content.into(), metadata: Metadata::new() };
        Arc::new(Harvest { parts: vec![part], coordinates: Vec::new(), claim: Some(claim) })
    }
}

impl Part {
    pub(super) fn points(&self) -> usize {
        match &self.content {
            Content::Video(video) => video.point_count(),
            Content::Points(set) => set.point_count(),
        }
    }
}

/// Why an input is not stored.
#[derive(Clone)]
pub(super) struct Refusal {
    pub(super) reason: String,
    /// Whether it is simply another kind of file, rather than a broken one.
    pub(super) is_other_kind: bool,
    pub(super) may_pass: bool,
}

impl Refusal {
    /// The file that was decoded may be another one that had the same bytes.
    pub(super) fn changed_meanwhile() -> Refusal {
        let reason = "changed while it was being read; ingest it again when it is complete".into();
        Refusal { reason, is_other_kind: false, may_pass: true }
    }

    /// What to remember, so that the file is not read again until it changes.
    pub(super) fn lasting(&self, stamp: Stamp) -> Option<Failure> {
        (!self.may_pass).then(|| Failure {
            stamp,
            reason: self.reason.clone(),
            is_skipped: self.is_other_kind,
        })
    }
}

impl From<DecodeError> for Refusal {
    fn from(error: DecodeError) -> Refusal {
        let is_other_kind = matches!(error, DecodeError::NotVideo(_));
        Refusal { reason: error.to_string(), is_other_kind, may_pass: error.may_pass() }
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Refusal {
        DecodeError::Io(error).into()
    }
}

impl From<Failure> for Refusal {
    fn from(failure: Failure) -> Refusal {
        Refusal { reason: failure.reason, is_other_kind: failure.is_skipped, may_pass: false }
    }
}
