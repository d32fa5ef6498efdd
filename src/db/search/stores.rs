//! One search over several stores, which answers as their merger would.

use std::collections::BTreeSet;

use super::{Hit, Query, Search};
use crate::db::graph::Node;
use crate::db::verdict::verdict_on;
use crate::db::{Error, Name, Result, Snapshot, Verdict};
use crate::points::ContentHash;

impl Snapshot {
    /// Fails unless another store's items can be compared with this one's: it needs the same space, and any names
    /// of its coordinates in the same order.
    pub fn check_comparable(&self, other: &Snapshot) -> Result<()> {
        if self.space() != other.space() {
            let [first, other] =
                [self, other].map(|it| format!("{} holds {}", it.shared.store.path().display(), it.space()));
            return Err(Error::MixedSpaces { first, other });
        }
        Ok(self.coordinates()?.join(&other.coordinates()?)?)
    }

    /// Fails unless another store's items can be queries of this one. They need the same tag and the same order of
    /// coordinates, and may have another metric or element.
    pub fn check_queries_from(&self, other: &Snapshot) -> Result<()> {
        if self.space().tag != other.space().tag {
            return Err(Error::WrongSpace { store: self.space().clone(), given: other.space().to_string() });
        }
        Ok(self.coordinates()?.join(&other.coordinates()?)?)
    }
}

impl<'a> Search<'a> {
    /// Searches another store too, and ranks all hits together; [`Hit::store`] tells them apart. The stores must be
    /// [comparable](Snapshot::check_comparable).
    ///
    /// A measure that learns from the collection learns from all the stores, so it gives the distances that it would
    /// in their merger. An item that several have, by name and content, is listed once.
    ///
    /// ```
    /// # use simdb::{Db, PointSet, Space};
    /// # let folder = tempfile::tempdir()?;
    /// # let store = |name: &str, x: f32| -> Result<Db, Box<dyn std::error::Error>> {
    /// #     let db = Db::create(folder.path().join(name), Space::euclidean(1))?;
    /// #     let mut batch = db.write()?;
    /// #     batch.insert(name, PointSet::from_rows(&[[x]])?)?;
    /// #     batch.commit()?;
    /// #     Ok(db)
    /// # };
    /// let (north, south) = (store("far", 9.0)?.read()?, store("near", 1.0)?.read()?);
    /// let hits = north.search(&PointSet::from_rows(&[[0.0]])?).also(&south).top(1).run()?;
    /// assert_eq!((hits[0].name.to_string(), hits[0].store), ("near".into(), 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn also(mut self, other: &'a Snapshot) -> Self {
        self.stores.push(other);
        self
    }

    /// The hits of all stores, best first.
    pub(super) fn ranking(&self) -> Result<Vec<Hit>> {
        self.stores[1..].iter().try_for_each(|other| self.snapshot.check_comparable(other))?;
        match &self.query {
            Query::Item(name) if self.stores.len() > 1 => self.like_item(name),
            _ => self.hits(),
        }
    }

    /// Only one store may know the name, so all are asked with its content, and for one hit more.
    fn like_item(&self, name: &Name) -> Result<Vec<Hit>> {
        for holder in &self.stores {
            let Some(item) = holder.item(name)? else { continue };
            let (content, top) = (holder.content(name)?, self.top.saturating_add(1));
            let mut others = Vec::new();
            for hit in (Search { query: (&content).into(), top, ..self.clone() }).hits()? {
                if hit.name != *name || self.hash_of(&hit)? != item.hash {
                    others.push(hit);
                }
            }
            others.truncate(self.top);
            return Ok(others);
        }
        Err(Error::UnknownName(name.clone()))
    }

    /// This search in one of its stores.
    pub(super) fn leg(&self, store: usize) -> Search<'a> {
        Search { snapshot: self.stores[store], ..self.clone() }
    }

    /// The best of what `find` gives in each store, which it is told the number of.
    pub(super) fn across(
        &self,
        mut find: impl FnMut(&Search<'a>, usize) -> Result<Vec<Hit>>,
    ) -> Result<Vec<Hit>> {
        if self.stores.len() == 1 {
            return Ok(self.best_of(find(self, 0)?));
        }
        let (mut hits, mut listed) = (Vec::new(), BTreeSet::new());
        for store in 0..self.stores.len() {
            for hit in self.best_of(find(&self.leg(store), store)?) {
                let hit = Hit { store, ..hit };
                if listed.insert((hit.name.clone(), self.hash_of(&hit)?)) {
                    hits.push(hit);
                }
            }
        }
        Ok(self.best_of(hits))
    }

    fn best_of(&self, mut hits: Vec<Hit>) -> Vec<Hit> {
        hits.sort_by(|a, b| {
            a.distance
                .total_cmp(&b.distance)
                .then(b.score.total_cmp(&a.score))
                .then_with(|| a.name.cmp(&b.name))
        });
        hits.truncate(self.top);
        hits
    }

    fn hash_of(&self, hit: &Hit) -> Result<ContentHash> {
        let store = self.stores[hit.store];
        Ok(store.node(store.named(&hit.name)?.content)?.hash)
    }

    /// The verdicts between this content and that of the store at hand, whichever store has them. The first one's stands.
    pub(super) fn verdicts_of(&self, hash: ContentHash) -> Result<Vec<(Node, Verdict)>> {
        let mut verdicts = Vec::new();
        for store in &self.stores {
            for (node, verdict) in self.snapshot.verdicts_in(store, hash)? {
                if verdict_on(&verdicts, node.id).is_none() {
                    verdicts.push((node, verdict));
                }
            }
        }
        Ok(verdicts)
    }
}
