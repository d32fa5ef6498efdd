//! A second copy of the small records, so that one damaged spot costs no name, removal or verdict.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::records::{self, POINTS, THUMBNAILS};
use crate::db::{Result, Snapshot};
use crate::points::Space;
use crate::store::{Kind, Offset, decode, encode};

/// An echo is written at this size: that of some hundred items, which is all that damage to it exposes.
const FULL_BYTES: usize = 64 << 10;

/// What an echo says before the payloads that it repeats.
#[derive(Serialize, Deserialize)]
pub(in crate::db) struct EchoHead {
    /// Its own offset, which tells it from the same bytes inside a payload.
    pub(in crate::db) at: Offset,
    pub(in crate::db) space: Space,
    /// The part of the points column whose small records it repeats, all of them.
    pub(in crate::db) span: Range<Offset>,
    pub(in crate::db) ends_batch: bool,
    /// Each record's offset, kind and length.
    records: Vec<(Offset, u32, usize)>,
}

impl EchoHead {
    /// The head of an echo at this offset, and the payloads after it.
    pub(in crate::db) fn parse(at: Offset, echo: &[u8]) -> Option<(EchoHead, &[u8])> {
        let (head_bytes, rest) = echo.split_first_chunk()?;
        let (head, payloads) = rest.split_at_checked(u32::from_le_bytes(*head_bytes) as usize)?;
        Some((decode(head).filter(|head: &EchoHead| head.at == at)?, payloads))
    }

    pub(in crate::db) fn records<'a>(
        &self,
        mut payloads: &'a [u8],
    ) -> impl Iterator<Item = (Offset, Kind, &'a [u8])> {
        self.records
            .iter()
            .map_while(move |&(at, kind, len)| Some((at, Kind(kind), payloads.split_off(..len)?)))
    }
}

/// The small records that a batch has appended since its last echo.
pub(in crate::db) struct Echo {
    start: Offset,
    records: Vec<(Offset, u32, usize)>,
    payloads: Vec<u8>,
    /// Whether the batch has an echo already, so that another must mark its end.
    is_continued: bool,
}

impl Echo {
    pub(in crate::db) fn new(draft: &Snapshot) -> Echo {
        Echo { start: draft.view.end(POINTS), records: Vec::new(), payloads: Vec::new(), is_continued: false }
    }

    pub(in crate::db) fn is_full(&self) -> bool {
        self.payloads.len() >= FULL_BYTES
    }

    /// Appends a small record to the points column, and remembers it.
    pub(in crate::db) fn append(
        &mut self,
        draft: &mut Snapshot,
        kind: Kind,
        record: &impl Serialize,
    ) -> Result<Offset> {
        let payload = encode(record)?;
        let at = draft.view.append(POINTS, kind, &payload)?;
        self.records.push((at, kind.0, payload.len()));
        self.payloads.extend(payload);
        Ok(at)
    }

    /// Appends the echo. In a store of videos it goes with the thumbnails, which then suffice for a repair.
    pub(in crate::db) fn write(&mut self, draft: &mut Snapshot, ends_batch: bool) -> Result<()> {
        if self.records.is_empty() && !self.is_continued {
            return Ok(());
        }
        let column = if draft.holds_video() { THUMBNAILS } else { POINTS };
        let head = encode(&EchoHead {
            at: draft.view.end(column),
            space: draft.space().clone(),
            span: self.start..draft.view.end(POINTS),
            ends_batch,
            records: self.records.clone(),
        })?;
        let echo = [&(head.len() as u32).to_le_bytes(), &head[..], &self.payloads].concat();
        draft.view.append(column, records::ECHO, &echo)?;
        *self = Echo { is_continued: !ends_batch, ..Echo::new(draft) };
        Ok(())
    }
}
