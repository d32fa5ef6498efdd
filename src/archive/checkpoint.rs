//! How far an archive has been read.
//!
//! A checkpoint is the last member before which nothing waited to be joined, and the number of events since.
//! Reading goes on from that member and keeps those events to itself. So it cannot differ from a reading
//! that never stopped, and no half-joined video has to be saved.

use std::collections::{HashMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

use crate::db::Name;

/// Where to go on reading an archive. It is cheap to clone, and takes 9 bytes an id to serialise.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct ArchiveCheckpoint {
    mark: Mark,
    events_since_mark: u64,
    file_bytes: u64,
    passed_bytes: u64,
    is_provisional: bool,
}

impl ArchiveCheckpoint {
    /// About how much of the file lies behind it.
    pub(crate) fn passed_bytes(&self) -> u64 {
        self.passed_bytes
    }

    /// Whether its event could be another if the file were longer.
    pub(crate) fn is_provisional(&self) -> bool {
        self.is_provisional
    }
}

/// The state of a reading just before a member.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Mark {
    /// The member's position in its archive, after those of the archives around it.
    positions: Vec<u64>,
    seen: Log,
    damage_count: u32,
}

/// The first `len` of a list that only grows, so that its copies can share it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "Vec<u64>", into = "Vec<u64>")]
struct Log {
    all: Arc<Mutex<Vec<u64>>>,
    len: usize,
}

impl From<Vec<u64>> for Log {
    fn from(all: Vec<u64>) -> Log {
        Log { len: all.len(), all: Arc::new(all.into()) }
    }
}

impl From<Log> for Vec<u64> {
    fn from(log: Log) -> Vec<u64> {
        log.all.lock().unwrap_or_else(PoisonError::into_inner)[..log.len].to_vec()
    }
}

/// Follows a reading through nested archives, and leads it back to a checkpoint.
pub(super) struct Trail {
    now: Mark,
    mark: Mark,
    counts: HashMap<u64, u32>,
    /// The positions still to be gone to, on the way back.
    way_back: VecDeque<u64>,
    events_since_mark: u64,
    /// Coming events that were told before the checkpoint.
    told: u64,
    file_bytes: u64,
}

impl Trail {
    pub(super) fn new(from: ArchiveCheckpoint, file_bytes: u64) -> Trail {
        let seen = Vec::from(from.mark.seen.clone());
        let mut counts = HashMap::new();
        seen.iter().for_each(|&print| *counts.entry(print).or_default() += 1);
        Trail {
            now: Mark { positions: Vec::new(), seen: seen.into(), damage_count: from.mark.damage_count },
            counts,
            way_back: from.mark.positions.clone().into(),
            mark: from.mark,
            events_since_mark: 0,
            // In a file that has grown, what was cut off or joined at the end has to be told anew.
            told: if from.file_bytes == file_bytes { from.events_since_mark } else { 0 },
            file_bytes,
        }
    }

    /// Enters an archive, and gives the position to start at.
    pub(super) fn enter(&mut self) -> u64 {
        self.now.positions.push(0);
        self.way_back.pop_front().unwrap_or(0)
    }

    pub(super) fn leave(&mut self) {
        self.now.positions.pop();
        self.way_back.clear();
    }

    pub(super) fn depth(&self) -> usize {
        self.now.positions.len()
    }

    /// Comes to a member of the innermost archive.
    pub(super) fn reach(&mut self, position: u64, is_anything_pending: bool) {
        self.now.positions.last_mut().into_iter().for_each(|last| *last = position);
        if !is_anything_pending && self.way_back.is_empty() {
            (self.mark, self.events_since_mark) = (self.now.clone(), 0);
        }
    }

    /// Whether the next event was told before the checkpoint, so that it needs no bytes.
    pub(super) fn is_retracing(&self) -> bool {
        self.told > 0
    }

    /// Counts an event, and tells whether it is new.
    pub(super) fn count_event(&mut self) -> bool {
        self.events_since_mark += 1;
        self.told.checked_sub(1).inspect(|&told| self.told = told).is_none()
    }

    /// Counts a damaged stretch, and gives their number.
    pub(super) fn count_damage(&mut self) -> u32 {
        self.now.damage_count = self.now.damage_count.saturating_add(1);
        self.now.damage_count
    }

    /// How often [`Trail::see`] was given this.
    pub(super) fn times_seen(&self, bytes: &[u8]) -> u32 {
        self.counts.get(&fingerprint(bytes)).copied().unwrap_or(0)
    }

    pub(super) fn see(&mut self, bytes: &[u8]) -> u32 {
        let print = fingerprint(bytes);
        self.now.seen.all.lock().unwrap_or_else(PoisonError::into_inner).push(print);
        self.now.seen.len += 1;
        *self.counts.entry(print).and_modify(|count| *count += 1).or_insert(1)
    }

    /// The name itself the first time, and after that with a number.
    pub(super) fn unique_id(&mut self, name: &[u8]) -> Name {
        loop {
            let count = self.see(name);
            if count == 1 {
                return name.into();
            }
            let numbered = [name, format!(" ({count})").as_bytes()].concat();
            if self.see(&numbered) == 1 {
                return numbered.into();
            }
        }
    }

    pub(super) fn checkpoint(&self, passed_bytes: u64, is_provisional: bool) -> ArchiveCheckpoint {
        let (mark, events_since_mark) = (self.mark.clone(), self.events_since_mark + self.told);
        ArchiveCheckpoint {
            mark,
            events_since_mark,
            file_bytes: self.file_bytes,
            passed_bytes,
            is_provisional,
        }
    }
}

/// Stands in for a name where millions are kept.
pub(super) fn fingerprint(bytes: &[u8]) -> u64 {
    bytemuck::cast::<_, [[u8; 8]; 4]>(*blake3::hash(bytes).as_bytes()).map(u64::from_le_bytes)[0]
}
