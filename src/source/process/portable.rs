//! Everywhere else: one input for each process, with its frames on standard output and its
//! listing in a temporary file.

use std::ffi::OsString;
use std::io::{self, Read};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::Duration;

use tempfile::NamedTempFile;

use super::{Channel, Loan, READ_BYTES};
use crate::source::Bytes;

/// The pieces that may wait to be read, which bounds memory.
const MAX_PIECES: usize = 4;
/// How often to look for the exit of a process that has closed its pipes.
const EXIT_POLL: Duration = Duration::from_millis(1);

type Piece = io::Result<(Channel, Vec<u8>)>;

pub(in crate::source) fn max_inputs() -> usize {
    1
}

/// The streams of a process that has yet to start.
pub(in crate::source) struct Streams {
    listing: NamedTempFile,
    lent: Vec<NamedTempFile>,
}

impl Streams {
    pub(in crate::source) fn new(inputs: usize) -> io::Result<Streams> {
        debug_assert!(inputs <= max_inputs());
        Ok(Streams { listing: NamedTempFile::new()?, lent: Vec::new() })
    }

    /// Gives the process a way to bytes that may have no name.
    pub(in crate::source) fn lend(&mut self, bytes: &Bytes) -> io::Result<Loan> {
        let mut copy = NamedTempFile::new()?;
        io::copy(&mut bytes.open()?, &mut copy)?;
        let path = copy.path().to_owned();
        self.lent.push(copy);
        Ok((path, None))
    }

    pub(in crate::source) fn url(&self, channel: Channel) -> OsString {
        match channel {
            Channel::Frames(_) => "pipe:1".into(),
            Channel::Packets(_) => ["file:".as_ref(), self.listing.path().as_os_str()].into_iter().collect(),
            Channel::Log => "pipe:2".into(),
        }
    }

    pub(in crate::source) fn spawn(self, mut command: Command) -> io::Result<Process> {
        let (sender, pieces) = mpsc::sync_channel(MAX_PIECES);
        let (frames, frames_writer) = io::pipe()?;
        let (log, log_writer) = io::pipe()?;
        forward(frames, Channel::Frames(0), sender.clone())?;
        forward(log, Channel::Log, sender)?;
        let child = command.stdin(Stdio::null()).stdout(frames_writer).stderr(log_writer).spawn()?;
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
pub(in crate::source) struct Process {
    child: Child,
    pieces: Receiver<Piece>,
    listing: NamedTempFile,
    _lent: Vec<NamedTempFile>,
    buffer: Vec<u8>,
}

impl Process {
    pub(in crate::source) fn id(&self) -> u32 {
        self.child.id()
    }

    /// Passes on what the process writes within `patience`. Returns its status once all is read.
    pub(in crate::source) fn read<E: From<io::Error>>(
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
                status = self.child.try_wait()?;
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

impl Drop for Process {
    fn drop(&mut self) {
        // Both fail only if the process is already gone.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[cfg(test)]
mod tests {
    use std::io::Write;

    use super::*;

    #[test]
    fn delivers_every_stream_before_the_status() {
        let picture = Bytes::holding(&[b"P5\n400 400\n255\n".as_slice(), &[7; 160_000]].concat()).unwrap();
        let mut streams = Streams::new(1).unwrap();
        let mut command = Command::new("ffmpeg");
        command.args(["-y", "-i"]).arg(streams.lend(&picture).unwrap().0);
        command.args(["-f", "rawvideo"]).arg(streams.url(Channel::Frames(0)));
        command.args(["-f", "framecrc"]).arg(streams.url(Channel::Packets(0)));

        let mut process = streams.spawn(command).unwrap();
        assert_ne!(process.id(), std::process::id());
        let (mut frames, mut listing, mut log) = (Vec::new(), Vec::new(), Vec::new());
        let mut accept = |channel, bytes: &[u8]| match channel {
            Channel::Frames(_) => frames.write_all(bytes),
            Channel::Packets(_) => listing.write_all(bytes),
            Channel::Log => log.write_all(bytes),
        };
        let status = loop {
            if let Some(status) = process.read(Duration::from_millis(10), &mut accept).unwrap() {
                break status;
            }
        };
        assert!(status.success() && frames == [7; 160_000] && !log.is_empty());
        assert!(String::from_utf8(listing).unwrap().contains("#dimensions 0: 400x400"));
    }
}
