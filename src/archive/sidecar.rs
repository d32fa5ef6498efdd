//! The files that downloaders leave beside a video to describe it.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use jiff::Timestamp;
use jiff::civil::Date;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::limits::{MAX_SIDECAR_BYTES, MAX_TEXT_BYTES};
use super::provenance::{set_text, set_time, set_url};
use crate::db::{Metadata, Provenance};

/// What takes the place of a video's own ending. Where they disagree, a later one wins.
pub(crate) const ENDINGS: [&str; 3] = [".txt", ".json", ".info.json"];

/// The stem of a sidecar's name, and which of the [`ENDINGS`] follows it.
pub(crate) fn split(name: &[u8]) -> Option<(&[u8], usize)> {
    let mut endings = ENDINGS.iter().enumerate().rev();
    endings.find_map(|(index, ending)| Some((name.strip_suffix(ending.as_bytes())?, index)))
}

/// The files that would describe a video.
pub(crate) fn sidecar_paths(video: &Path) -> Vec<PathBuf> {
    ENDINGS.iter().map(|ending| video.with_extension(&ending[1..])).collect()
}

/// What those of the [`sidecar_paths`] say that can be read. A video is no worse for a bad sidecar.
pub(crate) fn read_sidecars(paths: &[PathBuf]) -> Metadata {
    let read = |path: &PathBuf| {
        let (_, ending) = split(path.as_os_str().as_encoded_bytes())?;
        Some(parse(File::open(Some(path).filter(|path| path.is_file())?).ok()?, ending))
    };
    paths.iter().filter_map(read).flatten().collect()
}

/// What a sidecar with one of the [`ENDINGS`] says.
pub(super) fn parse(file: impl Read, ending: usize) -> Metadata {
    let is_caption = ENDINGS[ending] == ".txt";
    let (mut bytes, mut metadata) = (Vec::new(), Metadata::new());
    let limit = if is_caption { MAX_TEXT_BYTES as u64 } else { MAX_SIDECAR_BYTES };
    if file.take(limit).read_to_end(&mut bytes).is_err() {
        return metadata;
    }
    let bytes = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes);
    if is_caption {
        let text = String::from_utf8_lossy(bytes);
        set_text(&mut metadata, Provenance::TITLE, text.trim_start().lines().next().unwrap_or(""));
    } else if bytes.trim_ascii_start().starts_with(b"{")
        // Python writes NaN for a missing number, which is not JSON.
        && let Ok(description) = serde_json::from_slice::<Description>(bytes)
            .or_else(|_| serde_json::from_str(&String::from_utf8_lossy(bytes).replace(": NaN", ": null")))
    {
        description.write(&mut metadata);
    }
    metadata
}

/// The fields of yt-dlp's and video2dataset's JSON that tell provenance. The rest is never kept in memory.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Description {
    title: Field,
    caption: Field,
    webpage_url: Field,
    url: Field,
    uploader: Field,
    channel: Field,
    upload_date: Field,
    /// Of the upload.
    timestamp: Field,
    /// Of the download.
    epoch: Field,
    /// Where video2dataset keeps what yt-dlp told it.
    yt_meta_dict: Option<Wrapper>,
}

#[derive(Deserialize)]
struct Wrapper {
    info: Option<Box<Description>>,
}

/// A value of any type, so that one odd field does not cost the others.
#[derive(Deserialize)]
#[serde(untagged)]
enum Field {
    Text(String),
    Number(f64),
    Other(IgnoredAny),
}

impl Default for Field {
    fn default() -> Field {
        Field::Other(IgnoredAny)
    }
}

impl Field {
    fn text(&self) -> Option<&str> {
        if let Field::Text(text) = self { Some(text.as_str()).filter(|text| !text.is_empty()) } else { None }
    }

    fn time(&self) -> Option<Timestamp> {
        if let Field::Number(seconds @ 1.0..) = *self {
            Timestamp::from_second(seconds as i64).ok()
        } else {
            None
        }
    }
}

impl Description {
    fn write(&self, metadata: &mut Metadata) {
        set_text(metadata, Provenance::TITLE, self.title.text().or(self.caption.text()).unwrap_or(""));
        set_url(metadata, self.webpage_url.text().or(self.url.text()).unwrap_or(""));
        set_text(metadata, Provenance::UPLOADER, self.uploader.text().or(self.channel.text()).unwrap_or(""));
        set_time(metadata, Provenance::DATE, self.epoch.time());
        match self.upload_date.text().and_then(|text| text.parse::<Date>().ok()) {
            Some(day) if self.timestamp.time().is_none() => {
                set_text(metadata, Provenance::UPLOADED, &day.to_string())
            }
            // Outside yt-dlp's files, a timestamp is as likely a position in the video.
            Some(_) => set_time(metadata, Provenance::UPLOADED, self.timestamp.time()),
            None => {}
        }
        self.yt_meta_dict.iter().flat_map(|wrapper| &wrapper.info).for_each(|info| info.write(metadata));
    }
}
