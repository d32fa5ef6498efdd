//! Reads one archive file.

use std::cell::Cell;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::checkpoint::{ArchiveCheckpoint, Trail};
use super::coding::gunzip_head;
use super::container::is_array_file;
use super::event::ArchiveEvent;
use super::kind::{Format, is_video};
use super::opener::Opener;
use super::scan::Scan;
use super::stream::Stream;
use super::watch::{Halt, Watch};
use crate::source::{Bytes, BytesReader, FileKind, HEAD_BYTES};

/// What an archive whose first bytes are damaged is known by.
const ENDINGS: [(&str, Format); 5] = [
    (".warc", Format::Warc),
    (".warc.gz", Format::Gzip),
    (".tar", Format::Tar),
    (".zip", Format::Zip),
    (".wacz", Format::Zip),
];

/// Finds the videos in one WARC, WACZ, tar or zip file.
pub(crate) struct ArchiveReader {
    archive: Bytes,
    file: BytesReader,
    format: Format,
    is_warc: bool,
    /// The id of a video that is merely gzipped.
    stem: Vec<u8>,
    from: ArchiveCheckpoint,
}

impl ArchiveReader {
    /// Fails with [`io::ErrorKind::InvalidData`] if the file is no archive.
    pub(crate) fn open(path: &Path) -> io::Result<ArchiveReader> {
        let refusal = || io::Error::new(io::ErrorKind::InvalidData, "it is no WARC, WACZ, tar or zip file");
        // Opening a named pipe would block.
        if !path.metadata()?.is_file() {
            return Err(refusal());
        }
        let (archive, mut head) = (Bytes::from(path), Vec::new());
        let file = archive.open()?;
        file.clone().take(HEAD_BYTES as u64).read_to_end(&mut head)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let by_name = ENDINGS.iter().find(|(ending, _)| name.ends_with(ending)).map(|&(_, format)| format);
        let (inner, _) = gunzip_head(&head, HEAD_BYTES);
        let format = match Format::of(&head) {
            Some(Format::Zip) if is_array_file(&head) => None,
            Some(Format::Gzip) if Format::of(&inner).is_none() && !is_video(&inner) => {
                by_name.and(Some(Format::Gzip))
            }
            None if head.is_empty()
                || matches!(FileKind::of(&head), FileKind::Video(_) | FileKind::Still(_)) =>
            {
                None
            }
            format => format.or(by_name),
        };
        Ok(ArchiveReader {
            format: format.ok_or_else(refusal)?,
            is_warc: [&head, &inner].into_iter().any(|head| Format::of(head) == Some(Format::Warc)),
            stem: path.file_stem().unwrap_or_default().as_encoded_bytes().into(),
            from: ArchiveCheckpoint::default(),
            archive,
            file,
        })
    }

    /// Whether it is the kind of archive that grows at its end.
    pub(crate) fn is_warc(&self) -> bool {
        self.is_warc
    }

    /// Leaves out the events up to a checkpoint of the same file. If the file has grown since, the last of them
    /// come again, as they now are.
    pub(crate) fn resume(self, from: ArchiveCheckpoint) -> ArchiveReader {
        ArchiveReader { from, ..self }
    }

    /// Tells each event, with the checkpoint that follows it, and gives the last checkpoint unless it was stopped.
    /// An error comes from the disk or a temporary file, never from what the archive holds.
    pub(crate) fn read(
        self,
        should_stop: &dyn Fn() -> bool,
        on_event: &mut dyn FnMut(ArchiveEvent, ArchiveCheckpoint) -> ControlFlow<()>,
    ) -> io::Result<Option<ArchiveCheckpoint>> {
        let file_bytes = self.file.size_bytes();
        let (watch, reach) = (Watch::new(file_bytes, should_stop), Cell::new(0));
        let mut stream = Stream::of_file(self.file.clone(), &watch, Some(&reach));
        let opener = Opener::new(self.archive, self.file, &watch);
        let scan = Scan::new(opener, Trail::new(self.from, file_bytes), &reach, file_bytes, on_event);
        match scan.run(self.format, &mut stream, self.stem) {
            Ok(end) => Ok(Some(end)),
            Err(Halt::Io(error)) => Err(error),
            Err(Halt::Stopped | Halt::Overgrown) => Ok(None),
        }
    }
}
