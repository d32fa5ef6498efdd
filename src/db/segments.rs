//! The index's files: which segments there are, and when they are built, merged and learned again.

use std::ops::Range;
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use super::content::ContentId;
use super::profile::Profile;
use super::tables::INDEX;
use super::{Result, Snapshot};
use crate::index::{Column, Model, build_segment};
use crate::points::Rows;
use crate::store::{BlockFile, FileEntry, FolderLock, decode, encode};

/// This many segments of one tier merge into one of the next, so each item is indexed about log₄ n times.
const MERGE_WIDTH: usize = 4;

/// Segments grow no larger, which bounds the time of one merge. This is about 370 hours of video.
const MAX_SEGMENT_POINTS: u64 = 4 << 20;

const MODEL: &str = "model";

/// The stems of the index's files.
pub(super) const STEMS: [&str; 6] = [
    Column::Signatures.name(),
    Column::Projections.name(),
    Column::Lists.name(),
    Column::Places.name(),
    Column::Distances.name(),
    MODEL,
];

/// How far maintenance has come. Contents are counted by their numbers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct IndexState {
    /// The mark: the contents before it are matched and clustered.
    pub(super) matched: u32,
    /// The first content of the open block.
    pub(super) block_start: u32,
    /// The points of the closed blocks.
    points: u64,
    /// The number of the model's file. There is none until a block with a picture in it has closed.
    pub(super) model: Option<u32>,
    /// The columns that the model gives each segment.
    columns: Vec<Column>,
    /// In order, covering the first contents without a gap. All are built with the one model.
    pub(super) segments: Vec<Segment>,
    last_file_number: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Segment {
    pub(super) contents: Range<u32>,
    points: u64,
    blocks: u32,
    /// The number of its files; `None` only while it is being planned.
    number: Option<u32>,
}

impl Segment {
    fn tier(&self) -> u32 {
        self.blocks.ilog(MERGE_WIDTH as u32)
    }

    fn file_name(&self, column: Column) -> String {
        FileEntry::name_for(column.name(), self.number.unwrap_or_default())
    }

    /// One segment in place of these neighbours, unless it would be too large.
    fn merged(parts: &[Segment]) -> Option<Segment> {
        let merged = Segment {
            contents: parts.first()?.contents.start..parts.last()?.contents.end,
            points: parts.iter().map(|part| part.points).sum(),
            blocks: parts.iter().map(|part| part.blocks).sum(),
            number: None,
        };
        (merged.points <= MAX_SEGMENT_POINTS).then_some(merged)
    }
}

impl IndexState {
    /// For a new generation, whose first contents are matched already. Its files count on from its number.
    pub(super) fn unindexed(matched: u32, generation: u32) -> IndexState {
        IndexState { matched, last_file_number: generation, ..IndexState::default() }
    }

    /// The contents before this are in segments.
    pub(super) fn indexed(&self) -> u32 {
        self.segments.last().map_or(0, |segment| segment.contents.end)
    }

    pub(super) fn file_names(&self) -> Vec<String> {
        let of_segments =
            self.segments.iter().flat_map(|it| self.columns.iter().map(|&column| it.file_name(column)));
        of_segments.chain(self.model.map(|number| FileEntry::name_for(MODEL, number))).collect()
    }

    /// Plans a segment for the contents that have none. With a new model every segment has to be built
    /// again, so they may as well be as few as can be.
    fn plan(&mut self, has_new_model: bool) {
        let points = self.points - self.segments.iter().map(|segment| segment.points).sum::<u64>();
        let newest = Segment { contents: self.indexed()..self.block_start, points, blocks: 1, number: None };
        self.segments.push(newest);
        if has_new_model {
            for segment in std::mem::take(&mut self.segments) {
                self.segments.push(Segment { number: None, ..segment });
                self.merge_last(2, |_| true);
            }
        }
        while self.merge_last(MERGE_WIDTH, |parts| parts.iter().all(|part| part.tier() == parts[0].tier())) {}
    }

    fn merge_last(&mut self, count: usize, is_due: impl Fn(&[Segment]) -> bool) -> bool {
        let Some(first) = self.segments.len().checked_sub(count) else { return false };
        let parts = &self.segments[first..];
        let Some(merged) = Segment::merged(parts).filter(|_| is_due(parts)) else { return false };
        self.segments.splice(first.., [merged]);
        true
    }

    fn next_file_number(&mut self) -> u32 {
        self.last_file_number += 1;
        self.last_file_number
    }
}

/// The model that was decoded last, with the number of its file.
#[derive(Default)]
pub(super) struct ModelCache(Mutex<Option<(u32, Arc<Model>)>>);

impl Snapshot {
    pub(super) fn index_state(&self) -> Result<IndexState> {
        Ok(self.view.get(INDEX, &())?.unwrap_or_default())
    }

