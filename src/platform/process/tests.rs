//! The same check for both versions.

macro_rules! check_of {
    ($version:ident, $test:ident) => {
        #[test]
        fn $test() {
            use std::io::Write;

            use super::Channel;

            let picture = [b"P5\n400 400\n255\n".as_slice(), &[7; 160_000]].concat();
            let mut streams = super::$version::Streams::new(1).unwrap();
            let mut file = tempfile::tempfile().unwrap();
            file.write_all(&picture).unwrap();
            let shared = streams.share(&file).unwrap();
            let input = shared.unwrap_or_else(|| streams.copy(&picture[..]).unwrap());
            let mut command = std::process::Command::new("ffmpeg");
            command.args(["-y", "-i"]).arg(input);
            command.args(["-f", "rawvideo"]).arg(streams.url(Channel::Frames(0)));
            command.args(["-f", "framecrc"]).arg(streams.url(Channel::Packets(0)));

            let mut process = streams.spawn(command).unwrap();
            let (mut frames, mut listing, mut log) = (Vec::new(), Vec::new(), Vec::new());
            let mut accept = |channel, bytes: &[u8]| match channel {
                Channel::Frames(_) => frames.write_all(bytes),
                Channel::Packets(_) => listing.write_all(bytes),
                Channel::Log => log.write_all(bytes),
            };
            let status = loop {
                if let Some(status) = process.read(super::EXIT_POLL, &mut accept).unwrap() {
                    break status;
                }
            };
            assert!(status.success() && frames == [7; 160_000] && !log.is_empty());
            assert!(String::from_utf8(listing).unwrap().contains("#dimensions 0: 400x400"));
        }
    };
}

check_of!(portable, threads_deliver_every_stream_before_the_status);
#[cfg(any(target_os = "linux", target_os = "macos"))]
check_of!(unix, pipes_deliver_every_stream_before_the_status);
