//! What is stored under a name, and how it lies in the columns.

use serde::{Deserialize, Serialize};

use super::records::{self, ContentRecord, POINTS, THUMBNAILS, VideoRecord};
use super::schema::{Echo, Records};
use super::tables::{CONTENTS, ContentEntry, HASHES};
use super::{Error, Result, Snapshot};
use crate::copy::Trace;
use crate::measure::MeasureError;
use crate::picture::{Footage, Video};
use crate::points::{ContentHash, Element, PointSet, Rows};
use crate::store::Key;

/// The moments at which a video's picture is measured. Bars rarely come and go.
const PICTURE_SAMPLES: usize = 16;

/// What is stored under a name.
#[derive(Clone, Debug)]
pub enum Content {
    /// For a store of its [descriptor's space](crate::Descriptor::space).
    Video(Video),
    /// For a store of any other space.
    Points(PointSet),
}

impl From<Video> for Content {
    fn from(video: Video) -> Content {
        Content::Video(video)
    }
}

impl From<PointSet> for Content {
    fn from(set: PointSet) -> Content {
        Content::Points(set)
    }
}

impl Content {
    pub(super) fn point_count(&self) -> usize {
        match self {
            Content::Video(video) => video.point_count(),
            Content::Points(set) => set.point_count(),
        }
    }

    /// A set's points, or a video's [histograms](Video::histograms) if it has any.
    pub fn points(&self) -> Option<&PointSet> {
        match self {
            Content::Points(set) => Some(set),
            Content::Video(video) => video.histograms(),
        }
    }

    /// The hash of a video's file, or of a set's points and times.
    pub fn hash(&self) -> ContentHash {
        match self {
            Content::Video(video) => video.facts().hash,
            Content::Points(set) => set.hash(),
        }
    }
}

/// Content is numbered in the order of its arrival. Content that dies and comes again gets a new number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub(super) struct ContentId(pub(super) u32);

impl Key for ContentId {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<ContentId> {
        Key::read(bytes).map(ContentId)
    }
}

impl Snapshot {
    pub(super) fn entry(&self, id: ContentId) -> Result<ContentEntry> {
        Ok(self.view.require(CONTENTS, &id)?)
    }

    pub(super) fn record(&self, id: ContentId) -> Result<ContentRecord> {
        self.view.small(self.entry(id)?.record_at, records::CONTENT)
    }