    pub(super) fn model(&self, state: &IndexState) -> Result<Option<Arc<Model>>> {
        let Some(number) = state.model else { return Ok(None) };
        let mut cached = self.shared.model.0.lock().unwrap_or_else(PoisonError::into_inner);
        if cached.as_ref().is_none_or(|(cached, _)| *cached != number) {
            let file = self.view.block_file(&FileEntry::name_for(MODEL, number))?;
            *cached = Some((number, Arc::new(decode(file.block(0)?).ok_or_else(|| file.malformed())?)));
        }
        Ok(cached.as_ref().map(|(_, model)| model.clone()))
    }

    pub(super) fn file_of(&self, segment: &Segment, column: Column) -> Result<&BlockFile> {
        Ok(self.view.block_file(&segment.file_name(column))?)
    }

    /// Reads a segment's blocks.
    pub(super) fn blocks_of<'a>(
        &'a self,
        segment: &'a Segment,
    ) -> impl FnMut(Column, u32) -> Result<&'a [u8]> {
        let mut last: Option<(Column, &BlockFile)> = None;
        move |column, number| {
            let file = match last {
                Some((known, file)) if known == column => file,
                _ => last.insert((column, self.file_of(segment, column)?)).1,
            };
            Ok(file.block(number as usize)?)
        }
    }

    /// A content's points. Dead content has them too, so that no segment depends on when it was built.
    pub(super) fn points_of(&self, number: u32) -> Result<Rows<'_>> {
        self.rows(&self.record(ContentId(number))?)
    }

    /// Builds each segment again, and compares it with its files.
    pub(super) fn audit_index(&self, check: &(dyn Fn() -> Result<()> + Sync)) -> Result<()> {
        let state = self.index_state()?;
        let Some(model) = self.model(&state)? else { return Ok(()) };
        for segment in &state.segments {
            let points = |number| check().and_then(|()| self.points_of(number)).map(Some);
            let mut counts = [0; STEMS.len()];
            let compare = |column, block: &[u8]| {
                let file = self.file_of(segment, column)?;
                counts[column as usize] += 1;
                let is_same = file.block(counts[column as usize] - 1)? == block;
                if is_same { Ok(()) } else { Err(file.malformed().into()) }
            };
            build_segment(&model, segment.contents.clone(), points, compare)?;
        }
        Ok(())
    }

    /// Closes the open block, which has `block_points` and ends at `block_end`, and writes the files that
    /// this calls for. `check` is asked often, and its error stops the work.
    pub(super) fn close_block(
        &self,
        lock: &FolderLock,
        block_end: u32,
        block_points: u64,
        check: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<(IndexState, Vec<FileEntry>)> {
        let (mut state, mut files) = (self.index_state()?, Vec::new());
        state.block_start = block_end;
        state.points += block_points;

        let mut model = self.model(&state)?;
        if model.is_none() || Model::is_due(model.as_deref(), state.points) {
            let sample = Model::sample(state.block_start, state.points).into_iter();
            let sample = sample.map(|number| self.points_of(number)).collect::<Result<Vec<_>>>()?;
            let learned = match &self.shared.profile {
                _ if self.holds_video() => Model::learn(&sample, state.points),
                profile @ Profile { radii: Some(radii), .. } if profile.is_by_signatures() => {
                    Model::learn_signatures(&[radii.of_match, radii.of_edge], &sample, state.points)
                }
                _ => Model::learn_sets(self.space().metric, &sample, state.points),
            };
            if let Some(learned) = learned {
                let number = state.next_file_number();
                let mut file = self.shared.store.create_blocks(lock, MODEL, number)?;
                file.push(&encode(&learned)?)?;
                files.push(file.finish()?);
                state.columns = learned.columns();
                (state.model, model) = (Some(number), Some(Arc::new(learned)));
            }
        }
        let Some(model) = model else { return Ok((state, files)) };

        state.plan(!files.is_empty());
        while let Some(planned) = state.segments.iter().position(|segment| segment.number.is_none()) {
            let number = state.next_file_number();
            let create = |&column: &Column| {
                Ok((column, self.shared.store.create_blocks(lock, column.name(), number)?))
            };
            let mut writers = state.columns.iter().map(create).collect::<Result<Vec<_>>>()?;
            let points = |number| check().and_then(|()| self.points_of(number)).map(Some);
            let write = |column, block: &[u8]| {
                let mut own = writers.iter_mut().filter(|(written, _)| *written == column);
                Ok(own.try_for_each(|(_, writer)| writer.push(block))?)
            };
            build_segment(&model, state.segments[planned].contents.clone(), points, write)?;
            for (_, writer) in writers {
                files.push(writer.finish()?);
            }
            state.segments[planned].number = Some(number);
        }
        Ok((state, files))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Closes blocks of ten contents, and gives the number of blocks in each segment.
    fn close(state: &mut IndexState, blocks: u32, points: u64, has_new_model: bool) -> Vec<u32> {
        for _ in 0..blocks {
            state.block_start += 10;
            state.points += points;
            state.plan(has_new_model);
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
    }
}
