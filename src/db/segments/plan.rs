//! Which segments there are, and when they merge.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::index::Column;
use crate::points::MAX_LABEL;
use crate::store::FileEntry;

/// This many segments of one tier merge into one of the next, so each item is indexed about log₄ n times.
const MERGE_WIDTH: usize = 4;

/// Segments grow no larger, which bounds the time of one merge. This is about 370 hours of video.
const MAX_SEGMENT_POINTS: u64 = 4 << 20;
const _: () =
    assert!(MAX_SEGMENT_POINTS <= MAX_LABEL as u64, "a list must be able to name each of its contents");
/// Trees of places are quick to build, and each further one adds to every search. A build holds 400 bytes a set.
const MAX_TREE_POINTS: u64 = 32 << 20;
const MAX_TREE_CONTENTS: usize = 1 << 20;

pub(super) const MODEL: &str = "model";

/// The stems of the index's files.
pub(in crate::db) const STEMS: [&str; 5] =
    [Column::Signatures.name(), Column::Keys.name(), Column::Lists.name(), Column::Places.name(), MODEL];

/// How far maintenance has come. Contents are counted by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(in crate::db) struct IndexState {
    /// The mark: the contents before it are matched and clustered.
    pub(in crate::db) matched: u32,
    /// The first content of the open block.
    pub(in crate::db) block_start: u32,
    /// The points of the closed blocks.
    pub(super) points: u64,
    /// The number of the model's file. There is none until a block with a picture in it has closed.
    pub(in crate::db) model: Option<u32>,
    /// The columns that the model gives each segment.
    pub(super) columns: Vec<Column>,
    /// In order, covering the first contents without a gap. All are built with the one model.
    pub(in crate::db) segments: Vec<Segment>,
    last_file_number: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(in crate::db) struct Segment {
    pub(in crate::db) contents: Range<u32>,
    pub(super) points: u64,
    blocks: u32,
    /// The number of its files; `None` only while it is being planned.
    pub(super) number: Option<u32>,
}

impl Segment {
    fn tier(&self) -> u32 {
        self.blocks.ilog(MERGE_WIDTH as u32)
    }

    pub(super) fn file_name(&self, column: Column) -> String {
        FileEntry::name_for(column.name(), self.number.unwrap_or_default())
    }

    /// One segment in place of these neighbours, unless it would be too large.
    fn merged(parts: &[Segment], columns: &[Column]) -> Option<Segment> {
        let merged = Segment {
            contents: parts.first()?.contents.start..parts.last()?.contents.end,
            points: parts.iter().map(|part| part.points).sum(),
            blocks: parts.iter().map(|part| part.blocks).sum(),
            number: None,
        };
        let fits = match columns {
            [Column::Places] => {
                merged.points <= MAX_TREE_POINTS && merged.contents.len() <= MAX_TREE_CONTENTS
            }
            _ => merged.points <= MAX_SEGMENT_POINTS,
        };
        fits.then_some(merged)
    }
}

impl IndexState {
    /// For a new generation, whose first contents are matched already. Its files count on from its number.
    pub(in crate::db) fn unindexed(matched: u32, generation: u32) -> IndexState {
        IndexState { matched, last_file_number: generation, ..IndexState::default() }
    }

    /// The contents before this are in segments.
    pub(in crate::db) fn indexed(&self) -> u32 {
        self.segments.last().map_or(0, |segment| segment.contents.end)
    }

    pub(in crate::db) fn file_names(&self) -> Vec<String> {
        let of_segments =
            self.segments.iter().flat_map(|it| self.columns.iter().map(|&column| it.file_name(column)));
        of_segments.chain(self.model.map(|number| FileEntry::name_for(MODEL, number))).collect()
    }

    /// Closes a block, and plans a segment for the contents that have none.
    pub(super) fn close(&mut self, block_end: u32, block_points: u64) {
        (self.block_start, self.points) = (block_end, self.points + block_points);
        let points = self.points - self.segments.iter().map(|segment| segment.points).sum::<u64>();
        self.segments.push(Segment { contents: self.indexed()..block_end, points, blocks: 1, number: None });
        while self.merge_last(MERGE_WIDTH, |parts| parts.iter().all(|part| part.tier() == parts[0].tier())) {}
    }

    /// With a new model every segment has to be built again, so they may as well be as few as can be.
    pub(super) fn plan_afresh(&mut self) {
        for segment in std::mem::take(&mut self.segments) {
            self.segments.push(Segment { number: None, ..segment });
            self.merge_last(2, |_| true);
        }
    }

    fn merge_last(&mut self, count: usize, is_due: impl Fn(&[Segment]) -> bool) -> bool {
        let Some(first) = self.segments.len().checked_sub(count) else { return false };
        let parts = &self.segments[first..];
        let Some(merged) = Segment::merged(parts, &self.columns).filter(|_| is_due(parts)) else {
            return false;
        };
        self.segments.splice(first.., [merged]);
        true
    }

    pub(in crate::db) fn next_file_number(&mut self) -> u32 {
        self.last_file_number += 1;
        self.last_file_number
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Closes blocks of ten contents, and gives the number of blocks in each segment.
    fn close(state: &mut IndexState, blocks: u32, points: u64, has_new_model: bool) -> Vec<u32> {
        for _ in 0..blocks {
            state.close(state.block_start + 10, points);
            if has_new_model {
                state.plan_afresh();
            }
        }
        let bounds: Vec<_> =
            state.segments.iter().flat_map(|it| [it.contents.start, it.contents.end]).collect();
        assert_eq!((bounds[0], state.indexed()), (0, state.block_start));
        assert!(bounds[1..].chunks_exact(2).all(|pair| pair[0] == pair[1]));
        state.segments.iter().map(|segment| segment.blocks).collect()
    }

    #[test]
    fn segments_merge_in_tiers_and_all_at_once_for_a_new_model() {
        let mut state = IndexState::default();
        assert_eq!(close(&mut state, 27, 9000, false), [16, 4, 4, 1, 1, 1]);
        assert_eq!(close(&mut state, 1, 9000, false), [16, 4, 4, 4]);
        assert_eq!(close(&mut state, 1, 9000, true), [29]);
    }

    #[test]
    fn no_merge_exceeds_the_cap() {
        let mut state = IndexState::default();
        assert_eq!(close(&mut state, 17, MAX_SEGMENT_POINTS / 8, false), [4, 4, 4, 4, 1]);
        assert_eq!(close(&mut state, 1, MAX_SEGMENT_POINTS / 8, true), [8, 8, 2]);
        state.columns = vec![Column::Places];
        assert_eq!(close(&mut state, 1, MAX_SEGMENT_POINTS / 8, true), [19]);
    }
}
