//! A child process that writes several streams.
//!
//! [`Streams`] names the inputs and outputs for the command line and starts a [`Process`], which is killed
//! when dropped.

mod child;
#[cfg(any(test, not(any(target_os = "linux", target_os = "macos"))))]
mod portable;
#[cfg(test)]
mod tests;
#[cfg(any(target_os = "linux", target_os = "macos"))]
mod unix;

use std::process::ExitStatus;
use std::time::Duration;

#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub(crate) use portable::{Process, Streams, max_inputs};
#[cfg(any(target_os = "linux", target_os = "macos"))]
pub(crate) use unix::{Process, Streams, max_inputs};

/// As much as a pipe holds.
const READ_BYTES: usize = 64 << 10;
/// How often to look for the exit of a process that has closed its pipes.
const EXIT_POLL: Duration = Duration::from_millis(1);

/// One of the streams that ffmpeg writes; the number is that of an input.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Channel {
    Frames(usize),
    Packets(usize),
    Log,
}

/// Whether the process was ended from outside, so that its failure says nothing about its input.
pub(crate) fn was_stopped(status: ExitStatus) -> bool {
    /// ffmpeg's own codes after it has caught a signal, and after several.
    const CAUGHT: [i32; 2] = [255, 123];
    status.code().is_some_and(|code| CAUGHT.contains(&code))
        || (signal(status).is_some() && !has_crashed(status))
}

/// Whether the process died of a fault of its own.
pub(crate) fn has_crashed(status: ExitStatus) -> bool {
    const SIGBUS: i32 = if cfg!(target_os = "linux") { 7 } else { 10 };
    /// SIGILL, SIGTRAP, SIGABRT, SIGFPE, SIGSEGV and SIGBUS.
    const FAULTS: [i32; 6] = [4, 5, 6, 8, 11, SIGBUS];
    signal(status).is_some_and(|signal| FAULTS.contains(&signal))
}

/// The signal that ended the process, or that ended the program which it is a shell script for.
fn signal(status: ExitStatus) -> Option<i32> {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        return Some(signal);
    }
    status.code().filter(|code| (129..=143).contains(code)).map(|code| code - 128)
}
