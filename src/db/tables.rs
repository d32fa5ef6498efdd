//! The catalog's tables. All can be derived again from the records, or from the user's files.
//!
//! The numbers, and the order of fields, are the file format. FORMAT.md lists them.

use serde::{Deserialize, Serialize};

use super::content::ContentId;
use super::graph::{MemberKey, Rank, Seat, Tally};
use super::records::{ContentRecord, OccurrenceId, RootId};
use super::segments::IndexState;
use super::{Failure, Name, Redundancy, Verdict};
use crate::align::Spans;
use crate::copy::{Comparison, Link, Witness};
use crate::points::{ContentHash, Coordinates};
use crate::store::{Key, Offset, Table};

pub(super) const TOTALS: Table<(), Totals> = Table::new(16);
/// All content, dead or alive.
pub(super) const CONTENTS: Table<ContentId, ContentEntry> = Table::new(17);
/// Live content.
pub(super) const HASHES: Table<ContentHash, ContentId> = Table::new(18);
/// Each name's occurrence record, and its content's, which saves a read by name a second look-up.
pub(super) const NAMES: Table<Name, (Offset, Offset)> = Table::new(19);
/// Each content's occurrence records.
pub(super) const OCCURRENCES: Table<(ContentId, OccurrenceId), Offset> = Table::new(20);
pub(super) const ROOTS: Table<RootId, Offset> = Table::new(21);
/// By the encoding of the root.
pub(super) const ROOT_IDS: Table<Vec<u8>, RootId> = Table::new(22);
pub(super) const RETIRED: Table<ContentHash, ()> = Table::new(23);
/// The verdicts on each pair that have not been taken back, in both orders. The last one holds.
pub(super) const VERDICTS: Table<(ContentHash, ContentHash), Vec<Verdict>> = Table::new(24);
/// Likewise the times that a person chose a copy to keep, each with its rank in time and the name that it went by.
pub(super) const CHOSEN: Table<ContentHash, Vec<(u64, Name)>> = Table::new(25);

// From here on, a new generation has only what `care/carry.rs` takes over.
pub(super) const INDEX: Table<(), IndexState> = Table::new(32);
/// Each pair in both orders. The later content's entry has the comparison, in which it is the query.
pub(super) const MATCHES: Table<(ContentId, ContentId), Option<Comparison>> = Table::new(33);
/// The common stretches of the videos that have any.
pub(super) const COMMON: Table<ContentId, Spans> = Table::new(34);
/// For each video that has any, those that its common stretches were judged by.
pub(super) const WITNESSES: Table<ContentId, Vec<Witness<ContentId>>> = Table::new(35);
/// The videos that maintenance is to match again, because they lost a match that may have kept others out.
pub(super) const REMATCH: Table<ContentId, ()> = Table::new(36);

/// For each point set that has any, the nearest earlier ones and their distances. They may have died since.
pub(super) const NEAREST: Table<ContentId, Vec<(ContentId, f32)>> = Table::new(37);

pub(super) const FAILURES: Table<Name, Failure> = Table::new(48);
/// By a content and the kept content that it was checked against: the check's revision, and its result.
pub(super) const REDUNDANCY: Table<(ContentHash, ContentHash), (u32, Redundancy)> = Table::new(49);
pub(super) const COORDINATES: Table<(), Coordinates> = Table::new(50);
/// For each file of many sets, how many it had, which tells that one was removed since.
pub(super) const MEMBER_COUNTS: Table<Name, usize> = Table::new(51);
// 52 to 55 are in `crawls.rs`.

// The clusters of videos, which follow from the matches and verdicts. A lone video is a cluster here too. Each goes by
// its *head*, the whole copy with the least hash.
/// What each match that matters to clusters says of the first video, in both orders.
pub(super) const LINKS: Table<(ContentId, ContentId), Link> = Table::new(60);
pub(super) const SEATS: Table<ContentId, Seat> = Table::new(61);
pub(super) const MEMBERS: Table<(ContentId, MemberKey), ()> = Table::new(62);
pub(super) const TALLIES: Table<ContentId, Tally> = Table::new(63);
/// The heads of the clusters of two or more items, in each order that they can be listed in.
pub(super) const RANKS: Table<Rank, ContentId> = Table::new(46);
/// How many of those have each number of items.
pub(super) const SIZES: Table<u32, u64> = Table::new(47);

/// The next numbers to give out, and the size of what is live.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Totals {
    pub(super) next_content: u32,
    pub(super) next_occurrence: OccurrenceId,
    pub(super) next_root: RootId,
    pub(super) next_choice: u64,
    pub(super) occurrences: u64,
    pub(super) contents: u64,
    pub(super) points: u64,
    /// Whole milliseconds, so that subtracting undoes adding exactly.
    pub(super) video_ms: u64,
}

impl Totals {
    pub(super) fn add(&mut self, content: &ContentRecord) {
        self.contents += 1;
        self.points += content.point_count as u64;
        self.video_ms += video_ms(content);
    }

    pub(super) fn subtract(&mut self, content: &ContentRecord) {
        self.contents -= 1;
        self.points -= content.point_count as u64;
        self.video_ms -= video_ms(content);
    }
}

fn video_ms(content: &ContentRecord) -> u64 {
    content.video.facts().map_or(0, |facts| u64::from((facts.seconds * 1000.0).round() as u32))
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct ContentEntry {
    pub(super) record_at: Offset,
    pub(super) is_live: bool,
    /// For a video or a recording, the time that is not blank.
    pub(super) footage_s: f32,
    /// For a video, the share of the frame that is not bars or backdrop.
    pub(super) picture_share: f32,
}

impl Key for ContentHash {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<ContentHash> {
        Key::read(bytes).map(ContentHash)
    }
}
