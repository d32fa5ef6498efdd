//! The primary data: every kind of record in the two append-only columns.
//!
//! The kinds, and the order of fields and variants, are the file format. FORMAT.md lists them.

use serde::{Deserialize, Serialize};

use crate::db::content::ContentId;
use crate::db::{Inside, Metadata, Name, Root, Stamp, Verdict};
use crate::picture::VideoFacts;
use crate::points::{ContentHash, Space};
use crate::store::{ColumnId, Kind, Offset, decode};

/// The columns' names. A store of plain point sets has only the first.
pub(in crate::db) const COLUMNS: [&str; 2] = ["points", "thumbnails"];
pub(in crate::db) const POINTS: ColumnId = ColumnId(0);
pub(in crate::db) const THUMBNAILS: ColumnId = ColumnId(1);

pub(in crate::db) fn columns_of(space: &Space) -> &'static [&'static str] {
    if *space == Space::video() { &COLUMNS } else { &COLUMNS[..1] }
}

/// A `Space`; the first record.
pub(in crate::db) const SPACE: Kind = Kind(16);
/// Points, row after row.
pub(in crate::db) const ROWS: Kind = Kind(17);
/// An `f32` of seconds for each point.
pub(in crate::db) const TIMES: Kind = Kind(18);
/// A video's thumbnails, in their own column.
pub(in crate::db) const PICTURES: Kind = Kind(19);
pub(in crate::db) const CONTENT: Kind = Kind(20);
pub(in crate::db) const ROOT: Kind = Kind(21);
pub(in crate::db) const OCCURRENCE: Kind = Kind(22);
/// The `OccurrenceId` that is gone.
pub(in crate::db) const REMOVAL: Kind = Kind(23);
/// A `ContentHash`, and whether it is retired.
pub(in crate::db) const RETIREMENT: Kind = Kind(24);
pub(in crate::db) const VERDICT: Kind = Kind(25);
/// A second copy of the small records before it.
pub(in crate::db) const ECHO: Kind = Kind(26);

/// The kinds that a later version may give a meaning which no reader can do without. Higher ones can be skipped.
pub(in crate::db) const RESERVED_KINDS: std::ops::Range<u32> = 27..128;

#[derive(Serialize, Deserialize)]
pub(in crate::db) struct ContentRecord {
    pub(in crate::db) id: ContentId,
    pub(in crate::db) hash: ContentHash,
    pub(in crate::db) point_count: usize,
    pub(in crate::db) points_at: Offset,
    pub(in crate::db) times_at: Option<Offset>,
    pub(in crate::db) video: VideoRecord,
}

impl ContentRecord {
    pub(in crate::db) fn rows_bytes(&self, space: &Space) -> usize {
        self.point_count.saturating_mul(space.dimension).saturating_mul(space.element.size_bytes())
    }
}

/// What there is of a video besides its points.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::db) enum VideoRecord {
    /// The content is a plain point set.
    None,
    /// Where the thumbnails are, and the facts.
    Pictures(Offset, VideoFacts),
    /// A colour descriptor keeps no thumbnails.
    Histograms(VideoFacts),
}

impl VideoRecord {
    pub(in crate::db) fn thumbnails_at(&self) -> Option<Offset> {
        if let VideoRecord::Pictures(at, _) = self { Some(*at) } else { None }
    }

    pub(in crate::db) fn facts(&self) -> Option<&VideoFacts> {
        match self {
            VideoRecord::None => None,
            VideoRecord::Pictures(_, facts) | VideoRecord::Histograms(facts) => Some(facts),
        }
    }
}

/// A later record with the same id takes an earlier one's place.
#[derive(Serialize, Deserialize)]
pub(in crate::db) struct RootRecord {
    pub(in crate::db) id: RootId,
    pub(in crate::db) root: Root,
}

pub(in crate::db) type RootId = u32;

/// Occurrences have an identity apart from their names, which two drives at one path could share.
pub(in crate::db) type OccurrenceId = u32;

/// A later record with the same id takes an earlier one's place.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::db) struct OccurrenceRecord {
    pub(in crate::db) id: OccurrenceId,
    pub(in crate::db) content: ContentId,
    pub(in crate::db) name: Name,
    pub(in crate::db) metadata: Metadata,
    pub(in crate::db) place: Option<PlaceRecord>,
    pub(in crate::db) stamp: Option<Stamp>,
}

impl OccurrenceRecord {
    /// Whether it is not inside an archive.
    pub(in crate::db) fn is_loose(&self) -> bool {
        self.place.as_ref().is_none_or(|place| place.inside.is_none())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::db) struct PlaceRecord {
    pub(in crate::db) root: RootId,
    pub(in crate::db) relative_path: Name,
    pub(in crate::db) inside: Option<Inside>,
}

/// What a person decided. The latest record wins, until it is taken back.
#[derive(Clone, Serialize, Deserialize)]
pub(in crate::db) enum VerdictRecord {
    Pair(ContentHash, ContentHash, Verdict),
    /// The name tells which of several identical files was meant.
    Keep(ContentHash, Name),
    /// Takes back the latest verdict that stands on the pair, if there is one.
    UndoPair(ContentHash, ContentHash),
    /// Likewise for a choice of this content.
    UndoKeep(ContentHash),
}

/// Anything that a person decides about content.
#[derive(Clone)]
pub(in crate::db) enum Decision {
    Retirement(ContentHash, bool),
    Verdict(VerdictRecord),
}

/// A small record, decoded.
pub(in crate::db) enum Change {
    Content(ContentRecord),
    Root(RootRecord),
    Occurrence(OccurrenceRecord),
    Removal(OccurrenceId),
    Decision(Decision),
}

impl Change {
    pub(in crate::db) fn decode(kind: Kind, payload: &[u8]) -> Option<Change> {
        match kind {
            CONTENT => decode(payload).map(Change::Content),
            ROOT => decode(payload).map(Change::Root),
            OCCURRENCE => decode(payload).map(Change::Occurrence),
            REMOVAL => decode(payload).map(Change::Removal),
            RETIREMENT => decode(payload)
                .map(|(hash, is_retired)| Change::Decision(Decision::Retirement(hash, is_retired))),
            VERDICT => decode(payload).map(|verdict| Change::Decision(Decision::Verdict(verdict))),
            _ => None,
        }
    }
}
