//! One ffmpeg for a caller who knows what to ask of it, confined and watched as for any decoding.

use std::collections::BTreeMap;
use std::io::Write;
use std::ops::ControlFlow;

use super::access::confine;
use super::command::{quiet, words};
use super::lines::Lines;
use super::log::Log;
use super::packets::{Packet, header, ratio};
use super::session::Session;
use super::{DecodeError, Extractor, Media};
use crate::platform::process::Channel;

const OUTPUT: Channel = Channel::Frames(0);
const LISTING: Channel = Channel::Packets(0);

/// A command line. Options have a space between each two, and never hold anything of a file's.
/// Damage that ffmpeg gets past is no error here.
#[derive(Clone, Copy)]
pub(crate) struct Capture<'a> {
    pub(crate) extractor: &'a Extractor,
    pub(crate) is_cancelled: &'a dyn Fn() -> bool,
    /// For each of the inputs.
    pub(crate) input_options: &'a str,
    pub(crate) inputs: &'a [&'a Media],
}

/// A packet of a listing's first stream.
#[derive(Clone, Copy)]
pub(crate) struct Listed {
    pub(crate) start_s: f64,
    pub(crate) end_s: f64,
}

impl Capture<'_> {
    /// Runs it with an output, a listing of packets or both, until it ends or `on_packet` breaks.
    /// Gives the codecs of the listed streams.
    pub(crate) fn run(
        &self,
        mut output: Option<(&str, &mut dyn Write)>,
        listing: Option<&str>,
        mut on_packet: impl FnMut(Listed) -> ControlFlow<()>,
    ) -> Result<Vec<String>, DecodeError> {
        let mut session = self.start(output.as_ref().map(|(options, _)| *options), listing)?;
        let (mut log, mut lines, mut streams) = (Log::default(), Lines::default(), Streams::default());
        let mut has_enough = false;
        while !has_enough {
            let status = session.read(|channel, bytes| {
                match (channel, &mut output) {
                    (OUTPUT, Some((_, sink))) => sink.write_all(bytes)?,
                    (LISTING, _) => lines.accept(bytes, |line| {
                        has_enough =
                            has_enough || streams.read(line).is_some_and(|it| on_packet(it).is_break());
                    }),
                    _ => log.accept(bytes),
                }
                Ok(())
            })?;
            match (status, self.inputs.first()) {
                (None, _) => {}
                (Some(status), _) if status.success() => break,
                (Some(status), Some(media)) => return Err(log.blame(status, self.extractor, media)),
                (Some(status), None) => {
                    let lack = DecodeError::Unsupported("this ffmpeg lacks an encoder or a filter");
                    return Err(log.unfitness(status).map_or(lack, |cause| self.extractor.no_ffmpeg(cause)));
                }
            }
        }
        Ok(streams.codecs.into_values().collect())
    }

    /// All that one output holds.
    pub(crate) fn bytes(&self, options: &str) -> Result<Vec<u8>, DecodeError> {
        let mut bytes = Vec::new();
        self.run(Some((options, &mut bytes)), None, |_| ControlFlow::Continue(())).map(|_| bytes)
    }

    fn start(&self, output: Option<&str>, listing: Option<&str>) -> Result<Session<'_>, DecodeError> {
        let extractor = self.extractor;
        Session::start(extractor, 1, self.is_cancelled, |streams| {
            let mut command = quiet(&extractor.program);
            for media in self.inputs {
                words(
                    &mut command,
                    &format!("-threads {} {}", extractor.threads_for(media), self.input_options),
                );
                confine(&mut command, streams, media, extractor.limits.pixels)?;
            }
            if let Some(options) = output {
                words(&mut command, options).arg(streams.url(OUTPUT));
            }
            if let Some(options) = listing {
                words(&mut command, &format!("{options} -flush_packets 1 -f framecrc"))
                    .arg(streams.url(LISTING));
            }
            Ok(command)
        })
    }
}

/// What a listing's header has said.
#[derive(Default)]
struct Streams {
    codecs: BTreeMap<usize, String>,
    tick_seconds: f64,
}

impl Streams {
    fn read(&mut self, line: &str) -> Option<Listed> {
        match header(line) {
            Some(("codec_id", stream, codec)) => drop(self.codecs.insert(stream, codec.into())),
            Some(("tb", 0, value)) => self.tick_seconds = ratio(value)?,
            _ => {}
        }
        let packet = Packet::parse(line).filter(|packet| packet.stream == 0 && !packet.is_hidden)?;
        let start_s = packet.tick? as f64 * self.tick_seconds;
        Some(Listed { start_s, end_s: start_s + packet.duration_ticks as f64 * self.tick_seconds })
    }
}
