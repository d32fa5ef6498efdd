//! The files that a downloader leaves beside a video: those that describe it, and those that it is still writing.

use std::array;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use crate::archive::{
    SIDECAR_ENDINGS, download_of_track, download_under_way, is_unfinished_download, read_sidecars,
    sidecar_paths, split_sidecar,
};
use crate::db::{Batch, Cause, Metadata, Refusal, Result, SidecarNote, Snapshot, Stamp};
use crate::ingest::Status;
use crate::ingest::changes::{Changes, overlaid};
use crate::ingest::finding::Finding;
use crate::ingest::input::{Input, Mention, stamp_of};
use crate::ingest::job::Step;
use crate::ingest::scanner::Scanner;
use crate::points::ContentHash;

/// Only this one is a sidecar even without its video.
const SURE_ENDING: &str = ".info.json";

/// The stamp of each of a video's possible sidecars.
type Stamps = [Option<Stamp>; SIDECAR_ENDINGS.len()];

/// What a video's sidecars say.
#[derive(Clone)]
pub(in crate::ingest) struct Description {
    state: ContentHash,
    metadata: Metadata,
}

/// Tells each file the state of its sidecars. One from a folder costs no system call.
pub(in crate::ingest) fn with_sidecars(mut inputs: Vec<Input>) -> Vec<Input> {
    let mut listed: HashMap<Vec<u8>, Stamps> = HashMap::new();
    for input in &inputs {
        if let Some((stem, ending)) = as_sidecar(&input.path) {
            listed.entry(stem.into()).or_default()[ending] = input.stamp;
        }
    }
    for input in inputs.iter_mut().filter(|input| as_sidecar(&input.path).is_none()) {
        let stamps = match input.mention {
            Mention::Found if listed.is_empty() => continue,
            Mention::Found => listed.get(stem_of(&input.path)).copied().unwrap_or_default(),
            _ => {
                let paths = sidecar_paths(&input.path);
                array::from_fn(|ending| stamp_of(paths.get(ending)?).ok())
            }
        };
        input.sidecars = stamps.iter().any(Option::is_some).then(|| state(&stamps));
    }
    inputs
}

/// Settles the sidecars and the unfinished downloads, by their names.
pub(in crate::ingest) fn settle_companions(inputs: &mut [Input]) {
    let described = inputs.iter().filter(|input| input.sidecars.is_some());
    let described: HashSet<Vec<u8>> = described.map(|input| stem_of(&input.path).into()).collect();
    for input in inputs.iter_mut().filter(|input| input.settled.is_none()) {
        if as_sidecar(&input.path)
            .is_some_and(|(stem, ending)| SIDECAR_ENDINGS[ending] == SURE_ENDING || described.contains(stem))
        {
            input.settle(Finding::Known(Refusal::new(Cause::Sidecar, "it describes another file")));
        } else if is_unfinished_download(&input.path) {
            input.settle(unfinished());
        }
    }
}

/// Settles each whole track that waits for another of its download, and will be merged with it and deleted.
/// This needs the whole listing, of which a watch takes only what has changed.
pub(in crate::ingest) fn without_waiting_tracks(mut inputs: Vec<Input>) -> Vec<Input> {
    let under_way: HashSet<PathBuf> = inputs.iter().filter_map(|it| download_under_way(&it.path)).collect();
    for input in inputs.iter_mut().filter(|input| !under_way.is_empty() && input.settled.is_none()) {
        if download_of_track(&input.path).is_some_and(|download| under_way.contains(&download)) {
            input.settle(unfinished());
        }
    }
    inputs
}

fn unfinished() -> Finding {
    Finding::Known(Refusal::new(Cause::Unfinished, "a download that is not finished"))
}

/// The path without its ending, and the number of that.
fn as_sidecar(path: &Path) -> Option<(&[u8], usize)> {
    split_sidecar(path.as_os_str().as_encoded_bytes())
}

fn stem_of(video: &Path) -> &[u8] {
    let path = video.as_os_str().as_encoded_bytes();
    &path[..path.len() - video.extension().map_or(0, |extension| extension.len() + 1)]
}

fn state(stamps: &Stamps) -> ContentHash {
    let numbers = stamps.map(|stamp| stamp.map_or([-1; 2], |it| [it.size_bytes as i64, it.modified_ns]));
    ContentHash::of(bytemuck::cast_slice(&numbers))
}

/// Spares an unchanged video the reading of sidecars that are unchanged too.
pub(in crate::ingest) fn drop_known_sidecars(input: &mut Input, snapshot: &Snapshot) -> Result<()> {
    if let (Some(state), Some(Finding::Unchanged(_))) = (input.sidecars, &input.settled)
        && snapshot.sidecar_note(&input.name)?.is_some_and(|note| note.state == state)
    {
        input.sidecars = None;
    }
    Ok(())
}

impl<'i> Scanner<'_, 'i> {
    /// Reads the sidecars of the input that was taken last, if that may be a video.
    pub(in crate::ingest) fn take_sidecars(&mut self, input: &'i Input) {
        if let (Some(state), Some((last, step))) = (input.sidecars, self.job.steps.last())
            && self.reader.parse.is_none()
            && std::ptr::eq(*last, input)
            && matches!(step, Step::Waiting(..) | Step::Done(Finding::Unchanged(_)))
        {
            self.push(
                input,
                Finding::Described(Description {
                    state,
                    metadata: read_sidecars(&sidecar_paths(&input.path)),
                }),
            );
        }
    }
}

impl Changes<'_> {
    /// Puts what the sidecars say in place of what they said before.
    pub(in crate::ingest) fn describe(
        &mut self,
        batch: Option<&mut Batch>,
        input: &Input,
        Description { state, metadata }: Description,
    ) -> Result<()> {
        let Some(batch) = batch else { return Ok(()) };
        let Some(item) = batch.item(&input.name)? else { return Ok(()) };
        let mut keys = batch.sidecar_note(&input.name)?.map(|note| note.keys).unwrap_or_default();
        let mut merged = item.metadata.clone();
        // A sidecar that is being written again says nothing for a moment.
        if !metadata.is_empty() {
            merged.retain(|key, _| !keys.contains(key));
            keys = metadata.keys().cloned().collect();
        }
        let merged = self.with_own(overlaid(merged, metadata));
        if merged != item.metadata {
            batch.set_metadata(item.name, merged)?;
            if let Some((report, is_old)) =
                self.news.reports.last_mut().filter(|it| it.0.status == Status::Unchanged)
            {
                (report.status, *is_old) = (Status::Updated, false);
            }
        }
        batch.set_sidecar_note(&input.name, &SidecarNote { state, keys })
    }
}
