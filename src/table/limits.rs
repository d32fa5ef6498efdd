//! How much one file may hold. No size that a file claims is trusted: these count what has been read.

use super::error::{Result, flaw};

/// A file is read whole, and this is as much as a large machine can spare.
const MAX_UNPACKED_BYTES: u64 = 16 << 30;

/// Real points shrink to a few percent at best, and a decompression bomb to a thousandth.
const MAX_EXPANSION: u64 = 200;

/// Up to here any expansion is harmless, and small files of mostly zeros do expand a lot.
const HARMLESS_BYTES: u64 = 256 << 20;

/// What a set takes in memory besides its numbers.
pub(super) const SET_OVERHEAD_BYTES: usize = 200;

/// The bytes that a file may still unpack to.
#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub(super) left_bytes: u64,
}

impl Budget {
    pub(super) fn for_file(size_bytes: u64) -> Result<Budget> {
        let left_bytes = size_bytes.saturating_mul(MAX_EXPANSION).clamp(HARMLESS_BYTES, MAX_UNPACKED_BYTES);
        Budget { left_bytes }.spend(usize::try_from(size_bytes).unwrap_or(usize::MAX))?;
        Ok(Budget { left_bytes })
    }

    pub(super) fn spend(&mut self, bytes: usize) -> Result<()> {
        self.left_bytes = self.left_bytes.checked_sub(bytes as u64).ok_or_else(|| {
            flaw!(
                "the points take more than {} GiB, or more than {MAX_EXPANSION} times the size of the file; \
                 split it, or save it uncompressed",
                MAX_UNPACKED_BYTES >> 30
            )
        })?;
        Ok(())
    }
}
