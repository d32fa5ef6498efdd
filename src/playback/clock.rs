//! How the timestamps in a file stand to its timeline, which starts at the first frame and has no jumps.

use std::ops::ControlFlow;

use crate::source::{Capture, DecodeError, Listed};

/// Keeps a first frame from being dropped for having a negative time.
const BIAS_SECONDS: f64 = 100_000.0;
/// The end of a file is looked at from this far before it is due.
const TAIL_SECONDS: f64 = 2.0;
/// A stored length is a count of ticks, and the last frame's own length is often a guess.
const SLACK_SECONDS: f64 = 0.5;

/// What the two ends of a file say.
#[derive(Default)]
pub(super) struct Clock {
    /// The first frame's timestamp, if the clock runs on from there without a jump.
    pub(super) origin_s: Option<f64>,
    /// Of the video, and of the sound if there is any.
    pub(super) codecs: Vec<String>,
}

impl Clock {
    /// A clock has not jumped if the file ends when its stored length says, so the middle need not be read.
    pub(super) fn read(file: Capture, length_s: f64) -> Result<Clock, DecodeError> {
        let first_frame = format!(
            "-map 0:V:0 -vf settb=AVTB,setpts=PTS+{BIAS_SECONDS}/TB,scale=2:2 -frames:v 1 -enc_time_base 1:1000000"
        );
        let mut origin_s = None;
        Capture { input_options: "-copyts", ..file }.run(None, Some(&first_frame), |frame| {
            origin_s = Some(frame.start_s - BIAS_SECONDS);
            ControlFlow::Break(())
        })?;
        let Some(origin_s) = origin_s else { return Ok(Clock::default()) };

        let (due_s, mut last) = (origin_s + length_s, Listed { start_s: f64::MIN, end_s: f64::MIN });
        let tail = Capture { input_options: &seeking(origin_s, length_s - TAIL_SECONDS), ..file };
        let codecs = tail.run(None, Some("-map 0:V:0 -map 0:a:0? -c copy -copyinkf"), |packet| {
            last = Listed { start_s: last.start_s.max(packet.start_s), end_s: last.end_s.max(packet.end_s) };
            if last.start_s > due_s + SLACK_SECONDS {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        });
        let is_steady = (last.start_s - SLACK_SECONDS..=last.end_s + SLACK_SECONDS).contains(&due_s);
        match codecs {
            Err(DecodeError::Undecodable(_)) => Ok(Clock::default()),
            codecs => Ok(Clock { origin_s: is_steady.then_some(origin_s), codecs: codecs? }),
        }
    }
}

/// The input options that keep a file's timestamps, and start near a time of the timeline.
pub(super) fn seeking(origin_s: f64, from_s: f64) -> String {
    if from_s <= 0.0 {
        return "-copyts".into();
    }
    format!("-copyts -noaccurate_seek -seek_timestamp 1 -ss {:.6}", origin_s + from_s)
}
