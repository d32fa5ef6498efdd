//! What is learned of an archive, one thing at a time.

use crate::archive::{ArchiveRefusal, RecordKey};
use crate::db::{ArchiveNote, Inside, Metadata, Name, OriginalKey, Refusal};
use crate::ingest::finding::{Harvest, Reading};

/// One finding of an archive.
#[derive(Clone)]
pub(in crate::ingest) enum Passage {
    Video(Member, Reading),
    /// The flag says whether it is worth remembering until its original turns up.
    Revisit(Member, bool),
    Refused(Name, Refusal),
    /// A refusal in a part that was not read again.
    Remembered(Name, Refusal),
    /// An item or a failure that the archive holds no more.
    Stale(Name),
    /// Everything before this note's checkpoint has been passed.
    Mark(ArchiveNote),
}

/// A video in an archive, or a revisit of one.
#[derive(Clone)]
pub(in crate::ingest) struct Member {
    pub(super) name: Name,
    pub(super) metadata: Metadata,
    pub(super) inside: Inside,
    pub(super) keys: Vec<OriginalKey>,
}

impl Member {
    pub(super) fn new(name: Name, metadata: Metadata, inside: Inside, keys: &[RecordKey]) -> Member {
        Member { name, metadata, inside, keys: keys.iter().map(|key| key.0.to_le_bytes()).collect() }
    }
}

impl Passage {
    pub(in crate::ingest) fn harvest(&self) -> Option<&Harvest> {
        match self {
            Passage::Video(_, reading) => reading.as_deref().ok(),
            _ => None,
        }
    }
}

impl From<ArchiveRefusal> for Refusal {
    fn from(refusal: ArchiveRefusal) -> Refusal {
        Refusal::new(refusal.cause(), refusal.to_string())
    }
}
