//! Everywhere else: one input for each process, with its frames on standard output and its
//! listing in a temporary file.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::child::Child;
use super::{Channel, EXIT_POLL, READ_BYTES};

/// The pieces that may wait to be read, which bounds memory.
const MAX_PIECES: usize = 4;

type Piece = io::Result<(Channel, Vec<u8>)>;

pub(crate) fn max_inputs() -> usize {
    1
}

/// The streams of a process that has yet to start.
pub(crate) struct Streams {
    listing: NamedTempFile,
    lent: Vec<NamedTempFile>,
}

impl Streams {
    pub(crate) fn new(inputs: usize) -> io::Result<Streams> {
        debug_assert!(inputs <= max_inputs());
        Ok(Streams { listing: NamedTempFile::new()?, lent: Vec::new() })
    }

    /// A process cannot reach an open file here.
    pub(crate) fn share(&mut self, _: &File) -> io::Result<Option<PathBuf>> {
        Ok(None)
    }

    /// Where the process will find a copy of these bytes.
    pub(crate) fn copy(&mut self, mut bytes: impl Read) -> io::Result<PathBuf> {
        let mut copy = NamedTempFile::new()?;
        io::copy(&mut bytes, &mut copy)?;
        let path = copy.path().to_owned();
        self.lent.push(copy);
        Ok(path)
    }

    pub(crate) fn url(&self, channel: Channel) -> OsString {
        match channel {
            Channel::Frames(_) => "pipe:1".into(),
            Channel::Packets(_) => ["file:".as_ref(), self.listing.path().as_os_str()].into_iter().collect(),
            Channel::Log => "pipe:2".into(),
        }
    }

    pub(crate) fn spawn(self, mut command: Command) -> io::Result<Process> {
        let (sender, pieces) = mpsc::sync_channel(MAX_PIECES);
        let (frames, frames_writer) = io::pipe()?;
        let (log, log_writer) = io::pipe()?;
        forward(frames, Channel::Frames(0), sender.clone())?;
        forward(log, Channel::Log, sender)?;
        let child = Child::spawn(command.stdout(frames_writer).stderr(log_writer))?;
        Ok(Process { child, pieces, listing: self.listing, _lent: self.lent, buffer: vec![0; READ_BYTES] })
    }
}

/// Starts a thread that ends when either side hangs up.
fn forward(
    mut pipe: impl Read + Send + 'static,
    channel: Channel,
    sender: SyncSender<Piece>,
) -> io::Result<()> {
    let mut buffer = vec![0; READ_BYTES];
    let work = move || {
        loop {
            let piece = match pipe.read(&mut buffer) {
                Ok(0) => return,
                read => read.map(|len| (channel, buffer[..len].to_vec())),
            };
            if sender.send(piece).is_err() {
                return;
            }
        }
    };
    thread::Builder::new().spawn(work).map(drop)
}

/// A running process.
pub(crate) struct Process {
    pub(crate) child: Child,
    pieces: Receiver<Piece>,
    listing: NamedTempFile,
    _lent: Vec<NamedTempFile>,
    buffer: Vec<u8>,
}

impl Process {
    /// Passes on what the process writes within `patience`. Returns its status once all is read.
    pub(crate) fn read<E: From<io::Error>>(
        &mut self,
        patience: Duration,
        mut accept: impl FnMut(Channel, &[u8]) -> Result<(), E>,
    ) -> Result<Option<ExitStatus>, E> {
        let mut status = None;
        match self.pieces.recv_timeout(patience) {
            Ok(piece) => {
                let (channel, bytes) = piece?;
                accept(channel, &bytes)?;
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => {
                thread::sleep(EXIT_POLL);
                status = self.child.status()?;
            }
        }
        loop {
            match self.listing.read(&mut self.buffer)? {
                0 => return Ok(status),
                len => accept(Channel::Packets(0), &self.buffer[..len])?,
            }
        }
    }
}
