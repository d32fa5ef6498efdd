//! A simulated file's bytes: those in the system's cache, and those that would outlast a power loss.

use std::sync::Arc;

use super::Luck;

const SECTOR_BYTES: usize = 512;

/// What fills the parts of a grown file that were never written, on file systems that show old data there.
const STALE_BYTE: u8 = 0xa5;

/// Cheap to clone, since the state of the disk is kept at every call.
#[derive(Clone, Default)]
pub(super) struct Contents {
    cached: Arc<Vec<u8>>,
    durable: Arc<Vec<u8>>,
    unsynced: Vec<Change>,
}

#[derive(Clone)]
enum Change {
    Write(usize, Arc<[u8]>),
    Resize(usize),
}

impl Contents {
    pub(super) fn synced(bytes: Vec<u8>) -> Contents {
        let bytes = Arc::new(bytes);
        Contents { cached: bytes.clone(), durable: bytes, unsynced: Vec::new() }
    }

    pub(super) fn bytes(&self) -> &[u8] {
        &self.cached
    }

    pub(super) fn write(&mut self, offset: usize, bytes: &[u8]) {
        place(Arc::make_mut(&mut self.cached), offset, bytes, 0);
        self.unsynced.push(Change::Write(offset, bytes.into()));
    }

    pub(super) fn resize(&mut self, len: usize) {
        Arc::make_mut(&mut self.cached).resize(len, 0);
        self.unsynced.push(Change::Resize(len));
    }

    pub(super) fn sync(&mut self) {
        for change in self.unsynced.drain(..) {
            let durable = Arc::make_mut(&mut self.durable);
            match change {
                Change::Write(offset, bytes) => place(durable, offset, &bytes, 0),
                Change::Resize(len) => durable.resize(len, 0),
            }
        }
    }

    /// As on Linux: what a failed sync did not write stays in the cache, and no later sync writes it.
    pub(super) fn fail_sync(&mut self, luck: &mut Luck) {
        self.unsynced.retain(|change| matches!(change, Change::Resize(_)) || luck.holds());
        self.sync();
    }

    /// Each sector of each unsynced write is there or not, whatever became of the others. Some are torn
    /// within, but never a file's first.
    pub(super) fn after_power_loss(&self, luck: &mut Luck) -> Contents {
        let mut file = self.durable.to_vec();
        let filler = [0, STALE_BYTE][luck.random.below(2)];
        for change in &self.unsynced {
            match change {
                Change::Resize(len) if luck.holds() => file.resize(*len, 0),
                Change::Resize(_) => {}
                Change::Write(offset, bytes) => {
                    let end = offset + bytes.len();
                    if end > file.len() && luck.holds() {
                        file.resize(end, filler);
                    }
                    for sector in offset / SECTOR_BYTES..end.div_ceil(SECTOR_BYTES) {
                        let start = (sector * SECTOR_BYTES).max(*offset);
                        let piece = &bytes[start - offset..((sector + 1) * SECTOR_BYTES).min(end) - offset];
                        if luck.holds() {
                            place(&mut file, start, piece, filler);
                        } else if sector > 0 && luck.holds() {
                            place(&mut file, start, &piece[..luck.random.below(piece.len())], filler);
                        }
                    }
                }
            }
        }
        Contents::synced(file)
    }
}

fn place(file: &mut Vec<u8>, offset: usize, bytes: &[u8], filler: u8) {
    file.resize(file.len().max(offset + bytes.len()), filler);
    file[offset..][..bytes.len()].copy_from_slice(bytes);
}
