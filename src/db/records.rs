//! The primary data: every kind of record in the two append-only columns.
//!
//! The kinds, and the order of fields and variants, are the file format. FORMAT.md lists them.

use serde::{Deserialize, Serialize};

use super::content::ContentId;
use super::{Inside, Metadata, Name, Root, Stamp, Verdict};
use crate::picture::VideoFacts;
use crate::points::{ContentHash, Space};
use crate::store::{ColumnId, Kind, Offset, decode};

/// The columns' names. A store of plain point sets has only the first.
pub(super) const COLUMNS: [&str; 2] = ["points", "thumbnails"];
pub(super) const POINTS: ColumnId = ColumnId(0);
pub(super) const THUMBNAILS: ColumnId = ColumnId(1);

pub(super) fn columns_of(space: &Space) -> &'static [&'static str] {
    if *space == Space::video() { &COLUMNS } else { &COLUMNS[..1] }
}

/// A `Space`; the first record.
pub(super) const SPACE: Kind = Kind(16);
/// Points, row after row.
pub(super) const ROWS: Kind = Kind(17);
/// An `f32` of seconds for each point.
pub(super) const TIMES: Kind = Kind(18);
/// A video's thumbnails, in their own column.
pub(super) const PICTURES: Kind = Kind(19);
pub(super) const CONTENT: Kind = Kind(20);
pub(super) const ROOT: Kind = Kind(21);
pub(super) const OCCURRENCE: Kind = Kind(22);
/// The `OccurrenceId` that is gone.
pub(super) const REMOVAL: Kind = Kind(23);
/// A `ContentHash`, and whether it is retired.
pub(super) const RETIREMENT: Kind = Kind(24);
pub(super) const VERDICT: Kind = Kind(25);
/// A second copy of the small records before it.
pub(super) const ECHO: Kind = Kind(26);

/// The kinds that a later version may give a meaning which no reader can do without. Higher ones can be skipped.
pub(super) const RESERVED_KINDS: std::ops::Range<u32> = 27..128;

#[derive(Serialize, Deserialize)]
pub(super) struct ContentRecord {
    pub(super) id: ContentId,
    pub(super) hash: ContentHash,
    pub(super) point_count: usize,
    pub(super) points_at: Offset,
    pub(super) times_at: Option<Offset>,
    pub(super) video: VideoRecord,
}

impl ContentRecord {
    pub(super) fn rows_bytes(&self, space: &Space) -> usize {
        self.point_count.saturating_mul(space.dimension).saturating_mul(space.element.size_bytes())
    }
}

/// What there is of a video besides its points.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum VideoRecord {
    /// The content is a plain point set.
    None,
    /// Where the thumbnails are, and the facts.
    Pictures(Offset, VideoFacts),
    /// A colour descriptor keeps no thumbnails.
    Histograms(VideoFacts),
}

impl VideoRecord {
    pub(super) fn thumbnails_at(&self) -> Option<Offset> {
        if let VideoRecord::Pictures(at, _) = self { Some(*at) } else { None }
    }

    pub(super) fn facts(&self) -> Option<&VideoFacts> {
        match self {
            VideoRecord::None => None,
            VideoRecord::Pictures(_, facts) | VideoRecord::Histograms(facts) => Some(facts),
        }
    }
}

/// A later record with the same id takes an earlier one's place.
#[derive(Serialize, Deserialize)]
pub(super) struct RootRecord {
    pub(super) id: RootId,
    pub(super) root: Root,
}

pub(super) type RootId = u32;

/// Occurrences have an identity apart from their names, which two drives at one path could share.
pub(super) type OccurrenceId = u32;

/// A later record with the same id takes an earlier one's place.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct OccurrenceRecord {
    pub(super) id: OccurrenceId,
    pub(super) content: ContentId,
    pub(super) name: Name,
    pub(super) metadata: Metadata,
    pub(super) place: Option<PlaceRecord>,
    pub(super) stamp: Option<Stamp>,
}

impl OccurrenceRecord {
    /// Whether it is not inside an archive.
    pub(super) fn is_loose(&self) -> bool {
        self.place.as_ref().is_none_or(|place| place.inside.is_none())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct PlaceRecord {
    pub(super) root: RootId,
    pub(super) relative_path: Name,
    pub(super) inside: Option<Inside>,
}

/// What a person decided. The latest record wins, until it is taken back.
#[derive(Clone, Serialize, Deserialize)]
pub(super) enum VerdictRecord {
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
pub(super) enum Decision {
    Retirement(ContentHash, bool),
    Verdict(VerdictRecord),
}

/// A small record, decoded.
pub(super) enum Change {
    Content(ContentRecord),
    Root(RootRecord),
    Occurrence(OccurrenceRecord),
    Removal(OccurrenceId),
    Decision(Decision),
}

impl Change {
    pub(super) fn decode(kind: Kind, payload: &[u8]) -> Option<Change> {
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
