//! Linux and macOS: a pipe for each stream, all read by the calling thread.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, PipeReader, PipeWriter, Read, Seek};
use std::num::NonZero;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{self, Command, ExitStatus, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::io::{Errno, FdFlags, fcntl_setfd};
use rustix::process::{Pid, Resource, Signal, getrlimit, kill_process_group};

use super::child::Child;
use super::{Channel, EXIT_POLL, READ_BYTES};

/// Held while pipes are open to inheritance, so that one decoder does not get another's.
static SPAWNING: Mutex<()> = Mutex::new(());

/// How many inputs a process may have, so that one process for each core stays within the limit
/// on open files. An input takes up to five while its process starts, and two from then on.
pub(crate) fn max_inputs() -> usize {
    static MAX_INPUTS: LazyLock<usize> = LazyLock::new(|| {
        let open_files = getrlimit(Resource::Nofile).current.and_then(|limit| usize::try_from(limit).ok());
        let cores = thread::available_parallelism().map_or(1, NonZero::get);
        (open_files.unwrap_or(usize::MAX) / (5 * (cores + 1))).max(1)
    });
    *MAX_INPUTS
}

/// The streams of a process that has yet to start.
pub(crate) struct Streams {
    pipes: Vec<(Channel, PipeReader, PipeWriter)>,
    lent: Vec<File>,
}

impl Streams {
    pub(crate) fn new(inputs: usize) -> io::Result<Streams> {
        let channels = (0..inputs).flat_map(|n| [Channel::Frames(n), Channel::Packets(n)]);
        let pipes = channels.map(|channel| io::pipe().map(|(reader, writer)| (channel, reader, writer)));
        Ok(Streams { pipes: pipes.collect::<io::Result<_>>()?, lent: Vec::new() })
    }

    /// Where the process will find an open file, which need have no name. Only Linux can tell: elsewhere, all
    /// who open a descriptor's path share one position.
    pub(crate) fn share(&mut self, file: &File) -> io::Result<Option<PathBuf>> {
        cfg!(target_os = "linux").then(|| Ok(self.lend(file.try_clone()?))).transpose()
    }

    /// Where the process will find a copy of these bytes.
    pub(crate) fn copy(&mut self, mut bytes: impl Read) -> io::Result<PathBuf> {
        let mut copy = tempfile::tempfile()?;
        io::copy(&mut bytes, &mut copy)?;
        copy.rewind()?;
        Ok(self.lend(copy))
    }

    fn lend(&mut self, file: File) -> PathBuf {
        let path = format!("/dev/fd/{}", file.as_raw_fd());
        self.lent.push(file);
        path.into()
    }

    pub(crate) fn url(&self, channel: Channel) -> OsString {
        let pipe = self.pipes.iter().find(|pipe| pipe.0 == channel);
        format!("pipe:{}", pipe.map_or(2, |(_, _, writer)| writer.as_raw_fd())).into()
    }

    pub(crate) fn spawn(self, mut command: Command) -> io::Result<Process> {
        let _alone = SPAWNING.lock().unwrap_or_else(PoisonError::into_inner);
        let guard = Guard::spawn();
        let (mut pipes, mut writers) = (Vec::new(), Vec::new());
        for (channel, reader, writer) in self.pipes {
            fcntl_setfd(&writer, FdFlags::empty())?;
            pipes.push((channel, reader));
            writers.push(writer);
        }
        // Closed before the lock is released, as the writers are.
        let lent = self.lent;
        lent.iter().try_for_each(|file| fcntl_setfd(file, FdFlags::empty()))?;
        // Outside our process group it gets no Ctrl-C, which is the caller's to act on.
        command.process_group(guard.as_ref().map_or(0, |guard| guard.group().as_raw_nonzero().get()));
        let mut child = Child::spawn(command.stdout(Stdio::null()).stderr(Stdio::piped()))?;
        #[cfg(target_os = "linux")]
        forbid_core_file(&child);
        pipes.extend(child.0.stderr.take().map(|log| (Channel::Log, OwnedFd::from(log).into())));
        Ok(Process { child, _guard: guard, pipes, status: None, buffer: vec![0; READ_BYTES] })
    }
}

/// A decoder that a bad file crashes would otherwise leave its memory in the user's folder.
#[cfg(target_os = "linux")]
fn forbid_core_file(child: &Child) {
    let nothing = rustix::process::Rlimit { current: Some(0), maximum: Some(0) };
    // It fails only if the process is already gone, or belongs to another user.
    let _ = rustix::process::prlimit(Some(Pid::from_child(&child.0)), Resource::Core, nothing);
}

/// A running process.
pub(crate) struct Process {
    pub(crate) child: Child,
    _guard: Option<Guard>,
    pipes: Vec<(Channel, PipeReader)>,
    status: Option<ExitStatus>,
    buffer: Vec<u8>,
}

impl Process {
    /// Passes on what the process writes within `patience`. Returns its status once all is read.
    pub(crate) fn read<E: From<io::Error>>(
        &mut self,
        patience: Duration,
        mut accept: impl FnMut(Channel, &[u8]) -> Result<(), E>,
    ) -> Result<Option<ExitStatus>, E> {
        let ready = self.ready(match self.status {
            Some(_) => Duration::ZERO,
            None if self.pipes.is_empty() => EXIT_POLL,
            None => patience,
        })?;
        // The end is judged by the exit, since a child that the caller's own code starts at the
        // wrong moment can inherit a pipe and keep it open.
        if ready.is_empty() {
            let status = self.child.status()?;
            return Ok(std::mem::replace(&mut self.status, status));
        }
        for n in ready.into_iter().rev() {
            let (channel, pipe) = &mut self.pipes[n];
            match pipe.read(&mut self.buffer)? {
                0 => drop(self.pipes.remove(n)),
                len => accept(*channel, &self.buffer[..len])?,
            }
        }
        Ok(None)
    }

    /// The pipes that can be read without blocking.
    fn ready(&self, patience: Duration) -> io::Result<Vec<usize>> {
        let mut polled: Vec<_> =
            self.pipes.iter().map(|(_, pipe)| PollFd::new(pipe, PollFlags::IN)).collect();
        let patience = Timespec::try_from(patience).map_err(io::Error::other)?;
        while let Err(error) = poll(&mut polled, Some(&patience)) {
            if error != Errno::INTR {
                return Err(error.into());
            }
        }
        Ok((0..polled.len()).filter(|&n| !polled[n].revents().is_empty()).collect())
    }
}

/// A shell that leads a process group, and kills the group when its input closes. That happens
/// however our process dies, so not even a decoder that hangs outlives it.
struct Guard(process::Child);

impl Guard {
    /// `None` where there is no shell. A decoder then ends at its next write to a closed pipe.
    fn spawn() -> Option<Guard> {
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", "read -r _; kill -s KILL 0"]).env_clear().process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().ok().map(Guard)
    }

    fn group(&self) -> Pid {
        Pid::from_child(&self.0)
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // Until it is waited for, the shell keeps the group's number from being given to another.
        let _ = kill_process_group(self.group(), Signal::KILL);
        let _ = self.0.wait();
    }
}
