//! A column file that may be damaged anywhere, read from end to end.

use std::io::ErrorKind;
use std::ops::Range;
use std::path::{Path, PathBuf};

use super::disk::{Access, Mapping};
use super::folder::Folder;
use super::manifest::Seal;
use super::record::{self, Kind, Offset, Record, UNIT_BYTES};
use super::{Result, StoreError, decode};

const UNIT: u64 = UNIT_BYTES as u64;

/// A stretch of a column file that does not hold what was written to it.
#[derive(Clone, Debug)]
pub(crate) struct Flaw {
    pub(crate) bytes: Range<u64>,
    pub(crate) cause: &'static str,
    pub(crate) shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// It cost no record.
    Cosmetic,
    /// One record, which says that it is of this kind.
    Record(Kind),
    /// Any number of records.
    Hole,
    /// The file ends within a record, as it does when its writer was killed.
    CutOff,
}

/// What a walk over a column found.
#[derive(Default)]
pub(crate) struct Walk {
    pub(crate) flaws: Vec<Flaw>,
    /// Where the last seal is, and the number of its batch.
    pub(crate) last_seal: Option<(Offset, u64)>,
}

/// What the catalog says of a column file.
#[derive(Clone, Copy)]
pub(super) struct Expected {
    pub(super) len_bytes: u64,
    pub(super) checksum: Option<u32>,
}

pub(crate) struct RawColumn {
    path: PathBuf,
    /// `None` if the file is missing or empty.
    mapping: Option<Mapping>,
    is_missing: bool,
    expected: Option<Expected>,
}

impl RawColumn {
    /// Without `expected` the whole file is mapped, so there must be no writer who could cut it back.
    pub(super) fn open(folder: &Folder, name: &str, expected: Option<Expected>) -> Result<RawColumn> {
        let path = folder.path.join(name);
        let file = match folder.disk().open(&path, Access::Read) {
            Err(cause) if cause.kind() == ErrorKind::NotFound => {
                return Ok(RawColumn { path, mapping: None, is_missing: true, expected });
            }
            file => file.map_err(StoreError::io(&path))?,
        };
        let len_bytes = file.len_bytes().map_err(StoreError::io(&path))?;
        let len_bytes = expected.map_or(len_bytes, |expected| expected.len_bytes.min(len_bytes));
        let mapping =
            (len_bytes > 0).then(|| file.map(len_bytes)).transpose().map_err(StoreError::io(&path))?;
        let column = RawColumn { path, mapping, is_missing: false, expected };
        match record::check_file_header(&column.path, column.bytes()) {
            Err(newer @ StoreError::NewerFormat { .. }) => Err(newer),
            _ => Ok(column),
        }
    }

    pub(crate) fn path(&self) -> &Path {
        &self.path
    }

    pub(crate) fn is_missing(&self) -> bool {
        self.is_missing
    }

    pub(crate) fn len_bytes(&self) -> u64 {
        self.bytes().len() as u64
    }

    pub(crate) fn end(&self) -> Offset {
        Offset(self.len_bytes())
    }

    /// The length of a record's payload by its header, unchecked.
    pub(crate) fn stated_bytes(&self, at: Offset) -> u64 {
        self.stated_record(at.0).map_or(0, |(_, payload)| payload.len() as u64)
    }

    pub(super) fn bytes(&self) -> &[u8] {
        self.mapping.as_ref().map_or(&[], |mapping| (**mapping).as_ref())
    }

    /// A record's payload, checked.
    pub(crate) fn read(&self, at: Offset, kind: Kind) -> Result<&[u8]> {
        Record::at(self.bytes(), at.0, kind)
            .and_then(Record::checked)
            .map_err(|cause| self.damaged(at.0, cause))
    }

    pub(crate) fn damaged(&self, offset_bytes: u64, cause: &'static str) -> StoreError {
        StoreError::damaged(&self.path, offset_bytes, cause)
    }

