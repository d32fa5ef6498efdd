//! Searches: what to ask, and what comes back.

mod judgement;
mod sets;
mod signatures;
mod stores;
mod timed;
mod videos;

use rayon::prelude::*;

use super::content::ContentId;
use super::records::OccurrenceRecord;
use super::{Cancellation, Content, Filter, Metadata, Name, Result, Snapshot, Value, Verdict};
use crate::copy::Comparison;
use crate::index::{DEFAULT_RECALL, Stage, Stages};
use crate::measure::{Measure, Method, Test};
use crate::picture::{CODE_LEN, Video};
use crate::points::{PointSet, Rows};

const DEFAULT_TOP: usize = 100;

/// What to search for. A reference to a video or a point set converts into it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Query<'a> {
    /// For a store of videos.
    Video(&'a Video),
    /// For a store of plain point sets.
    Points(&'a PointSet),
    /// A stored item, which is left out of the hits.
    Item(Name),
}

impl<'a> From<&'a Video> for Query<'a> {
    fn from(video: &'a Video) -> Query<'a> {
        Query::Video(video)
    }
}

impl<'a> From<&'a PointSet> for Query<'a> {
    fn from(set: &'a PointSet) -> Query<'a> {
        Query::Points(set)
    }
}

impl<'a> From<&'a Content> for Query<'a> {
    fn from(content: &'a Content) -> Query<'a> {
        match content {
            Content::Video(video) => Query::Video(video),
            Content::Points(set) => Query::Points(set),
        }
    }
}

/// A stored item that a search found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The item's name.
    pub name: Name,
    /// Its store: 0 for the one that was searched, and from 1 those of [`Search::also`] in their order.
    pub store: usize,
    /// The item's metadata.
    pub metadata: Metadata,
    /// From 0 to 1, higher for more alike, and comparable between queries. A video matches from 0.5.
    pub score: f32,
    /// For video, 1 less the score. For point sets the measure's own, and the score is 1 / (1 + distance),
    /// or 1 for a negative distance.
    pub distance: f32,
    /// Whether the item is a copy. A point set is if it lies within [`Search::within`]. Without that, it is
    /// if its distance is 0, or under a test if the p-value is at least 0.05. Histograms under their
    /// descriptor's own method go by [`Descriptor::is_match`](crate::Descriptor::is_match).
    pub is_match: bool,
    /// Whether the videos share only footage that many others have too, such as an intro. That is no match.
    pub is_common: bool,
    /// What two videos or timed sets share, before common footage and verdicts are taken into account.
    pub comparison: Option<Comparison>,
    /// The statistic and its p-value, if the measure is a test.
    pub test: Option<Test>,
    /// A person's verdict on the pair, which goes by their content, whatever the query's name.
    pub verdict: Option<Verdict>,
}

/// A search that is being set up; see [`Snapshot::search`].
#[derive(Clone, Debug)]
#[must_use = "a search does nothing until it is run"]
pub struct Search<'a> {
    /// The store at hand, which is one of `stores`.
    snapshot: &'a Snapshot,
    stores: Vec<&'a Snapshot>,
    query: Query<'a>,
    method: Method,
    top: usize,
    near_misses: bool,
    common: bool,
    within: Option<f32>,
    filters: Vec<Filter>,
    exhaustive: bool,
    recall: f32,
    stages: Stages,
    cancellation: Cancellation<'a>,
}

impl Snapshot {
    /// Starts a search. For a video it lists only the matches, so no hits means no copy. For a point set it
    /// lists the nearest sets. If that has times, the sets that [share a stretch](PointSet::align) with it come first.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db, clip: simdb::Video) -> simdb::Result<()> {
    /// for hit in db.read()?.search(&clip).filter("tenant", 7).top(10).run()? {
    ///     println!("{} {:.2}", hit.name, hit.score);
    /// }
    /// # Ok(()) }
    /// ```
    pub fn search<'a>(&'a self, query: impl Into<Query<'a>>) -> Search<'a> {
        Search {
            snapshot: self,
            stores: vec![self],
            query: query.into(),
            method: Method::default(),
            top: DEFAULT_TOP,
            near_misses: false,
            common: false,
            within: None,
            filters: Vec::new(),
            exhaustive: false,
            recall: DEFAULT_RECALL,
            stages: Stages::default(),
            cancellation: Cancellation::NEVER,
        }
    }

    /// Starts a search for what is like a stored item.
    pub fn search_item(&self, name: impl Into<Name>) -> Search<'_> {
        self.search(Query::Item(name.into()))
    }
}

impl<'a> Search<'a> {
    /// How items are compared: a [`Measure`], or one with its settings. The default goes
    /// with the store's space.
    pub fn measure(self, method: impl Into<Method>) -> Self {
        Search { method: method.into(), ..self }
    }

    /// The most hits to give. The default is 100.
    pub fn top(self, top: usize) -> Self {
        Search { top, ..self }
    }

