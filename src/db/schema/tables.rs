//! The catalog's tables. All can be derived again from the records, or from the user's files.
//!
//! The numbers, and the order of fields, are the file format. FORMAT.md lists them.

use serde::{Deserialize, Serialize};

use super::records::{ContentRecord, OccurrenceId, RootId};
use crate::align::Spans;
use crate::copy::{Comparison, Link, Witness};
use crate::db::content::ContentId;
use crate::db::graph::{MemberKey, Rank, Seat, Tally};
use crate::db::segments::IndexState;
use crate::db::{Failure, Name, Redundancy, Verdict};
use crate::points::{ContentHash, Coordinates};
use crate::store::{Key, Offset, Table};

pub(in crate::db) const TOTALS: Table<(), Totals> = Table::new(16);
/// All content, dead or alive.
pub(in crate::db) const CONTENTS: Table<ContentId, ContentEntry> = Table::new(17);
/// Live content.
pub(in crate::db) const HASHES: Table<ContentHash, ContentId> = Table::new(18);
/// Each name's occurrence record, and its content's, which saves a read by name a second look-up.
pub(in crate::db) const NAMES: Table<Name, (Offset, Offset)> = Table::new(19);
/// Each content's occurrence records.
pub(in crate::db) const OCCURRENCES: Table<(ContentId, OccurrenceId), Offset> = Table::new(20);
pub(in crate::db) const ROOTS: Table<RootId, Offset> = Table::new(21);
/// By the encoding of the root.
pub(in crate::db) const ROOT_IDS: Table<Vec<u8>, RootId> = Table::new(22);
pub(in crate::db) const RETIRED: Table<ContentHash, ()> = Table::new(23);
/// The verdicts on each pair that have not been taken back, in both orders. The last one holds.
pub(in crate::db) const VERDICTS: Table<(ContentHash, ContentHash), Vec<Verdict>> = Table::new(24);
/// Likewise the times that a person chose a copy to keep, each with its rank in time and the name that it went by.
pub(in crate::db) const CHOSEN: Table<ContentHash, Vec<(u64, Name)>> = Table::new(25);

// From here on, a new generation has only what `care/carry.rs` takes over.
pub(in crate::db) const INDEX: Table<(), IndexState> = Table::new(32);
/// Each pair in both orders. The later content's entry has the comparison, in which it is the query.
pub(in crate::db) const MATCHES: Table<(ContentId, ContentId), Option<Comparison>> = Table::new(33);
/// The common stretches of the videos that have any.
pub(in crate::db) const COMMON: Table<ContentId, Spans> = Table::new(34);
/// For each video that has any, those that its common stretches were judged by.
pub(in crate::db) const WITNESSES: Table<ContentId, Vec<Witness<ContentId>>> = Table::new(35);
/// The videos that maintenance is to match again, because they lost a match that may have kept others out.
pub(in crate::db) const REMATCH: Table<ContentId, ()> = Table::new(36);

/// For each point set that has any, the nearest earlier ones and their distances. They may have died since.
pub(in crate::db) const NEAREST: Table<ContentId, Vec<(ContentId, f32)>> = Table::new(37);

pub(in crate::db) const FAILURES: Table<Name, Failure> = Table::new(48);
/// By a content and the kept content that it was checked against: the check's revision, and its result.
pub(in crate::db) const REDUNDANCY: Table<(ContentHash, ContentHash), (u32, Redundancy)> = Table::new(49);
pub(in crate::db) const COORDINATES: Table<(), Coordinates> = Table::new(50);
/// For each file of many sets, how many it had, which tells that one was removed since.
pub(in crate::db) const MEMBER_COUNTS: Table<Name, usize> = Table::new(51);
// 52 to 55 are in `notes/crawls.rs`.

// The clusters of videos, which follow from the matches and verdicts. A lone video is a cluster here too. Each goes by
// its *head*, the whole copy with the least hash.
/// What each match that matters to clusters says of the first video, in both orders.
pub(in crate::db) const LINKS: Table<(ContentId, ContentId), Link> = Table::new(60);
pub(in crate::db) const SEATS: Table<ContentId, Seat> = Table::new(61);
pub(in crate::db) const MEMBERS: Table<(ContentId, MemberKey), ()> = Table::new(62);
pub(in crate::db) const TALLIES: Table<ContentId, Tally> = Table::new(63);
/// The heads of the clusters of two or more items, in each order that they can be listed in.
pub(in crate::db) const RANKS: Table<Rank, ContentId> = Table::new(46);
/// How many of those have each number of items.
pub(in crate::db) const SIZES: Table<u32, u64> = Table::new(47);

/// The next numbers to give out, and the size of what is live.
#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::db) struct Totals {
    pub(in crate::db) next_content: u32,
    pub(in crate::db) next_occurrence: OccurrenceId,
    pub(in crate::db) next_root: RootId,
    pub(in crate::db) next_choice: u64,
    pub(in crate::db) occurrences: u64,
    pub(in crate::db) contents: u64,
    pub(in crate::db) points: u64,
    /// Whole milliseconds, so that subtracting undoes adding exactly.
    pub(in crate::db) video_ms: u64,
}

impl Totals {
    pub(in crate::db) fn add(&mut self, content: &ContentRecord) {
        self.contents += 1;
        self.points += content.point_count as u64;
        self.video_ms += video_ms(content);
    }

    pub(in crate::db) fn subtract(&mut self, content: &ContentRecord) {
        self.contents -= 1;
        self.points -= content.point_count as u64;
        self.video_ms -= video_ms(content);
    }
}

fn video_ms(content: &ContentRecord) -> u64 {
    content.video.facts().map_or(0, |facts| u64::from((facts.seconds * 1000.0).round() as u32))
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(in crate::db) struct ContentEntry {
    pub(in crate::db) record_at: Offset,
    pub(in crate::db) is_live: bool,
    /// For a video or a recording, the time that is not blank.
    pub(in crate::db) footage_s: f32,
    /// For a video, the share of the frame that is not bars or backdrop.
    pub(in crate::db) picture_share: f32,
}

impl Key for ContentHash {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<ContentHash> {
        Key::read(bytes).map(ContentHash)
    }
}
