//! Notes on the parts of videos that reading has passed.

use std::collections::HashMap;
use std::mem;

use jiff::Timestamp;

use crate::archive::event::RecordKey;
use crate::archive::kind::Kind;
use crate::archive::limits::MAX_PENDING_BYTES;
use crate::archive::provenance::{set_time, set_url};
use crate::db::{Metadata, Piece, Provenance};

/// What a part takes in memory, here and while it is joined, apart from its URL.
const PART_BYTES: usize = 1 << 10;

/// The URL is held here, and again while it is looked up.
const URL_COPIES: usize = 3;

/// One fetch of a URL.
#[derive(Clone)]
pub(in crate::archive) struct Crawl {
    pub(in crate::archive) url: Vec<u8>,
    pub(in crate::archive) date: Option<Timestamp>,
}

impl Crawl {
    pub(in crate::archive) fn metadata(&self) -> Metadata {
        let mut metadata = Metadata::new();
        set_url(&mut metadata, &String::from_utf8_lossy(&self.url));
        set_time(&mut metadata, Provenance::DATE, self.date);
        metadata
    }

    pub(super) fn folder(&self) -> &[u8] {
        let path = self.url.split(|&byte| byte == b'?').next().unwrap_or_default();
        &path[..path.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
    }
}

/// A playlist, a segment, a range, or a video that was cut off.
#[derive(Clone)]
pub(in crate::archive) struct Part {
    pub(in crate::archive) crawl: Crawl,
    /// `None` for a range.
    pub(in crate::archive) kind: Option<Kind>,
    pub(in crate::archive) piece: Piece,
    /// Where it starts in the whole of its URL.
    pub(in crate::archive) start_bytes: u64,
    pub(in crate::archive) total_bytes: Option<u64>,
    /// Fingerprints of the entity tag and of the time of the last change.
    pub(in crate::archive) validator: [Option<u64>; 2],
    pub(in crate::archive) is_cut: bool,
    pub(in crate::archive) is_corrupt: bool,
    pub(in crate::archive) is_declared_video: bool,
    pub(in crate::archive) keys: Vec<RecordKey>,
}

impl Part {
    /// The same for all parts of one version of a URL, and unlike any id.
    pub(in crate::archive) fn version_name(&self) -> Vec<u8> {
        [format!("\0{:?} {:?} ", self.total_bytes, self.validator[0]).as_bytes(), &self.crawl.url].concat()
    }
}

/// The parts that wait to be joined, in the order of the file.
#[derive(Default)]
pub(in crate::archive) struct Shelf {
    parts: Vec<Part>,
    indexes: HashMap<RecordKey, usize>,
    memory_bytes: usize,
}

impl Shelf {
    pub(in crate::archive) fn is_empty(&self) -> bool {
        self.parts.is_empty()
    }

    pub(in crate::archive) fn is_full(&self) -> bool {
        self.memory_bytes > MAX_PENDING_BYTES
    }

    pub(in crate::archive) fn add(&mut self, part: Part) {
        self.indexes.extend(part.keys.iter().map(|&key| (key, self.parts.len())));
        self.memory_bytes += PART_BYTES + URL_COPIES * part.crawl.url.len();
        self.parts.push(part);
    }

    /// If a revisit is of a part that is here, adds that again as the new crawl's. Unrelated streams often
    /// share an initialisation segment, or even a playlist.
    pub(in crate::archive) fn add_revisit(&mut self, keys: &[RecordKey], crawl: &Crawl) -> bool {
        let Some(&index) = keys.iter().find_map(|key| self.indexes.get(key)) else { return false };
        self.add(Part { crawl: crawl.clone(), keys: Vec::new(), ..self.parts[index].clone() });
        true
    }

    pub(super) fn take(&mut self) -> Vec<Part> {
        mem::take(self).parts
    }
}
