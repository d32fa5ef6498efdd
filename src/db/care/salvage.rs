//! One generation of the primary columns, with damaged small records mended from their echoes.

use std::collections::BTreeMap;
use std::ops::{Range, RangeBounds};

use super::damage::Damage;
use super::progress::{CareStage, Observer};
use crate::db::records::{self, Change, ContentRecord, POINTS};
use crate::db::schema::{EchoHead, Records};
use crate::db::{Error, Result};
use crate::points::Space;
use crate::store::{ColumnId, Flaw, Kind, Offset, RawColumn, Shape, decode, encode};

/// No seal of two columns takes more.
const MAX_SEAL_BYTES: u64 = 112;

pub(super) struct Salvage {
    pub(super) columns: Vec<RawColumn>,
    /// `None` if no record tells it.
    pub(super) space: Option<Space>,
    /// For each column.
    flaws: Vec<Vec<Flaw>>,
    small: BTreeMap<Offset, Kind>,
    mended: BTreeMap<Offset, Vec<u8>>,
    /// The parts of the points column that echoes vouch for, each with the echo and seal after it. Last first.
    vouched: Vec<Range<u64>>,
    /// The records before this are of whole batches.
    sealed_end: Offset,
    pub(super) batch_number: u64,
}

impl Salvage {
    pub(super) fn new(columns: Vec<RawColumn>, observer: Observer) -> Result<Salvage> {
        let first = columns.first().and_then(|column| column.read(Offset::FIRST, records::SPACE).ok());
        let space: Option<Space> = first.and_then(decode);
        let was_known = space.is_some();
        let salvage = Salvage::walk(columns, space, observer)?;
        // An echo has told the space, and with that more records can be found.
        if !was_known && salvage.space.is_some() {
            return Salvage::walk(salvage.columns, salvage.space, observer);
        }
        Ok(salvage)
    }

    fn walk(columns: Vec<RawColumn>, space: Option<Space>, observer: Observer) -> Result<Salvage> {
        let meter = observer.meter(CareStage::Reading, columns.iter().map(RawColumn::len_bytes).sum());
        let (mut small, mut echoes, mut walks) = (BTreeMap::new(), Vec::new(), Vec::new());
        for (number, column) in columns.iter().enumerate() {
            let is_anchor = |at, kind, payload: &[u8]| is_anchor(space.as_ref(), at, kind, payload);
            let mut unknown = None;
            let walk = column.walk(is_anchor, |at, kind, payload| {
                match kind {
                    _ if records::RESERVED_KINDS.contains(&kind.0) => _ = unknown.get_or_insert((at, kind)),
                    records::ECHO => echoes.push((ColumnId(number), at)),
                    records::ROWS | records::TIMES | records::PICTURES => {}
                    _ if number == POINTS.0 => _ = small.insert(at, kind),
                    _ => {}
                }
                meter.advance(at.after(payload.len()).bytes() - at.bytes())
            })?;
            // After damage, it may be a payload that looks like a record.
            if let Some((at, Kind(kind))) = unknown
                && walk
                    .flaws
                    .iter()
                    .all(|flaw| flaw.shape == Shape::Cosmetic || flaw.bytes.start > at.bytes())
            {
                return Err(Error::UnknownRecord { path: column.path().to_owned(), kind });
            }
            walks.push(walk);
        }
        let (sealed_end, batch_number) =
            walks.first().and_then(|it| it.last_seal).unwrap_or((Offset::FIRST, 0));
        let flaws = walks.into_iter().map(|walk| walk.flaws).collect();
        let (mended, vouched) = Default::default();
        let mut salvage = Salvage { columns, space, flaws, small, mended, vouched, sealed_end, batch_number };
        salvage.heed(&echoes)?;
        Ok(salvage)
    }

    /// Wherever the points column is damaged, an echo's word replaces what the walk found. The last comes
    /// first: whatever poses as a record inside a payload, echoes too, is overruled by the echo after it.
    fn heed(&mut self, echoes: &[(ColumnId, Offset)]) -> Result<()> {
        let points = &self.columns[POINTS.0];
        for &(column, at) in echoes.iter().rev() {
            let echo = self.columns[column.0].read(at, records::ECHO)?;
            let Some((head, payloads)) = EchoHead::parse(at, echo) else { continue };
            let span = head.span.start.bytes()..head.span.end.bytes();
            if span.is_empty() || self.vouched.last().is_some_and(|later| span.end > later.start) {
                continue;
            }
            let overlaps = |flaw: &Flaw| flaw.bytes.start < span.end && span.start < flaw.bytes.end;
            if span.end > points.len_bytes() || self.flaws[POINTS.0].iter().any(overlaps) {
                let found: Vec<_> = self.small.range(head.span.clone()).map(|(at, _)| *at).collect();
                found.iter().for_each(|at| _ = self.small.remove(at));
                for (at, kind, payload) in head.records(payloads) {
                    self.small.insert(at, kind);
                    if points.read(at, kind).ok() != Some(payload) {
                        self.mended.insert(at, payload.to_vec());
                    }
                }
            }
            if head.ends_batch {
                self.sealed_end = self.sealed_end.max(head.span.end);
            }
            let end = if column.0 == POINTS.0 { at.after(echo.len()).bytes() } else { span.end };
            self.vouched.push(span.start..end + if head.ends_batch { MAX_SEAL_BYTES } else { 0 });
            self.space.get_or_insert(head.space);
        }
        Ok(())
    }

