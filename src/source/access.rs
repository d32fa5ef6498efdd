//! How ffmpeg is given an input, in such a way that it opens nothing else.

use std::ffi::OsString;
use std::io;
use std::process::Command;

use super::bytes::Origin;
use super::command::words;
use super::kind::FileKind;
use super::limits::MAX_STREAMS;
use super::media::Media;
use crate::platform::process::Streams;

/// The formats that ffmpeg may recognise by itself. None of them opens other files, as playlists
/// and image sequences do, or draws a picture of what is not one, as `tty` and `bintext` do.
const FORMATS: &str = "mov,matroska,avi,flv,live_flv,asf,mpeg,mpegts,mpegvideo,ogg,rm,mxf,gxf,nut,dv,wtv,swf,\
    nsv,nuv,dhav,ivf,h261,h263,h264,hevc,vvc,m4v,vc1,av1,obu,dirac,dnxhd,mpjpeg,bink,smk,roq,flic";

/// Adds `media` to the command as its next input.
pub(super) fn confine(
    command: &mut Command,
    streams: &mut Streams,
    media: &Media,
    max_pixels: u64,
) -> io::Result<()> {
    let Media { bytes, kind, .. } = media;
    words(command, &format!("-max_pixels {} -max_streams {MAX_STREAMS}", max_pixels.min(i32::MAX as u64)));
    match *kind {
        // A track of a QuickTime file can say that its samples are in another file.
        FileKind::Video("mov") | FileKind::Still("mov") => words(command, "-f mov -enable_drefs 0"),
        FileKind::Video(format) | FileKind::Still(format) => command.args(["-f", format]),
        FileKind::Unknown | FileKind::Other(_) => command.args(["-format_whitelist", FORMATS]),
    };
    let (path, range) = match &bytes.origin {
        Origin::Path(path) => (path.clone(), bytes.range.clone()),
        Origin::Open(file, path) => match streams.share(file)?.or_else(|| path.clone()) {
            Some(path) => (path, bytes.range.clone()),
            None => (streams.copy(bytes.open()?)?, None),
        },
    };
    let (protocols, mut url) = match range {
        None => ("file", OsString::new()),
        Some(range) => {
            // ffmpeg reads these as floating point, which is exact up to here.
            let [start, end] = [range.start, range.end].map(|offset| offset.min(1 << f64::MANTISSA_DIGITS));
            ("file,subfile", format!("subfile,,start,{start},end,{end},,:").into())
        }
    };
    url.push("file:");
    url.push(path);
    words(command, &format!("-protocol_whitelist {protocols} -i")).arg(url);
    Ok(())
}
