//! A process that does not outlive its handle.

use std::process::{self, Command, ExitStatus, Stdio};
use std::{fs, io};

/// It is killed when dropped.
pub(crate) struct Child(pub(super) process::Child);

impl Child {
    pub(super) fn spawn(command: &mut Command) -> io::Result<Child> {
        command.stdin(Stdio::null()).spawn().map(Child)
    }

    /// `None` while it runs.
    pub(super) fn status(&mut self) -> io::Result<Option<ExitStatus>> {
        self.0.try_wait()
    }

    /// The memory that it has to itself. Only Linux tells.
    pub(crate) fn memory_bytes(&self) -> Option<u64> {
        let status = fs::read_to_string(format!("/proc/{}/status", self.0.id())).ok()?;
        let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:"))?;
        Some(line.strip_suffix("kB")?.trim().parse::<u64>().ok()? << 10)
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        // Both fail only if the process is already gone.
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