    /// Does not miss the columns that a store of its space never had.
    pub(super) fn forget_missing_from(&mut self, count: usize) {
        if self.columns[count..].iter().all(RawColumn::is_missing) {
            self.columns.truncate(count);
            self.flaws.truncate(count);
        }
    }

    pub(super) fn damage(&self) -> impl Iterator<Item = Damage> {
        let columns = self.columns.iter().zip(&self.flaws);
        columns.flat_map(|(column, flaws)| flaws.iter().map(|flaw| Damage::of_flaw(column, flaw)))
    }

    /// Where the batches end that count, if no catalog tells. A killed writer leaves sound records and then
    /// the file's end. After any other damage there, a seal may have been lost, and all is kept.
    pub(super) fn committed_end(&self) -> Offset {
        let may_hide_seal = |flaw: &Flaw| {
            flaw.bytes.start >= self.sealed_end.bytes()
                && matches!(flaw.shape, Shape::Hole | Shape::Record(_))
        };
        let last = self.small.last_key_value().filter(|_| self.flaws[POINTS.0].iter().any(may_hide_seal));
        last.map_or(self.sealed_end, |(at, _)| self.sealed_end.max(at.after(0)))
    }

    /// Whether small records may be missing, which no one can name.
    pub(super) fn has_gaps(&self) -> bool {
        let is_harmless = |flaw: &Flaw| {
            // From the last stretch to the first, each takes its part off the flaw's end.
            let take_off =
                |end, part: &Range<u64>| if part.start < end && end <= part.end { part.start } else { end };
            let end = self.vouched.iter().fold(flaw.bytes.end.min(self.known_end()), take_off);
            end <= flaw.bytes.start.max(self.first_batch_end()) || flaw.shape == Shape::Cosmetic
        };
        match &self.flaws[POINTS.0][..] {
            [only] if only.shape == Shape::Record(records::ECHO) => false,
            flaws => !flaws.iter().all(is_harmless),
        }
    }

    /// How far the points column reached, as far as can be told.
    fn known_end(&self) -> u64 {
        self.columns[POINTS.0].len_bytes().max(self.sealed_end.bytes())
    }

    /// The first batch is the space and a seal.
    fn first_batch_end(&self) -> u64 {
        let space_bytes = self.space.as_ref().and_then(|space| encode(space).ok()).map_or(0, |it| it.len());
        Offset::FIRST.after(space_bytes).bytes() + MAX_SEAL_BYTES
    }

    /// The small records in a part of the points column, in order.
    pub(super) fn changes(&self, part: impl RangeBounds<Offset>) -> impl Iterator<Item = (Offset, Change)> {
        let change = |at, kind| self.read(POINTS, at, kind, |payload| Change::decode(kind, payload)).ok();
        self.small.range(part).filter_map(move |(&at, &kind)| Some((at, change(at, kind)?)))
    }

    /// The last content before any damage to the points column.
    pub(super) fn last_undamaged_content(&self) -> Option<(Offset, ContentRecord)> {
        let end = self.flaws[POINTS.0].iter().map(|flaw| flaw.bytes.start).min().unwrap_or(u64::MAX);
        let (&at, _) =
            self.small.iter().rfind(|(at, kind)| at.bytes() < end && **kind == records::CONTENT)?;
        Some((at, self.small(at, records::CONTENT).ok()?))
    }

    /// Whether a record is sound where it stands.
    pub(super) fn is_sound(&self, column: ColumnId, at: Offset, kind: Kind) -> bool {
        self.columns.get(column.0).is_some_and(|column| column.read(at, kind).is_ok())
    }
}

impl Records for Salvage {
    fn read<'a, T>(
        &'a self,
        column: ColumnId,
        at: Offset,
        kind: Kind,
        parse: impl FnOnce(&'a [u8]) -> Option<T>,
    ) -> Result<T> {
        let mended =
            self.mended.get(&at).filter(|_| column.0 == POINTS.0 && self.small.get(&at) == Some(&kind));
        let malformed = |column: &RawColumn| column.damaged(at.bytes(), "a malformed record");
        let column = self.columns.get(column.0).ok_or_else(|| malformed(&self.columns[POINTS.0]))?;
        let payload = mended.map_or_else(|| column.read(at, kind), |payload| Ok(payload))?;
        Ok(parse(payload).ok_or_else(|| malformed(column))?)
    }
}

/// An echo tells its own offset, and so does a content, which directly follows its points and times.
fn is_anchor(space: Option<&Space>, at: Offset, kind: Kind, payload: &[u8]) -> bool {
    let end_of = |(record, space): (ContentRecord, &Space)| match record.times_at {
        Some(times_at) => times_at.after(record.point_count.saturating_mul(size_of::<f32>())),
        None => record.points_at.after(record.rows_bytes(space)),
    };
    match kind {
        records::ECHO => EchoHead::parse(at, payload).is_some(),
        records::CONTENT => decode(payload).zip(space).map(end_of) == Some(at),
        _ => false,
    }
}
