//! Reads an archive, and holds the reading to its promises. For tests and fuzzing, so it panics.

use std::collections::HashSet;
use std::io::{self, Read};
use std::ops::ControlFlow;
use std::path::Path;

use super::{ArchiveCheckpoint, ArchiveEvent, ArchiveReader, Retrieval};
use crate::db::{Metadata, Name};
use crate::points::ContentHash;

/// Resuming from every checkpoint of a long archive would take quadratic time.
const RESUMED_COUNT: usize = 12;

/// An event, with all its bytes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Audited {
    /// What follows `#`.
    pub id: Vec<u8>,
    /// `video`, `partial`, `revisit`, or the words of a refusal.
    pub what: String,
    /// Of a video.
    pub bytes: Vec<u8>,
    /// Of its separate soundtrack.
    pub sound: Vec<u8>,
    /// Its provenance.
    pub metadata: Metadata,
    /// What ties a revisit to its original.
    pub keys: Vec<u128>,
}

/// The events of an archive. Their ids differ, each video's place leads to its bytes, and resuming changes nothing.
pub fn audit_archive(path: &Path) -> io::Result<Vec<Audited>> {
    let (events, checkpoints) = read(path, ArchiveCheckpoint::default())?;
    assert_eq!(
        events.iter().map(|event| &event.id).collect::<HashSet<_>>().len(),
        events.len(),
        "an id repeats"
    );
    // Where reading gives up on a bomb depends on how much it has unpacked.
    if events.last().is_some_and(|last| last.id == b"rest") {
        return Ok(events);
    }
    for (told, checkpoint) in
        checkpoints.iter().rev().step_by(checkpoints.len().div_ceil(RESUMED_COUNT).max(1))
    {
        let stored = serde_json::from_slice(&serde_json::to_vec(checkpoint)?)?;
        assert!(read(path, stored)?.0 == events[*told..], "resuming after {told} events gives others");
    }
    Ok(events)
}

/// The events, and each checkpoint with the number of events before it.
pub(super) type Reading = (Vec<Audited>, Vec<(usize, ArchiveCheckpoint)>);

pub(super) fn read(path: &Path, from: ArchiveCheckpoint) -> io::Result<Reading> {
    let (mut events, mut checkpoints) = (Vec::new(), Vec::new());
    let end = ArchiveReader::open(path)?.resume(from).read(&|| false, &mut |event, checkpoint| {
        events.extend(audited(path, event));
        checkpoints.push((events.len(), checkpoint));
        ControlFlow::Continue(())
    })?;
    checkpoints.push((events.len(), end.expect("nothing stopped it")));
    Ok((events, checkpoints))
}

fn audited(path: &Path, event: ArchiveEvent) -> Option<Audited> {
    let named =
        |id: Name, what: &str| Audited { id: id.as_bytes().into(), what: what.into(), ..Audited::default() };
    let follow = |pieces, hash| {
        all(Retrieval::THOROUGH.pieces(path, pieces, hash, None).expect("a place leads to its bytes"))
    };
    Some(match event {
        ArchiveEvent::Video(video) => {
            let bytes = all(video.bytes.open().expect("the bytes open"));
            assert_eq!(ContentHash::of(&bytes), video.hash);
            assert!(follow(&video.inside.pieces, video.hash) == bytes);
            let sound =
                video.inside.sound.as_ref().map(|(hash, pieces)| follow(pieces, *hash)).unwrap_or_default();
            let (keys, what) = (
                video.keys.iter().map(|key| key.0).collect(),
                if video.is_partial { "partial" } else { "video" },
            );
            Audited { bytes, sound, metadata: video.metadata, keys, ..named(video.id, what) }
        }
        ArchiveEvent::Revisit(revisit) => {
            let keys = revisit.keys.iter().map(|key| key.0).collect();
            Audited { metadata: revisit.metadata, keys, ..named(revisit.id, "revisit") }
        }
        ArchiveEvent::Refusal { id, cause } => named(id, &cause.to_string()),
        ArchiveEvent::Progress => return None,
    })
}

fn all(mut reader: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    reader.read_to_end(&mut bytes).expect("the bytes can be read");
    bytes
}
