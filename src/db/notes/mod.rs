//! What an ingest and the check for redundant files remember, so as not to read a user's files twice.

#[cfg(feature = "ffmpeg")]
mod brief;
mod coordinates;
#[cfg(feature = "archives")]
pub(super) mod crawls;
#[cfg_attr(not(feature = "ffmpeg"), allow(dead_code, reason = "only ingest writes these"))]
mod failure;
#[cfg(feature = "ffmpeg")]
mod members;
#[cfg_attr(not(feature = "ffmpeg"), allow(dead_code, reason = "only the check of files writes these"))]
mod redundancy;
#[cfg(feature = "ffmpeg")]
mod shares;

pub use self::failure::Cause;
#[cfg(feature = "ffmpeg")]
pub(crate) use self::{brief::Brief, failure::Refusal};
pub(crate) use self::{failure::Failure, redundancy::Redundancy};
