//! The files that a downloader has not finished, going by their names.

use std::path::{Path, PathBuf};

/// yt-dlp, browsers, aria2, and torrent clients.
const UNFINISHED_ENDINGS: [&str; 8] =
    ["part", "ytdl", "crdownload", "download", "partial", "aria2", "!qb", "!ut"];

/// Whether a downloader is still writing this file, or gave up on it, going by its name.
pub(crate) fn is_unfinished_download(path: &Path) -> bool {
    is_unfinished(path.file_name().unwrap_or_default().as_encoded_bytes())
}

pub(super) fn is_unfinished(name: &[u8]) -> bool {
    let name = String::from_utf8_lossy(name).to_lowercase();
    let mut parts = name.split('.').skip(1).collect::<Vec<_>>().into_iter().rev();
    let (last, before) = (parts.next().unwrap_or(""), parts.next());
    let is_fragment = last.strip_prefix("part-frag").is_some_and(|number| number.parse::<u64>().is_ok());
    // yt-dlp merges picture and sound into NAME.temp.EXT.
    UNFINISHED_ENDINGS.contains(&last) || is_fragment || before == Some("temp")
}

/// `NAME` for `NAME.f137.mp4`, which is how yt-dlp names a picture or a sound that it has yet to merge.
pub(crate) fn download_of_track(path: &Path) -> Option<PathBuf> {
    let track = path.with_extension("");
    let format = track.extension()?.to_str()?.strip_prefix('f')?;
    format.contains(|letter: char| letter.is_ascii_digit()).then(|| track.with_extension(""))
}

/// `NAME` for an unfinished track, such as `NAME.f140.m4a.part`, and for the merging of tracks into `NAME.temp.mp4`.
pub(crate) fn download_under_way(path: &Path) -> Option<PathBuf> {
    let stem = is_unfinished_download(path).then(|| path.with_extension(""))?;
    if stem.extension()? == "temp" { Some(stem.with_extension("")) } else { download_of_track(&stem) }
}
