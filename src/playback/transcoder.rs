//! The user's ffmpeg as an encoder, and the way from an item to its playback.

use std::sync::{Arc, OnceLock};

use super::{Playback, StreamFormat};
use crate::archive::{ExtractError, Retrieval};
use crate::db::Item;
use crate::source::{Capture, DecodeError, Extractor};

/// To hash more would keep a viewer waiting, and have a page of posters read gigabytes.
const MAX_HASHED_BYTES: u64 = 64 << 20;

/// A moment of picture and sound, to try an encoder on.
const SAMPLE: &str = "-filter_complex color=s=64x64:d=0.1;anullsrc=r=48000,atrim=end=0.1 -threads 1";

/// Opens stored videos to be shown. It runs ffmpeg as its [`Extractor`] does, with the same confinement and limits.
///
/// ```no_run
/// use simdb::{Db, Extractor, Transcoder};
///
/// let view = Db::open("videos.simdb")?.read()?;
/// let item = view.item("/crawl.warc.gz#https://example.org/a.mp4")?.ok_or("unknown")?;
/// let playback = Transcoder::new(Extractor::new()).open(&item, &[], &|| false)?;
/// std::fs::write("moment.jpg", playback.frame(12.5, 640, &|| false)?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct Transcoder {
    pub(super) extractor: Extractor,
    /// For each format, the options that work, once they have been tried.
    recipes: Arc<[OnceLock<Option<String>>; StreamFormat::ALL.len()]>,
}

impl Transcoder {
    /// One that has yet to find out which encoders ffmpeg has. Its clones share what it learns.
    pub fn new(extractor: Extractor) -> Transcoder {
        Transcoder { extractor, recipes: Arc::default() }
    }

    /// Opens an item, or else one of the others with its hash, as [`ItemBytes::open_any`](crate::ItemBytes::open_any)
    /// does. But a video of over 64 MiB is not hashed if it lies unpacked in a file that still has the device, inode,
    /// size and time with which it was ingested. This needs no ffmpeg.
    pub fn open(
        &self,
        item: &Item,
        others: &[Item],
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Playback, ExtractError> {
        let facts = item.facts.clone().ok_or(ExtractError::NoFile)?;
        let retrieval = Retrieval { max_hashed_bytes: MAX_HASHED_BYTES, is_cancelled };
        let (video, sound) = (retrieval.any_video(item, others)?, retrieval.sound(item, others)?);
        Ok(Playback::new(self.clone(), facts, video, sound))
    }

    /// The output options for a format, if this ffmpeg can make it.
    pub(super) fn recipe(
        &self,
        format: StreamFormat,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<&str>, DecodeError> {
        let known = &self.recipes[format as usize];
        if let Some(recipe) = known.get() {
            return Ok(recipe.as_deref());
        }
        let trial = Capture { extractor: &self.extractor, is_cancelled, input_options: "", inputs: &[] };
        let working = format.recipes().find_map(|recipe| match trial.bytes(&format!("{SAMPLE} {recipe}")) {
            Err(DecodeError::Unsupported(_)) => None,
            outcome => Some(outcome.map(|_| recipe)),
        });
        let working = working.transpose()?;
        Ok(known.get_or_init(|| working).as_deref())
    }
}
