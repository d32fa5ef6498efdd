//! A store's items, counted by length, size, site and year.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::Arc;

use super::cards::Register;
use crate::db::records::POINTS;
use crate::db::{Filter, Result, Root, Snapshot};

/// How many items there are of each kind. An item without a length, a site or the like is in no count of that.
///
/// Lengths, sizes and point counts are in bins that go by their lower ends: 0, 1, 2, 4, 8 and so on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Census {
    /// The number of items. Identical files count each, here and below.
    pub items: u64,
    /// The size of all videos' files.
    pub bytes: u64,
    /// The length of all videos.
    pub seconds: f64,
    /// The videos by length.
    pub lengths_s: BTreeMap<u64, u64>,
    /// The videos by the size of their files.
    pub sizes_bytes: BTreeMap<u64, u64>,
    /// The items by their numbers of points.
    pub point_counts: BTreeMap<u64, u64>,
    /// The videos by the height of their frames.
    pub heights: BTreeMap<u32, u64>,
    /// The items by the year of their [date](crate::Provenance::date).
    pub years: BTreeMap<i16, u64>,
    /// The items by [site](crate::Provenance::site), the most frequent first.
    pub sites: Vec<(String, u64)>,
    /// The videos by codec, the most frequent first.
    pub codecs: Vec<(String, u64)>,
    /// The items by the drive or folder that they were taken from.
    pub roots: BTreeMap<Root, u64>,
}

impl Snapshot {
    /// Counts the items that a filter admits.
    ///
    /// The first call reads every item, and the open store then keeps some 300 bytes of each in memory.
    ///
    /// ```
    /// # use simdb::{Db, Filter, Occurrence, PointSet, Space};
    /// # let folder = tempfile::tempdir()?;
    /// # let db = Db::create(folder.path(), Space::euclidean(1))?;
    /// let mut batch = db.write()?;
    /// batch.insert(Occurrence::new("a").with("site", "example.org"), PointSet::from_rows(&[[1.0]])?)?;
    /// batch.commit()?;
    ///
    /// assert_eq!(db.read()?.census(&Filter::new())?.sites, [("example.org".into(), 1)]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn census(&self, filter: &Filter) -> Result<Census> {
        self.with_register(|register| {
            if !filter.is_empty() || *register.ends.end() != self.view.end(POINTS) {
                return self.count(register, filter);
            }
            if let Some(known) = register.census.get() {
                return Ok(known.clone());
            }
            self.count(register, filter).inspect(|census| _ = register.census.set(census.clone()))
        })
    }

    fn count(&self, register: &Register, filter: &Filter) -> Result<Census> {
        let mut census = Census::default();
        let (mut sites, mut codecs, mut roots) = (BTreeMap::new(), BTreeMap::new(), BTreeMap::new());
        self.visit(register, filter, |card| {
            census.items += 1;
            census.seconds += card.seconds.map_or(0.0, f64::from);
            count(&mut census.lengths_s, card.seconds.map(|seconds| bin(seconds as u64)));
            count(&mut census.point_counts, Some(bin(card.point_count as u64)));
            count(&mut census.years, card.date.map(|date| date.year()));
            count(&mut sites, card.site.clone());
            count(&mut roots, card.root);
            if let Some((size_bytes, height, codec)) = &card.file {
                census.bytes = census.bytes.saturating_add(*size_bytes);
                count(&mut census.sizes_bytes, Some(bin(*size_bytes)));
                count(&mut census.heights, Some(*height));
                count(&mut codecs, Some(codec.clone()));
            }
        })?;
        let roots =
            roots.into_iter().map(|(id, items)| Ok((self.root(id)?, items))).collect::<Result<_>>()?;
        Ok(Census { sites: by_frequency(sites), codecs: by_frequency(codecs), roots, ..census })
    }
}

fn count<K: Ord>(counts: &mut BTreeMap<K, u64>, key: Option<K>) {
    if let Some(key) = key {
        *counts.entry(key).or_default() += 1;
    }
}

fn bin(number: u64) -> u64 {
    number.checked_ilog2().map_or(0, |power| 1 << power)
}

fn by_frequency(counts: BTreeMap<Arc<str>, u64>) -> Vec<(String, u64)> {
    let mut counts: Vec<_> = counts.into_iter().map(|(label, items)| (label.to_string(), items)).collect();
    counts.sort_by_key(|&(_, items)| Reverse(items));
    counts
}
