//! The catalog's file: redb's pages, each with a checksum.
//!
//! redb checks no page when it reads one, so a flipped bit could hide a key, pick an older commit or panic.
//! Here every page is checked on its way from the disk into redb's cache, and opening stays cheap.

use std::fmt;
use std::io::{self, ErrorKind};
use std::ops::Bound;
use std::sync::{Arc, OnceLock};

use redb::{BackendError, StorageBackend};

use super::disk::{Access, DiskFile, Sharing, one_byte};

const MAGIC: [u8; 8] = *b"simdbcat";
const CHECKSUM_BYTES: usize = 4;

const PAGE_BYTES: usize = 4096;
const SLOT_BYTES: usize = PAGE_BYTES + CHECKSUM_BYTES;

/// Page 0 is redb's header, and the only page that is changed in place. It is cut down to one sector, which
/// a disk writes whole or not at all.
const HEAD_BYTES: usize = 512;

/// The byte of redb's header that has its flags, and two of them: a writer has the file open, and the
/// latest commit is waiting for its sync.
const FLAGS_AT: usize = 9;
const IS_OPEN: u8 = 2;
const IS_UNSYNCED: u8 = 8;

/// Where the header has three numbers: the pages of a region, the full regions, and the pages after them.
const LAYOUT_AT: usize = 20;

/// redb's writers lock this byte for as long as they have the file open.
const LIVE_WRITER_BYTE: u64 = (1 << 62) + 4;

/// The first damage that was met. After it, redb only says that an earlier call failed.
pub(super) type Finding = Arc<OnceLock<String>>;

type Outcome<T> = Result<T, BackendError>;

pub(super) struct Pages {
    file: Box<dyn DiskFile>,
    access: Access,
    finding: Finding,
}

impl Pages {
    pub(super) fn new(file: Box<dyn DiskFile>, access: Access, finding: Finding) -> Pages {
        Pages { file, access, finding }
    }

    /// Whether the file has fewer pages than its header says. A power loss may explain that.
    pub(super) fn is_short(&self) -> io::Result<bool> {
        let (len_bytes, mut header) = (self.len()?, [0; LAYOUT_AT + 12]);
        self.read_head(&mut header)?;
        let (numbers, _) = header[LAYOUT_AT..].as_chunks();
        let number = |index: usize| u64::from(u32::from_le_bytes(numbers[index]));
        Ok(len_bytes / PAGE_BYTES as u64 <= number(0) * number(1) + number(2))
    }

    fn read_head(&self, header: &mut [u8]) -> io::Result<()> {
        let mut head = [0; HEAD_BYTES];
        self.fill(0, &mut head)?;
        let stored = self.checked(0, &head)?.strip_prefix(&MAGIC).and_then(|rest| rest.get(..header.len()));
        header.copy_from_slice(stored.ok_or_else(|| self.damaged("not a catalog's header".into()))?);
        match header.get_mut(FLAGS_AT) {
            Some(flags) if self.access == Access::Read => self.settle(flags),
            _ => Ok(()),
        }
    }

    /// Shows a reader the header as the next writer would leave it. So reading never needs to write, even
    /// after a crash: a commit of two phases leaves nothing else to repair.
    fn settle(&self, flags: &mut u8) -> io::Result<()> {
        *flags &= !IS_OPEN;
        if *flags & IS_UNSYNCED != 0
            && !self.unless_lockless(self.file.is_locked(one_byte(LIVE_WRITER_BYTE)), false)?
        {
            // A writer that was killed may not have synced. Media that cannot be synced have no need.
            self.file.sync().ok();
            *flags &= !IS_UNSYNCED;
        }
        Ok(())
    }

    fn write_head(&self, header: &[u8]) -> io::Result<()> {
        let mut head = [0; HEAD_BYTES];
        let (body, stored) = head.split_at_mut(HEAD_BYTES - CHECKSUM_BYTES);
        body[..MAGIC.len()].copy_from_slice(&MAGIC);
        body[MAGIC.len()..].get_mut(..header.len()).ok_or(ErrorKind::InvalidInput)?.copy_from_slice(header);
        stored.copy_from_slice(&checksum(0, body));
        self.file.write_at(0, &head)
    }

    fn fill(&self, offset_bytes: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.file.read_at(offset_bytes, bytes).map_err(|cause| match cause.kind() {
            ErrorKind::UnexpectedEof => self.damaged(format!("the page at byte {offset_bytes} is cut off")),
            _ => cause,
        })
    }

