//! What ffmpeg is asked to do.

use std::io;
use std::path::Path;
use std::process::Command;

use super::Extractor;
use super::access::confine;
use super::input::{Input, Pace};
use super::limits::{MAX_BATCH_PIXELS, MAX_GAP_SECONDS};
use crate::picture::{Descriptor, FRAME_SIDE, STILL_SIDE};
use crate::platform::process::{Channel, Streams};

/// ffmpeg works on whichever input is earliest. Moving each this far behind the one before makes it
/// take them in turn, so that one decoder at a time has the processor's cache: a tenth less work.
const STAGGER_SECONDS: usize = 1000;

/// The option that stops ffmpeg from adding and dropping frames. No spelling suits every version.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Dialect {
    /// ffmpeg 5.1 and later.
    FpsMode,
    /// Earlier versions.
    Vsync,
}

/// The command that decodes `inputs` into `streams`.
pub(super) fn command(
    extractor: &Extractor,
    dialect: Dialect,
    inputs: &[Input],
    streams: &mut Streams,
) -> io::Result<Command> {
    let mut command = quiet(&extractor.program);
    if dialect == Dialect::Vsync {
        words(&mut command, "-vsync passthrough");
    }
    let share_pixels = if inputs.len() == 1 { u64::MAX } else { MAX_BATCH_PIXELS / inputs.len() as u64 };
    for (n, input) in inputs.iter().enumerate() {
        words(&mut command, &format!("-itsoffset {}", n * STAGGER_SECONDS));
        tune(&mut command, input);
        confine(&mut command, streams, input.media, extractor.limits.pixels.min(share_pixels))?;
    }
    for (n, input) in inputs.iter().enumerate() {
        words(&mut command, &format!("-map {n}:V:0 -threads 1 -vf {}", filters(input, n)));
        if dialect == Dialect::FpsMode {
            words(&mut command, "-fps_mode passthrough");
        }
        if let (Pace::First(frames), _) | (_, Some(frames)) = (input.pace, input.end_frames) {
            words(&mut command, &format!("-frames:v {frames}"));
        }
        words(&mut command, "-flush_packets 0 -f yuv4mpegpipe").arg(streams.url(Channel::Frames(n)));

        words(&mut command, &format!("-map {n}:V:0"));
        if !input.has_broken_sound {
            words(&mut command, &format!("-map {n}:a:0?"));
        }
        words(&mut command, "-c copy -copyinkf -flush_packets 0 -f framecrc")
            .arg(streams.url(Channel::Packets(n)));
    }
    Ok(command)
}

/// ffmpeg, set to report errors and nothing else.
pub(super) fn quiet(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env_remove("FFREPORT").env("AV_LOG_FORCE_NOCOLOR", "1");
    words(&mut command, "-nostdin -y -loglevel repeat+error -max_error_rate 1 -filter_threads 1");
    command
}

fn tune(command: &mut Command, input: &Input) {
    // Deblocking is dear, and changes a thumbnail by about one grey level. Without a queue,
    // ffmpeg 4 and 5 do not hand each packet from one thread to another.
    words(command, &format!("-threads {} -skip_loop_filter all -thread_queue_size 0", input.threads));
    if input.pace == Pace::Skipping {
        words(command, "-skip_frame noref");
    }
    if input.keeps_filters {
        words(command, "-reinit_filter 0 -noautorotate");
    }
    if input.trusts_header {
        words(command, "-probesize 32");
    }
}

/// The filters for the `n`th input. The frames that they pick do not depend on `n`.
fn filters(input: &Input, n: usize) -> String {
    let timing = match input.pace {
        Pace::First(_) => String::new(),
        Pace::Skipping | Pace::Full => {
            format!("{},setpts=PTS+{}/TB,", ticks(input.descriptor.frames_per_second()), n * STAGGER_SECONDS)
        }
    };
    let planes = match input.descriptor {
        Descriptor::Structure => "gray",
        // The stream's format has no RGB, so the planes go one under another as a grey picture.
        _ => "gbrp,extractplanes=r+g+b[r][g][b];[r][g][b]vstack=3",
    };
    let side = if input.has_cut_outs() { STILL_SIDE } else { FRAME_SIDE };
    // With square pixels going in, the aspect ratio that comes out shows whether ffmpeg turned the picture.
    format!("{timing}setsar=1,scale={side}:{side}:flags=area:out_range=pc,format={planes}")
}

/// Filters that count time from the first frame, then take the frame that is on show at each tick.
pub(super) fn ticks(per_second: u32) -> String {
    format!("{},fps={per_second}:round=up", counted_time())
}

/// The filter that defines a video's timeline: it starts at the first frame, and closes up jumps of the clock.
pub(crate) fn counted_time() -> String {
    format!(
        "setpts='if(N,PREV_OUTPTS+if(between(PTS-PREV_INPTS,-1/TB,{MAX_GAP_SECONDS}/TB),PTS-PREV_INPTS))'"
    )
}

pub(super) fn words<'a>(command: &'a mut Command, words: &str) -> &'a mut Command {
    command.args(words.split_whitespace())
}
