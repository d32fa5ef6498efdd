//! The index's own answer, with no pictures compared.

use rayon::prelude::*;

use super::finder::Finder;
use crate::db::content::ContentId;
use crate::db::{Error, Name, Result, Snapshot};
use crate::index::{Likeness, Look, Stages};
use crate::picture::{CODE_LEN, Descriptor, Video};
use crate::points::Rows;

/// Under this, chance gives more hits than copies do.
const LEAST_COSINE: f32 = 0.55;

/// The queries that go through the index together: enough to share its centres, and few enough for the cache.
const BATCH_QUERIES: usize = 512;

/// A stored video that [`Snapshot::glance`] proposes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The name of the oldest item that has it.
    pub name: Name,
    /// The mean cosine between the points that were asked with and their nearest in it. A re-encoding has over 0.9,
    /// but so can another moment of the same scene.
    pub likeness: f32,
}

impl Snapshot {
    /// For each video, the stored one that is likeliest to share its footage, by the index alone.
    ///
    /// This takes microseconds where a [search](Snapshot::search) takes milliseconds, since it compares no pictures
    /// and tries no crops or turns. So it gives no verdict, and misses copies that are mirrored, turned or cropped hard.
    /// It asks with more of a video's points until a likelier one would have shown with a probability of `recall`.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db, clips: Vec<simdb::Video>) -> simdb::Result<()> {
    /// for found in db.read()?.glance(&clips, 0.99)?.into_iter().flatten() {
    ///     println!("{} {:.2}", found.name, found.likeness);
    /// }
    /// # Ok(()) }
    /// ```
    pub fn glance<'v>(
        &self,
        videos: impl IntoIterator<Item = &'v Video>,
        recall: f32,
    ) -> Result<Vec<Option<Candidate>>> {
        let points = |video: &'v Video| {
            Rows::from_codes(video.codes(), CODE_LEN).filter(|_| video.descriptor() == Descriptor::Structure)
        };
        let queries = videos.into_iter().map(points).collect::<Option<Vec<_>>>();
        let queries = queries.filter(|_| self.holds_video()).ok_or(Error::VideoOnly("a glance"))?;
        let end = ContentId(self.totals()?.next_content);
        let finder = Finder::new(self, end, Stages::default())?;
        let look = Look { wanted: 1, recall, cosines: [LEAST_COSINE, 1.0], least_hits: 1, is_greedy: true };

        let named = |found: &[Likeness]| -> Result<Option<Candidate>> {
            let Some(found) = found.first() else { return Ok(None) };
            Ok(self
                .oldest_name(ContentId(found.item))?
                .map(|name| Candidate { name, likeness: found.cosine }))
        };
        let settle = |(found, query): (Vec<Likeness>, &Rows)| match named(&found)? {
            None if !found.is_empty() => {
                // What a batch has removed counts as live until its commit.
                let has_name = |id| Ok(self.oldest_name(id)?.is_some());
                named(&finder.glance(&[*query], end, Look { is_greedy: false, ..look }, has_name)?.concat())
            }
            candidate => Ok(candidate),
        };
        let batch = |queries: &[Rows]| -> Result<Vec<_>> {
            finder.glance(queries, end, look, |_| Ok(true))?.into_iter().zip(queries).map(settle).collect()
        };
        let batches: Vec<_> = self.in_parallel(|| queries.par_chunks(BATCH_QUERIES).map(batch).collect())?;
        Ok(batches.into_iter().flatten().collect())
    }
}
