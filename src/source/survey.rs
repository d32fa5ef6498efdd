//! A quick pass over a file's packets, so that one which is too long is refused in seconds and
//! not after a day of it has been decoded.

use super::access::confine;
use super::command::{quiet, words};
use super::limits::Limits;
use super::media::Media;
use super::packets::Packets;
use super::session::Session;
use super::{DecodeError, Extractor};
use crate::platform::process::Channel;

/// With this much decoded, the share of the file that it took says roughly how much there is.
const SAMPLE_SECONDS: f64 = 120.0;
const SAMPLE_FRAMES: u64 = 100_000;

const LISTING: Channel = Channel::Packets(0);

/// Whether a file would go over a limit, if it went on as it has for its first `seconds`.
pub(super) fn is_due(limits: &Limits, media: &Media, seconds: f64, packets: &Packets) -> bool {
    let times = media.size_bytes as f64 / packets.bytes.max(1) as f64;
    (seconds >= SAMPLE_SECONDS || packets.count >= SAMPLE_FRAMES)
        && limits.check(seconds * times, (packets.count as f64 * times) as u64).is_err()
}

/// Passes any file that is not seen to be over a limit, even one that ffmpeg fails on.
pub(super) fn survey(
    extractor: &Extractor,
    media: &Media,
    is_cancelled: &dyn Fn() -> bool,
) -> Result<(), DecodeError> {
    let mut session = Session::start(extractor, 1, is_cancelled, |streams| {
        let mut command = quiet(&extractor.program);
        confine(&mut command, streams, media, extractor.limits.pixels)?;
        words(&mut command, "-map 0:V:0 -c copy -f framecrc").arg(streams.url(LISTING));
        Ok(command)
    })?;
    let mut packets = Packets::default();
    loop {
        let status = session.read(|channel, bytes| {
            if channel == LISTING {
                packets.accept(bytes);
            }
            Ok(())
        })?;
        if status.is_some() {
            packets.finish();
        }
        extractor.limits.check(packets.span_seconds, packets.count)?;
        if status.is_some() {
            return Ok(());
        }
    }
}
