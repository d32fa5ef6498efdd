//! What reading an archive finds.

use serde::{Deserialize, Serialize};

use crate::db::{Cause, Inside, Metadata, Name};
use crate::points::ContentHash;
use crate::source::Bytes;

/// One finding of an [`ArchiveReader`](super::ArchiveReader). No two of an archive have the same id.
#[derive(Debug)]
pub(crate) enum ArchiveEvent {
    /// Bytes that look like a video. Only decoding shows whether they hold any picture.
    Video(ArchivedVideo),
    /// A crawler met the bytes of an earlier record again, and did not store them twice.
    Revisit(Revisit),
    /// A member, or a stretch of the archive, that cannot be read. Reading goes on after it.
    Refusal {
        /// The member's id, or `byte N` for a stretch.
        id: Name,
        /// Why. The same bytes would be refused again.
        cause: ArchiveRefusal,
    },
    /// A long stretch without findings was passed.
    Progress,
}

/// A video in an archive.
#[derive(Debug)]
pub(crate) struct ArchivedVideo {
    /// What follows `#` in its name: its URL or member's name, with ` (2)` and so on for a repeat.
    pub(crate) id: Name,
    /// Its provenance, from its record or its sidecars.
    pub(crate) metadata: Metadata,
    /// How to get its bytes again, for its [`Place`](crate::Place).
    pub(crate) inside: Inside,
    /// Whether the archive shows that some of it is missing or damaged.
    pub(crate) is_partial: bool,
    /// The hash of its bytes.
    pub(crate) hash: ContentHash,
    /// Its bytes: part of the archive if they are stored plain, and otherwise a temporary file with no name.
    pub(crate) bytes: Bytes,
    /// What a [`Revisit`] may know it by.
    pub(crate) keys: Vec<RecordKey>,
}

/// A crawl of bytes that an earlier record holds, in this archive or another.
#[derive(Debug)]
pub(crate) struct Revisit {
    /// What follows `#` in its name.
    pub(crate) id: Name,
    /// The provenance of this crawl.
    pub(crate) metadata: Metadata,
    /// Where the record is. It leads to no bytes: those of any item with the same hash serve.
    pub(crate) inside: Inside,
    /// The original is an [`ArchivedVideo`] that has any of these among its keys. The surest come first.
    pub(crate) keys: Vec<RecordKey>,
    /// False if it is declared to be a page, a script or the like, as nearly all are. Such a one is worth
    /// looking up, but not worth remembering until its original turns up.
    pub(crate) may_be_video: bool,
}

/// A fingerprint of a record's payload digest, of its id, or of its URL and date.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(crate) struct RecordKey(pub(crate) u128);

/// Why part of an archive was not read. The messages leave its name to the caller.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum ArchiveRefusal {
    /// The bytes break the format, or end too soon.
    #[error("the archive is damaged: {0}; what could be read around it was kept")]
    Damaged(&'static str),
    /// A password or a key would be needed.
    #[error("it is encrypted; decrypt it, and ingest the result")]
    Encrypted,
    /// It is packed in a way that simdb does not read.
    #[error("it is packed with {0}, which simdb does not read; unpack it, and ingest the result")]
    Unsupported(String),
    /// It is part of a video, and cannot be played without a part that the archive lacks.
    #[error("it cannot be played: the archive lacks {0}")]
    Incomplete(&'static str),
    /// It is past one of the limits that keep untrusted bytes from taking all memory, disk or time.
    #[error("over a limit: {0}; if you trust it, unpack it and ingest the result")]
    Limit(String),
}

impl ArchiveRefusal {
    pub(crate) fn cause(&self) -> Cause {
        match self {
            ArchiveRefusal::Damaged(_) | ArchiveRefusal::Incomplete(_) => Cause::Damaged,
            ArchiveRefusal::Encrypted | ArchiveRefusal::Unsupported(_) => Cause::Unsupported,
            ArchiveRefusal::Limit(_) => Cause::OverLimit,
        }
    }
}
