//! The index's files: reading them, and building them when a block closes.

mod learning;
mod plan;
mod tail;

use std::sync::{Arc, Mutex};

pub(super) use self::plan::{IndexState, STEMS};
use self::plan::{MODEL, Segment};
use self::tail::TailCache;
use super::content::ContentId;
use super::maintenance::Block;
use super::tables::INDEX;
use super::{Result, Snapshot};
use crate::index::{Column, Model, build_segment};
use crate::points::Rows;
use crate::store::{BlockFile, Extent, FileEntry, FolderLock, decode, encode, held};

/// What searches share of the index.
#[derive(Default)]
pub(super) struct IndexCache {
    /// The model that was decoded last, with the number of its file.
    model: Mutex<Option<(u32, Arc<Model>)>>,
    tail: TailCache,
}

impl Snapshot {
    pub(super) fn index_state(&self) -> Result<IndexState> {
        Ok(self.view.get(INDEX, &())?.unwrap_or_default())
    }

    pub(super) fn model(&self, state: &IndexState) -> Result<Option<Arc<Model>>> {
        let Some(number) = state.model else { return Ok(None) };
        let mut cached = held(&self.shared.index.model);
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
    pub(crate) fn points_of(&self, number: u32) -> Result<Rows<'_>> {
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

    /// The points that closing this block would have indexed, with its merges or under a new model.
    pub(super) fn points_to_index(&self, block: &Block) -> Result<u64> {
        let mut state = self.index_state()?;
        state.close(block.end, block.points);
        if Model::is_due(self.model(&state)?.as_deref(), state.points) {
            state.plan_afresh();
        }
        Ok(state.segments.iter().filter(|segment| segment.number.is_none()).map(|it| it.points).sum())
    }

    /// Closes the open block and any that follow it, and writes the files that this calls for. `check` is asked often,
    /// and its error stops the work.
    pub(super) fn close_blocks(
        &self,
        lock: &FolderLock,
        blocks: &[Block],
        check: &(dyn Fn() -> Result<()> + Sync),
    ) -> Result<(IndexState, Vec<Extent>)> {
        let (mut state, mut files) = (self.index_state()?, Vec::new());
        blocks.iter().for_each(|block| state.close(block.end, block.points));

        let mut model = self.model(&state)?;
        if model.is_none() || Model::is_due(model.as_deref(), state.points) {
            let learned = self.learn(&state, check)?;
            if let Some(learned) = learned {
                let number = state.next_file_number();
                let mut file = self.shared.store.create_blocks(lock, MODEL, number)?;
                file.push(&encode(&learned)?)?;
                files.push(file.finish()?);
                state.columns = learned.columns();
                (state.model, model) = (Some(number), Some(Arc::new(learned)));
            }
        }
        let Some(model) = model else {
            state.segments.clear();
            return Ok((state, files));
        };
        if !files.is_empty() {
            state.plan_afresh();
        }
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