    fn checked<'a>(&self, number: u64, slot: &'a [u8]) -> io::Result<&'a [u8]> {
        match slot.split_last_chunk() {
            Some((page, stored)) if *stored == checksum(number, page) => Ok(page),
            _ => Err(self.damaged(format!("checksum mismatch in the page at byte {}", start_of(number)))),
        }
    }

    fn damaged(&self, cause: String) -> io::Error {
        self.finding.get_or_init(|| cause.clone());
        io::Error::new(ErrorKind::InvalidData, cause)
    }

    /// Where there are no locks there are no writers, so a reader goes ahead with `answer`.
    fn unless_lockless<T>(&self, outcome: io::Result<T>, answer: T) -> io::Result<T> {
        match outcome {
            Err(cause) if cause.kind() == ErrorKind::Unsupported && self.access == Access::Read => Ok(answer),
            outcome => outcome,
        }
    }
}

impl StorageBackend for Pages {
    fn len(&self) -> Outcome<u64> {
        let pages = match self.file.len_bytes()? {
            0 if self.access == Access::Create => 0,
            // redb would take it for a new file.
            0 => return Err(self.damaged("the file is empty".into()).into()),
            len_bytes => 1 + len_bytes.saturating_sub(HEAD_BYTES as u64) / SLOT_BYTES as u64,
        };
        Ok(pages * PAGE_BYTES as u64)
    }

    fn read(&self, offset_bytes: u64, pages: &mut [u8]) -> Outcome<()> {
        if offset_bytes == 0 {
            return Ok(self.read_head(pages)?);
        }
        let mut slot = [0; SLOT_BYTES];
        for (number, page) in (whole_pages(offset_bytes)?..).zip(pages.chunks_mut(PAGE_BYTES)) {
            self.fill(start_of(number), &mut slot)?;
            page.copy_from_slice(&self.checked(number, &slot)?[..page.len()]);
        }
        Ok(())
    }

    fn write(&self, offset_bytes: u64, pages: &[u8]) -> Outcome<()> {
        if offset_bytes == 0 {
            return Ok(self.write_head(pages)?);
        }
        let first = whole_pages(offset_bytes)?;
        let mut slots = Vec::with_capacity(whole_pages(pages.len() as u64)? as usize * SLOT_BYTES);
        for (number, page) in (first..).zip(pages.chunks(PAGE_BYTES)) {
            slots.extend(page);
            slots.extend(checksum(number, page));
        }
        Ok(self.file.write_at(start_of(first), &slots)?)
    }

    fn set_len(&self, len_bytes: u64) -> Outcome<()> {
        Ok(self.file.truncate(start_of(whole_pages(len_bytes)?))?)
    }

    fn sync_data(&self) -> Outcome<()> {
        Ok(self.file.sync()?)
    }

    fn try_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        Ok(self.file.try_lock((start, end), Sharing::Exclusive)?)
    }

    fn try_lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        Ok(self.unless_lockless(self.file.try_lock((start, end), Sharing::Shared), true)?)
    }

    fn lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        Ok(self.file.lock((start, end), Sharing::Exclusive)?)
    }

    fn lock_shared_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        Ok(self.unless_lockless(self.file.lock((start, end), Sharing::Shared), ())?)
    }

    fn unlock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<()> {
        Ok(self.unless_lockless(self.file.unlock((start, end)), ())?)
    }

    fn query_lock_range(&self, start: Bound<u64>, end: Bound<u64>) -> Outcome<bool> {
        Ok(self.unless_lockless(self.file.is_locked((start, end)), false)?)
    }
}

impl fmt::Debug for Pages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Pages").field("access", &self.access).finish_non_exhaustive()
    }
}

fn whole_pages(bytes: u64) -> io::Result<u64> {
    let is_whole = bytes.is_multiple_of(PAGE_BYTES as u64);
    is_whole.then_some(bytes / PAGE_BYTES as u64).ok_or(ErrorKind::InvalidInput.into())
}

/// Where a page lies in the file.
fn start_of(number: u64) -> u64 {
    number.checked_sub(1).map_or(0, |before| HEAD_BYTES as u64 + before * SLOT_BYTES as u64)
}

/// It starts from the page's number, so that a sound page in the wrong place is noticed too.
fn checksum(number: u64, page: &[u8]) -> [u8; CHECKSUM_BYTES] {
    let mut hasher = crc32fast::Hasher::new_with_initial(number as u32);
    hasher.update(page);
    hasher.finalize().to_le_bytes()
}