    /// Visits every sound record, seals aside.
    ///
    /// After a hole the walk goes on at a seal, or at a record that `is_anchor` accepts. That must be one
    /// which tells its own offset, since a payload may well hold a copy of another column.
    pub(crate) fn walk<'a, E>(
        &'a self,
        is_anchor: impl Fn(Offset, Kind, &[u8]) -> bool,
        mut visit: impl FnMut(Offset, Kind, &'a [u8]) -> std::result::Result<(), E>,
    ) -> std::result::Result<Walk, E> {
        let mut walk = Walk::default();
        let mut note = |bytes, cause, shape| walk.flaws.push(Flaw { bytes, cause, shape });
        if self.is_missing {
            note(0..u64::MAX, "the file is missing", Shape::Hole);
            return Ok(walk);
        }
        if record::check_file_header(&self.path, self.bytes()).is_err() {
            note(0..UNIT, "not a column's header", Shape::Cosmetic);
        }
        // The checksum of the records so far, for as long as all of them are known.
        let (mut at, mut chain) = (Offset::FIRST.0, Some(0));
        while at < self.len_bytes() {
            let (kind, payload, checksum) = match self.sound_record(at) {
                Ok(record) => record,
                Err(cause) => {
                    let (next, shape) = self.resume_after(at, &is_anchor);
                    note(at..next, cause, shape);
                    (at, chain) = (next, None);
                    continue;
                }
            };
            let (payload_end, end) = (at + UNIT + payload.len() as u64, Offset(at).after(payload.len()).0);
            if self.slice(payload_end..end).is_none_or(|padding| padding.iter().any(|&byte| byte != 0)) {
                note(at..end, "its padding is not zero", Shape::Cosmetic);
            }
            if kind != Kind::SEAL {
                visit(Offset(at), kind, payload)?;
            } else if let Some(seal) = seal_at(at, payload) {
                walk.last_seal = Some((Offset(at), seal.number));
                if chain.take_if(|chain| *chain != seal.columns[0].checksum).is_some() {
                    note(at..end, "the records before this seal do not fit it", Shape::Cosmetic);
                }
            }
            (at, chain) = (end, chain.map(|chain| record::chain(chain, checksum)));
        }
        if let Some(expected) = self.expected {
            if self.len_bytes() < expected.len_bytes {
                note(self.len_bytes()..expected.len_bytes, "the file is cut off", Shape::Hole);
            } else if chain.zip(expected.checksum).is_some_and(|(found, expected)| found != expected) {
                note(0..0, "its records do not fit the catalog", Shape::Cosmetic);
            }
        }
        Ok(walk)
    }

    fn resume_after(&self, at: u64, is_anchor: impl Fn(Offset, Kind, &[u8]) -> bool) -> (u64, Shape) {
        let stated = self.stated_record(at);
        // A zeroed header would lead straight into the payload.
        if let Some((kind, payload)) = stated.filter(|(kind, payload)| kind.0 != 0 && !payload.is_empty()) {
            let end = Offset(at).after(payload.len()).0;
            if end == self.len_bytes() || self.sound_record(end).is_ok() {
                return (end, Shape::Record(kind));
            }
        }
        let is_anchored = |&at: &u64| match self.stated_record(at) {
            Some((Kind::SEAL, payload)) => seal_at(at, payload).is_some(),
            Some((kind, payload)) => is_anchor(Offset(at), kind, payload),
            None => false,
        };
        let mut anchors = (at + UNIT..self.len_bytes()).step_by(UNIT_BYTES).filter(is_anchored);
        match anchors.find(|&at| self.sound_record(at).is_ok()) {
            Some(anchor) => (anchor, Shape::Hole),
            None if stated.is_none() && self.could_be_header(at) => (self.len_bytes(), Shape::CutOff),
            None => (self.len_bytes(), Shape::Hole),
        }
    }

    /// Whether as much as there is of a header has a small kind and a length below 4 GiB, unlike noise.
    fn could_be_header(&self, at: u64) -> bool {
        self.word(at).is_none_or(|kind| kind < u8::MAX.into())
            && self.word(at + 8).is_none_or(|high| high == 0)
    }

    /// The record that the header at this offset claims, if the file is long enough for it.
    fn stated_record(&self, at: u64) -> Option<(Kind, &[u8])> {
        let kind = Kind::stated_at(self.bytes(), at);
        Some((kind, Record::at(self.bytes(), at, kind).ok()?.unchecked()))
    }

    fn sound_record(&self, at: u64) -> std::result::Result<(Kind, &[u8], u32), &'static str> {
        let kind = Kind::stated_at(self.bytes(), at);
        let payload = Record::at(self.bytes(), at, kind)?.checked()?;
        Ok((kind, payload, self.word(at + UNIT - 4).unwrap_or_default()))
    }

    fn word(&self, at: u64) -> Option<u32> {
        Some(u32::from_le_bytes(self.slice(at..at + 4)?.try_into().ok()?))
    }

    fn slice(&self, bytes: Range<u64>) -> Option<&[u8]> {
        self.bytes().get(usize::try_from(bytes.start).ok()?..usize::try_from(bytes.end).ok()?)
    }
}

/// A seal tells its own offset.
pub(super) fn seal_at(at: u64, payload: &[u8]) -> Option<Seal> {
    decode(payload).filter(|seal: &Seal| seal.columns.first().is_some_and(|own| own.file.len_bytes == at))
}

impl Offset {
    pub(crate) fn bytes(self) -> u64 {
        self.0
    }

    /// Where the next record starts, if the one here has this much payload.
    pub(crate) fn after(self, payload_bytes: usize) -> Offset {
        let units = (payload_bytes as u64).div_ceil(UNIT) + 1;
        Offset(self.0.saturating_add(units.saturating_mul(UNIT)))
    }
}
