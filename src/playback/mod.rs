//! Shows a stored video: frames in colour, and short pieces that a browser can play.
//!
//! Both are on the timeline that searches report, whatever the file's own clock says. [`clock`] relates the two,
//! and [`cut`] decodes a stretch by seeking where that is proved to work, and from the first frame where it is not.

mod clock;
mod cut;
mod format;
mod frame;
mod opened;
mod piece;
mod transcoder;

pub use format::StreamFormat;
pub use opened::Playback;
pub use transcoder::Transcoder;