    /// Whether to list the videos that came near to matching too, those of [`Search::common`] among them.
    pub fn near_misses(self, near_misses: bool) -> Self {
        Search { near_misses, ..self }
    }

    /// Whether to list the videos that share only common footage, such as an intro, too.
    pub fn common(self, common: bool) -> Self {
        Search { common, ..self }
    }

    /// Lists the hits up to this distance, whether they match or not, and no others.
    pub fn within(self, distance: f32) -> Self {
        Search { within: Some(distance), ..self }
    }

    /// Searches only the items that have this metadata. Each call narrows the search further.
    pub fn filter(self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.only(Filter::new().with(key, value))
    }

    /// Searches only the items that a filter admits, so the top hits are all among those. Each call narrows the
    /// search further.
    pub fn only(mut self, filter: Filter) -> Self {
        self.filters.extend(Some(filter).filter(|filter| !filter.is_empty()));
        self
    }

    /// Whether to compare with every item, and use no index. Point sets get the same hits either way at a
    /// [recall](Search::recall) of 1.
    pub fn exhaustive(self, exhaustive: bool) -> Self {
        Search { exhaustive, ..self }
    }

    /// The share of the matches that pruning is to keep, as calibrated on the store's own items. The default is 0.99.
    ///
    /// Among plain point sets it is the share of the nearest, and only the default measure in a large store loses any.
    /// At 1 the search is exact: it prunes by true bounds alone.
    pub fn recall(self, recall: f32) -> Self {
        Search { recall: if recall.is_nan() { DEFAULT_RECALL } else { recall.clamp(0.0, 1.0) }, ..self }
    }

    /// Asks this often, from any thread. Once it says yes, the search ends with [`Error::Cancelled`](super::Error::Cancelled).
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'a) -> Self {
        Search { cancellation: Cancellation::when(is_cancelled), ..self }
    }

    /// The hits, best first, and ties by name.
    pub fn run(self) -> Result<Vec<Hit>> {
        self.draft().unwrap_or(self.snapshot).in_parallel(|| self.ranking())
    }

    /// Runs many searches on all threads, and gives their outcomes in order. They share the index's model and
    /// whatever else was made ready for the first.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db, clips: Vec<simdb::Video>) -> simdb::Result<()> {
    /// let view = db.read()?;
    /// for hits in simdb::Search::run_all(clips.iter().map(|clip| view.search(clip).top(10))) {
    ///     println!("{} copies", hits?.len());
    /// }
    /// # Ok(()) }
    /// ```
    pub fn run_all(searches: impl IntoIterator<Item = Self>) -> Vec<Result<Vec<Hit>>> {
        let searches = Vec::from_iter(searches);
        // A writer must keep off the caller's threads, which may be waiting for its turn.
        if searches.iter().any(|search| search.draft().is_some()) {
            return searches.into_iter().map(Search::run).collect();
        }
        // One task each: a query's cost varies a thousandfold with its length.
        searches.into_par_iter().with_max_len(1).map(Search::run).collect()
    }

    /// Like [`Search::run`], and says what each stage looked at, kept and cost.
    pub fn explain(self) -> Result<(Vec<Hit>, Vec<Stage>)> {
        let search = Search { stages: Stages::gathering(), ..self };
        Ok((search.clone().run()?, search.stages.into_vec()))
    }

    fn draft(&self) -> Option<&Snapshot> {
        self.stores.iter().copied().find(|store| store.is_draft)
    }

    fn hits(&self) -> Result<Vec<Hit>> {
        self.cancellation.check()?;
        let snapshot = self.snapshot;
        let method = self.method.clone().or(&snapshot.shared.profile.method);
        if let Some(hits) = self.timed(&method)? {
            return Ok(hits);
        }
        let by_pictures = snapshot.holds_video() && method.measure() == Some(Measure::Copy);
        match &self.query {
            Query::Video(video) => {
                snapshot.check_video(video)?;
                let codes = || {
                    Rows::from_codes(video.codes(), CODE_LEN).filter(|_| !by_pictures && !video.is_blank())
                };
                match video.histograms().map(PointSet::rows).or_else(codes) {
                    Some(rows) => self.sets(&method, rows, video.facts().hash),
                    None => self.videos(&video.footage()),
                }
            }
            Query::Points(set) => {
                let set = snapshot.as_query(set)?;
                self.sets(&method, set.rows(), set.hash())
            }
            Query::Item(name) => match snapshot.named(name)?.content {
                id if by_pictures => self.videos(&snapshot.footage(id)?),
                id => self.sets(&method, snapshot.points_of(id.0)?, snapshot.node(id)?.hash),
            },
        }
    }

    /// The occurrences of this content that may be hits. Dead content has none.
    fn admitted(&self, id: ContentId) -> Result<Vec<OccurrenceRecord>> {
        self.cancellation.check()?;
        let mut occurrences = self.snapshot.occurrences_of(id)?;
        occurrences
            .retain(|occurrence| !matches!(&self.query, Query::Item(name) if *name == occurrence.name));
        self.snapshot.narrow(occurrences, &self.filters)
    }
}
