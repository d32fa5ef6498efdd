//! The runs of contents that are matched and indexed together.

use crate::db::content::ContentId;
use crate::db::segments::IndexState;
use crate::db::{Result, Snapshot};

/// A block closes at this many contents or points. Scanning one then costs about as much as searching the
/// index does, and an interruption loses a few seconds of work.
pub(super) const BLOCK_CONTENTS: u32 = 256;
const BLOCK_POINTS: u64 = 8192;

/// The contents that follow the closed blocks.
pub(in crate::db) struct Block {
    pub(in crate::db) end: u32,
    pub(in crate::db) points: u64,
    pub(super) is_full: bool,
}

impl Snapshot {
    /// The open block, as far as the contents before `limit` fill it.
    pub(in crate::db) fn open_block(&self, limit: u32) -> Result<Block> {
        self.block_from(self.index_state()?.block_start, limit)
    }

    /// The full blocks that are matched. There are many after a compaction, and they are best indexed at once.
    pub(super) fn closable_blocks(&self) -> Result<Vec<Block>> {
        let IndexState { matched, mut block_start, .. } = self.index_state()?;
        let mut blocks = Vec::new();
        while let block @ Block { is_full: true, .. } = self.block_from(block_start, matched)? {
            block_start = block.end;
            blocks.push(block);
        }
        Ok(blocks)
    }

    fn block_from(&self, start: u32, limit: u32) -> Result<Block> {
        let mut block = Block { end: start, points: 0, is_full: false };
        while block.end < limit && !block.is_full {
            block.points += self.record(ContentId(block.end))?.point_count as u64;
            block.end += 1;
            block.is_full = block.end - start >= BLOCK_CONTENTS || block.points >= BLOCK_POINTS;
        }
        Ok(block)
    }
}
