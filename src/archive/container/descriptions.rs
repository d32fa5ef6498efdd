//! The sidecars in a tar or zip file.
//!
//! A tarred folder has them in any order, however far from their videos. So they are gathered in a pass of their
//! own, which reads only the headers of other members unless the whole file is compressed.

use std::io::{self, BufReader, BufWriter, Write};
use std::ops::Range;

use super::bundle::{Bundle, Step, Walk};
use crate::archive::checkpoint::fingerprint;
use crate::archive::limits::MAX_SIDECARS;
use crate::archive::opener::Opener;
use crate::archive::sidecar::{self, ENDINGS};
use crate::archive::watch::Flow;
use crate::db::Metadata;
use crate::source::{Bytes, explain, spool};

/// What each sidecar says. The text waits on disk, since a shard can have millions.
pub(super) struct Descriptions {
    /// The fingerprint of a sidecar's name, and its place in `texts`, sorted by both.
    places: Vec<(u64, Range<u64>)>,
    texts: Option<Bytes>,
}

impl Descriptions {
    pub(super) fn gather(opener: &mut Opener, bundle: &Bundle) -> Flow<Descriptions> {
        let (archive, mut places, mut texts, mut end) = (opener.archive.clone(), Vec::new(), None, 0);
        opener.at(&bundle.spot, |rest| -> Flow {
            let mut stream = rest.part(bundle.len_bytes.unwrap_or(u64::MAX));
            let mut walk = Walk::new(bundle.format, &mut stream, &archive, 0)?;
            while places.len() < MAX_SIDECARS {
                let entry = match walk.step(&mut stream) {
                    Step::Member(entry) => entry,
                    Step::Nothing | Step::Refusal(_) => continue,
                    Step::End => break,
                };
                let ending = sidecar::split(&entry.name).map(|(_, ending)| ending);
                let (said, _) =
                    Walk::visit(&mut stream, &entry, |it| ending.map(|ending| sidecar::parse(it, ending)));
                let Some(metadata) = said.flatten() else { continue };
                let text = serde_json::to_vec(&metadata).map_err(io::Error::from)?;
                let file = match &mut texts {
                    Some(file) => file,
                    none => none.insert(BufWriter::new(spool()?)),
                };
                file.write_all(&text).map_err(explain)?;
                places.push((fingerprint(&entry.name), end..end + text.len() as u64));
                end += text.len() as u64;
            }
            Ok(())
        })?;
        places.sort_unstable_by_key(|(name, place)| (*name, place.start));
        let texts =
            texts.map(BufWriter::into_inner).transpose().map_err(|error| explain(error.into_error()))?;
        Ok(Descriptions { places, texts: texts.map(Bytes::from) })
    }

    /// What is said of a video. If its name repeats, so do those of its sidecars, in the same order.
    pub(super) fn of(&self, video: &[u8], repeats: usize) -> Flow<Metadata> {
        let dot = video.iter().rposition(|byte| b"./".contains(byte)).filter(|&index| video[index] == b'.');
        let mut metadata = Metadata::new();
        for ending in ENDINGS {
            let name = fingerprint(&[&video[..dot.unwrap_or(video.len())], ending.as_bytes()].concat());
            let later = &self.places[self.places.partition_point(|it| it.0 < name)..];
            let named = &later[..later.partition_point(|it| it.0 == name)];
            if let Some(((_, place), texts)) = named.get(repeats).or(named.last()).zip(self.texts.as_ref()) {
                let text = BufReader::new(texts.slice(place.clone()).open()?);
                metadata.extend(serde_json::from_reader::<_, Metadata>(text).map_err(io::Error::from)?);
            }
        }
        Ok(metadata)
    }
}
