//! The index's own answer, with no pictures compared.

use super::{Query, Search};
use crate::db::content::ContentId;
use crate::db::finder::Finder;
use crate::db::{Error, Name, Result};
use crate::index::Look;
use crate::picture::CODE_LEN;
use crate::points::Rows;

/// Under this, chance gives more candidates than copies do.
const LEAST_COSINE: f32 = 0.55;

/// A stored video that [`Search::glance`] proposes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Candidate {
    /// The item's name.
    pub name: Name,
    /// The mean cosine between the query's points and their nearest in the item. A re-encoding has over 0.9, but so
    /// can another moment of the same scene.
    pub likeness: f32,
}

impl Search<'_> {
    /// The stored videos that most nearly hold the query, best first, by the index alone.
    ///
    /// It is about a hundred times quicker than [`Search::run`], since it compares no pictures and tries no crops or
    /// turns. So it gives no verdict, and misses copies that are mirrored, turned or cropped hard. It heeds
    /// [`Search::top`], [`Search::recall`] and the filters; the fewer are asked for, the sooner it ends.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db, clip: simdb::Video) -> simdb::Result<()> {
    /// let likeliest = db.read()?.search(&clip).top(1).glance()?.pop();
    /// # Ok(()) }
    /// ```
    pub fn glance(self) -> Result<Vec<Candidate>> {
        let snapshot = self.snapshot;
        let query = match &self.query {
            Query::Video(video) => {
                snapshot.check_video(video).map(|()| Rows::from_codes(video.codes(), CODE_LEN))?
            }
            Query::Item(name) => Some(snapshot.points_of(snapshot.named(name)?.content.0)?),
            Query::Points(_) => None,
        };
        let query = query.filter(|_| snapshot.holds_video()).ok_or(Error::VideoOnly("a glance"))?;
        if query.codes().is_none_or(crate::points::is_blank) {
            return Err(Error::BlankQuery);
        }

        let (end, mut names) = (ContentId(snapshot.totals()?.next_content), Vec::new());
        let look = Look { wanted: self.top, recall: self.recall, cosines: [LEAST_COSINE, 1.0] };
        let found = Finder::new(snapshot, end, self.stages.clone())?.glance(query, end, look, |id| {
            let before = names.len();
            names.extend(self.admitted(id)?.into_iter().map(|occurrence| (id.0, occurrence.name)));
            Ok(names.len() > before)
        })?;
        names.sort_by_key(|&(item, _)| item);
        let candidates = found.into_iter().flat_map(|found| {
            let own = names[names.partition_point(|(item, _)| *item < found.item)..].iter();
            let own = own.take_while(move |(item, _)| *item == found.item);
            own.map(move |(_, name)| Candidate { name: name.clone(), likeness: found.cosine })
        });
        Ok(candidates.take(self.top).collect())
    }
}