    pub(super) fn rows(&self, record: &ContentRecord) -> Result<Rows<'_>> {
        self.view.rows(self.space(), record)
    }

    pub(super) fn footage(&self, id: ContentId) -> Result<Footage<'_>> {
        let record = self.record(id)?;
        let VideoRecord::Pictures(thumbnails_at, _) = record.video else {
            return Err(Error::VideoOnly("footage"));
        };
        let codes = self.rows(&record)?.codes().unwrap_or_default();
        let parse = |thumbnails| Footage::new(record.hash, thumbnails, codes);
        Ok(self.view.parse(THUMBNAILS, thumbnails_at, records::PICTURES, parse)?)
    }

    pub(super) fn load(&self, id: ContentId) -> Result<Content> {
        self.view.content(self.space(), &self.record(id)?)
    }

    pub(super) fn check_video(&self, video: &Video) -> Result<()> {
        let space = video.descriptor().space();
        if space == *self.space() {
            Ok(())
        } else {
            Err(self.wrong_space(format!("a video as {}", space.tag)))
        }
    }

    pub(super) fn check_points(&self, set: &PointSet) -> Result<()> {
        let shape: (usize, Element) = (set.dimension(), set.element());
        if self.holds_video() || shape != (self.space().dimension, self.space().element) {
            return Err(self.wrong_space(format!("a set of points of {} x {}", shape.0, shape.1)));
        }
        if self.space().metric.accepts(set.rows()) { Ok(()) } else { Err(MeasureError::NotHistograms.into()) }
    }

    /// A query rounded as it would be if it were stored, so that it finds itself. One that does not fit the store's
    /// type of number is compared as it is.
    pub(super) fn as_query(&self, set: &PointSet) -> Result<PointSet> {
        let space = self.space();
        if self.holds_video() || set.dimension() != space.dimension {
            self.check_points(set)?;
        }
        Ok(set.clone().into_element(space.element, space.metric).unwrap_or_else(|_| set.clone()))
    }

    fn wrong_space(&self, given: String) -> Error {
        Error::WrongSpace { store: self.space().clone(), given }
    }

    /// Stores content, unless it is known.
    pub(super) fn add_content(&mut self, content: &Content, echo: &mut Echo) -> Result<ContentId> {
        let (rows, times_s, video) = match content {
            Content::Video(video) => {
                self.check_video(video)?;
                match video.histograms() {
                    Some(set) => (set.rows().as_bytes(), set.times(), Some(video)),
                    None => (bytemuck::cast_slice(video.codes()), None, Some(video)),
                }
            }
            Content::Points(set) => {
                self.check_points(set)?;
                (set.rows().as_bytes(), set.times(), None)
            }
        };
        let hash = content.hash();
        if let Some(id) = self.view.get(HASHES, &hash)? {
            return Ok(id);
        }
        let mut totals = self.totals()?;
        let id = ContentId(totals.next_content);
        totals.next_content = totals.next_content.checked_add(1).ok_or(Error::Full)?;

        let view = &mut self.view;
        let record = ContentRecord {
            id,
            hash,
            point_count: content.point_count(),
            points_at: view.append(POINTS, records::ROWS, rows)?,
            times_at: match times_s {
                Some(times_s) => Some(view.append(POINTS, records::TIMES, bytemuck::cast_slice(times_s))?),
                None => None,
            },
            video: match video {
                Some(video) if video.histograms().is_some() => VideoRecord::Histograms(video.facts().clone()),
                Some(video) => VideoRecord::Pictures(
                    view.append(THUMBNAILS, records::PICTURES, video.thumbnails())?,
                    video.facts().clone(),
                ),
                None => VideoRecord::None,
            },
        };
        let record_at = echo.append(self, records::CONTENT, &record)?;
        let (footage_s, picture_share) = match content {
            Content::Video(video) => measure(video),
            Content::Points(set) if self.shared.profile.has_embeddings => {
                Trace::new(self.space().metric, set)
                    .map_or((0.0, 0.0), |trace| (trace.footage().seconds(), 1.0))
            }
            Content::Points(_) => (0.0, 0.0),
        };
        let view = &mut self.view;
        view.put(CONTENTS, &id, &ContentEntry { record_at, is_live: true, footage_s, picture_share })?;
        view.put(HASHES, &hash, &id)?;
        totals.add(&record);
        self.new_totals = Some(totals);
        Ok(id)
    }

    /// Makes content that has no occurrences left unfindable. Its bytes stay in the columns.
    pub(super) fn bury(&mut self, id: ContentId) -> Result<()> {
        let (entry, record, mut totals) = (self.entry(id)?, self.record(id)?, self.totals()?);
        totals.subtract(&record);
        self.new_totals = Some(totals);
        self.view.remove(HASHES, &record.hash);
        Ok(self.view.put(CONTENTS, &id, &ContentEntry { is_live: false, ..entry })?)
    }
}

/// The seconds that are not blank, and the share of the frame that is not bars or backdrop.
fn measure(video: &Video) -> (f32, f32) {
    if video.histograms().is_some() {
        return (video.point_count() as f32 / video.descriptor().frames_per_second() as f32, 1.0);
    }
    let footage = video.footage();
    let area = |step| footage.picture_at(step * footage.sample_count() / PICTURE_SAMPLES).area();
    (footage.spans().seconds(), (0..PICTURE_SAMPLES).map(area).sum::<f32>() / PICTURE_SAMPLES as f32)
}
