//! All that differs between operating systems.
//!
//! [`files`] and `process` each have a `unix` and a `portable` version, which offer the same items. Tests
//! build both, and hold them to the same checks.

pub(crate) mod files;
#[cfg(feature = "cli")]
pub(crate) mod memory;
#[cfg(feature = "ffmpeg")]
pub(crate) mod process;
