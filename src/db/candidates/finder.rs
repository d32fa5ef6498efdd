//! A snapshot's index of points, ready for any number of queries.

use std::sync::Arc;

use crate::db::content::ContentId;
use crate::db::segments::IndexState;
use crate::db::{Result, Snapshot};
use crate::index::{Column, Likeness, Lists, Look, Model, Reach, Stages, Tail};
use crate::points::{Rows, Sink, Sweep};
use crate::store::Blocks;

pub(in crate::db) struct Finder<'a> {
    pub(in crate::db) snapshot: &'a Snapshot,
    pub(in crate::db) state: IndexState,
    pub(in crate::db) model: Option<Arc<Model>>,
    pub(in crate::db) stages: Stages,
    /// For each segment.
    lists: Vec<Blocks<'a>>,
    tail: Arc<Tail>,
}

impl<'a> Finder<'a> {
    /// For searches among the contents before `end`, or fewer.
    pub(in crate::db) fn new(snapshot: &'a Snapshot, end: ContentId, stages: Stages) -> Result<Finder<'a>> {
        let state = snapshot.index_state()?;
        let lists =
            state.segments.iter().map(|segment| Ok(snapshot.file_of(segment, Column::Lists)?.blocks()?));
        let (lists, tail) = (lists.collect::<Result<_>>()?, snapshot.first_tail(state.indexed()..end.0)?);
        Ok(Finder { snapshot, model: snapshot.model(&state)?, state, stages, lists, tail })
    }

    pub(in crate::db) fn reach(&self) -> Option<&Reach> {
        self.model.as_ref()?.reach.as_ref()
    }

    /// Whether a scan up to `end` has nothing to read but lists and a tail that is ready.
    pub(in crate::db) fn is_ready(&self, end: ContentId) -> bool {
        end.0 <= self.tail.items().end
    }

    /// For each query, the contents before `end` that it hits most strongly, of those that `is_wanted` accepts.
    pub(in crate::db) fn glance(
        &self,
        queries: &[Rows<'_>],
        end: ContentId,
        look: Look,
        is_wanted: impl Fn(ContentId) -> Result<bool>,
    ) -> Result<Vec<Vec<Likeness>>> {
        let (stage, mut pairs) = (self.stages.begin("glance", "pairs"), 0);
        let found = look.take(
            queries,
            self.reach(),
            |probes, margin, round| self.scan(probes, margin, end, round).map(|scanned| pairs += scanned),
            |number| Ok(number < end.0 && is_wanted(ContentId(number))?),
        )?;
        stage.end(pairs, found.iter().map(Vec::len).sum());
        Ok(found)
    }

    /// Gives the sink the hits in the segments, and in the contents after them and before `end`. Returns the
    /// number of pairs of points that were compared.
    pub(in crate::db) fn scan(
        &self,
        probes: Sweep<'_>,
        margin: i32,
        end: ContentId,
        sink: &mut impl Sink,
    ) -> Result<usize> {
        let mut pairs = 0;
        if let Some(reach) = self.reach() {
            let segments = self.state.segments.iter().zip(&self.lists).map(|(segment, &blocks)| {
                Lists::new(segment.contents.clone(), move |number| -> Result<_> {
                    Ok(blocks.get(number as usize)?)
                })
            });
            pairs += Lists::search(&segments.collect::<Result<Vec<_>>>()?, reach, probes, margin, sink)?;
        }
        pairs += self.tail.search(probes, end.0, sink);
        let mut next = self.tail.items().end;
        while next < end.0 {
            let mut tail = Tail::starting_at(next);
            self.snapshot.fill(&mut tail, end.0)?;
            pairs += tail.search(probes, end.0, sink);
            next = tail.items().end;
        }
        Ok(pairs)
    }
}
