//! The clusters a page at a time, at a cost that depends neither on the page nor on the store.
//!
//! What a cluster gains depends on the copy to keep and on the files that are still there, so it is not stored. The
//! clusters are taken in *runs*, by what they gain if the largest file is kept, and each run is put in its true order.

use super::cursor::{Cursor, Position};
use super::members::Assembler;
use super::preview::Preview;
use super::roll::Roll;
use super::roster::Roster;
use super::sieve::Sieve;
use crate::db::content::ContentId;
use crate::db::graph::{Footing, Ladder, Rank};
use crate::db::tables::HASHES;
use crate::db::{ClusterOptions, Result, Snapshot};

/// A little more than a page.
const RUN_CLUSTERS: usize = 32;

/// Which page to read.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct PageOptions {
    /// The [`Page::next`] of the page before, which had the same options.
    pub after: Option<Cursor>,
    /// The most clusters and lone items to list. The default is 24.
    pub limit: usize,
    /// The most members to show of each cluster. The default is 8.
    pub members: usize,
    /// Whether the items that are in no cluster follow the clusters, oldest first, each as a cluster of one.
    pub lone_items: bool,
}

impl PageOptions {
    /// The first page.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets [`after`](field@Self::after).
    pub fn after(self, after: impl Into<Option<Cursor>>) -> Self {
        Self { after: after.into(), ..self }
    }

    /// Sets [`limit`](field@Self::limit).
    pub fn limit(self, limit: usize) -> Self {
        Self { limit, ..self }
    }

    /// Sets [`members`](field@Self::members).
    pub fn members(self, members: usize) -> Self {
        Self { members, ..self }
    }

    /// Sets [`lone_items`](field@Self::lone_items).
    pub fn lone_items(self, lone_items: bool) -> Self {
        Self { lone_items, ..self }
    }
}

impl Default for PageOptions {
    fn default() -> PageOptions {
        PageOptions { after: None, limit: 24, members: 8, lone_items: false }
    }
}

/// Some of the clusters, in order.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Page {
    /// A row for each.
    pub previews: Vec<Preview>,
    /// Where the next page starts, if there is one.
    pub next: Option<Cursor>,
}

impl Snapshot {
    /// One page of the clusters that [`Snapshot::clusters_with`] lists. [`ClusterOptions::top`] does not count here.
    ///
    /// The order by size is exact. That by gain is exact within each 32 clusters, and between those goes by the gain
    /// if the largest file is kept. A cluster that changes between two pages may be on both or on neither.
    ///
    /// Point sets are grouped once for each state of the store, and so are videos under a threshold.
    ///
    /// ```
    /// # use simdb::{ClusterOptions, Db, Filter, PageOptions, PointSet, Space};
    /// # let folder = tempfile::tempdir()?;
    /// # let db = Db::create(folder.path(), Space::euclidean(1))?;
    /// # let mut batch = db.write()?;
    /// # batch.insert("Crème brûlée", PointSet::from_rows(&[[1.0]])?)?;
    /// # batch.commit()?;
    /// let options = ClusterOptions::new().filter(Filter::new().words("creme bru"));
    /// let page = db.read()?.cluster_page(&options, &PageOptions::new().lone_items(true))?;
    /// assert_eq!(page.previews[0].cluster.keep().item.name, "Crème brûlée");
    /// assert_eq!(page.next, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn cluster_page(&self, options: &ClusterOptions, page: &PageOptions) -> Result<Page> {
        let roll = self.roll(options.threshold)?;
        let mut pager = Pager {
            roll: &roll,
            sieve: Sieve::new(self, &roll, &options.filter),
            assembler: Assembler::new(self, options),
            by: options.order.by_estimate(),
            page,
            rows: Vec::new(),
        };
        match page.after.map(|cursor| cursor.0) {
            None => pager.add_clusters(None)?,
            Some(Position::Cluster(start)) => pager.add_clusters(Some(start))?,
            Some(Position::Lone(id, hash)) => {
                // Compaction only lowers ids. A higher one is that of content which was removed and has come again.
                pager.add_lone_items(self.view.get(HASHES, &hash)?.map_or(id, |now| now.min(id)))?
            }
        }
        let mut rows = pager.rows.into_iter();
        let previews = rows.by_ref().take(page.limit).map(|(_, preview)| preview).collect();
        Ok(Page { previews, next: rows.next().map(|(position, _)| Cursor(position)) })
    }
}

struct Pager<'a> {
    roll: &'a Roll<'a>,
    sieve: Sieve<'a>,
    assembler: Assembler<'a>,
    by: Ladder,
    page: &'a PageOptions,
    rows: Vec<(Position, Preview)>,
}

impl Pager<'_> {
    /// The row after the page tells where the next one starts.
    fn is_full(&self) -> bool {
        self.rows.len() > self.page.limit
    }

    fn add_clusters(&mut self, start: Option<[Footing; 3]>) -> Result<()> {
        let mut done = None;
        if let Some([first, last, start]) = start.map(|start| start.map(|it| Rank::new(self.by, it))) {
            // Other clusters may have moved into the run since.
            let run = self.sieve.heads(first, Some(last), 2 * RUN_CLUSTERS)?;
            done = Some(run.get(2 * RUN_CLUSTERS - 1).map_or(last, |&(rank, _)| rank));
            self.add_run(&run, start)?;
        }
        while !self.is_full() {
            let mut run = self.sieve.heads(done.unwrap_or(Rank::first(self.by)), None, RUN_CLUSTERS + 1)?;
            run.retain(|&(rank, _)| Some(rank) != done);
            run.truncate(RUN_CLUSTERS);
            let Some(&(last, _)) = run.last() else { return self.add_lone_items(ContentId(0)) };
            self.add_run(&run, Rank::first(self.by))?;
            done = Some(last);
        }
        Ok(())
    }

    /// Adds the clusters of a run in their true order, from `start` on.
    fn add_run(&mut self, run: &[(Rank, ContentId)], start: Rank) -> Result<()> {
        let Some(((first, _), (last, _))) = run.first().zip(run.last()) else { return Ok(()) };
        let mut rows = Vec::new();
        for &(_, head) in run {
            let Some(preview) = self.assembler.preview(self.roll, head, self.page.members)? else { continue };
            let (gain_bytes, items, id) = (preview.gain_bytes, preview.size as u32, preview.cluster.id);
            rows.push((Rank::new(self.by, Footing { gain_bytes, items, id }), preview));
        }
        rows.retain(|&(rank, _)| rank >= start);
        rows.sort_by_key(|&(rank, _)| rank);
        let position = |rank: Rank| Position::Cluster([*first, *last, rank].map(Rank::footing));
        self.rows.extend(rows.into_iter().map(|(rank, preview)| (position(rank), preview)));
        Ok(())
    }

    fn add_lone_items(&mut self, mut start: ContentId) -> Result<()> {
        while self.page.lone_items
            && !self.is_full()
            && let Some(id) = self.sieve.next_lone(start)?
        {
            let lone = self.assembler.assemble(&Roster::alone(self.assembler.snapshot.node(id)?))?;
            self.rows.extend(
                lone.map(|lone| (Position::Lone(id, lone.id), Preview::new(lone, self.page.members))),
            );
            start = ContentId(id.0 + 1);
        }
        Ok(())
    }
}
