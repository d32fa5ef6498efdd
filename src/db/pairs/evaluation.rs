//! How well a method ranks the stored items that have labels.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon::prelude::*;

use crate::copy::compare;
use crate::db::content::ContentId;
use crate::db::{Cancellation, Error, Name, Result, Snapshot};
use crate::measure::{Measure, Method, Ranking, leave_one_out};

/// Every pair is compared, and this many items make 200 million pairs, or 800 MB.
pub(in crate::db) const MAX_LABELLED_ITEMS: usize = 20_000;

/// What [`Snapshot::evaluate`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Evaluation {
    /// The measure, unless it was a caller's own.
    pub measure: Option<Measure>,
    /// How good the answers are.
    pub ranking: Ranking,
    /// The mean time that one thread took to compare two items that were prepared.
    pub time_per_comparison: Duration,
    /// The mean time that it took to read and prepare an item.
    pub time_per_item: Duration,
}

impl Snapshot {
    /// Asks with each of these items in turn, and judges how the others with its label are ranked.
    ///
    /// The distances are those that a search gives. Items that are not named take no part in the ranking.
    ///
    /// ```no_run
    /// # fn run(db: simdb::Db) -> simdb::Result<()> {
    /// let labels = [("cold-1", "cold"), ("cold-2", "cold"), ("eat-1", "eat")];
    /// let evaluation = db.read()?.evaluate(simdb::Measure::Sliced, labels)?;
    /// println!("MAP {:.3}", evaluation.ranking.mean_average_precision);
    /// # Ok(()) }
    /// ```
    pub fn evaluate<L: PartialEq + Sync>(
        &self,
        method: impl Into<Method>,
        labels: impl IntoIterator<Item = (impl Into<Name>, L)>,
    ) -> Result<Evaluation> {
        self.evaluate_until(method, labels, || false)
    }

    /// Like [`Snapshot::evaluate`], and ends with [`Error::Cancelled`] soon after `is_cancelled` says yes.
    pub fn evaluate_until<L: PartialEq + Sync>(
        &self,
        method: impl Into<Method>,
        labels: impl IntoIterator<Item = (impl Into<Name>, L)>,
        is_cancelled: impl Fn() -> bool + Send + Sync,
    ) -> Result<Evaluation> {
        let cancellation = Cancellation::when(is_cancelled);
        let labelled = labels.into_iter().map(|(name, label)| Ok((self.named(&name.into())?.content, label)));
        let (ids, labels): (Vec<_>, Vec<_>) = labelled.collect::<Result<_>>()?;
        if ids.len() > MAX_LABELLED_ITEMS {
            return Err(Error::TooManyLabels(ids.len()));
        }
        let (method, labels) = (method.into().or(&self.shared.profile.method), &labels[..]);
        self.in_parallel(|| self.rank(&method, &ids, labels, &cancellation))
    }

    fn rank<L: PartialEq + Sync>(
        &self,
        method: &Method,
        ids: &[ContentId],
        labels: &[L],
        cancellation: &Cancellation,
    ) -> Result<Evaluation> {
        let first = *ids.first().ok_or(Error::NoSharedLabel)?;
        let table = if self.holds_video() && method.measure() == Some(Measure::Copy) {
            Table::fill(ids, cancellation, |id| self.footage(id), |a, b| 1.0 - compare(a, b).score())?
        } else {
            let shelf = self.shelf(method, self.points_of(first.0)?)?;
            Table::fill(
                ids,
                cancellation,
                |id| shelf.get(self, id),
                |a, b| shelf.comparer().distance(a, b) as f32,
            )?
        };
        let ranking =
            leave_one_out(labels, |a, b| table.rows[a.max(b)][a.min(b)]).ok_or(Error::NoSharedLabel)?;
        Ok(Evaluation {
            measure: method.measure(),
            ranking,
            time_per_comparison: table.comparing.div_f64((ids.len() * (ids.len() - 1) / 2) as f64),
            time_per_item: table.preparing.div_f64(ids.len() as f64),
        })
    }
}

/// Each item's distances to the earlier ones, and the time that all threads spent on them.
struct Table {
    rows: Vec<Vec<f32>>,
    preparing: Duration,
    comparing: Duration,
}

impl Table {
    fn fill<T: Send + Sync>(
        ids: &[ContentId],
        cancellation: &Cancellation,
        prepare: impl Fn(ContentId) -> Result<T> + Sync,
        distance: impl Fn(&T, &T) -> f32 + Sync,
    ) -> Result<Table> {
        let [preparing, comparing] = [(); 2].map(|()| Stopwatch::default());
        let item = |&id| cancellation.check().and_then(|()| preparing.time(|| prepare(id)));
        let items = ids.par_iter().map(item).collect::<Result<Vec<_>>>()?;
        let pair = |a, b| cancellation.check().map(|()| distance(a, b));
        let row =
            |row: usize| comparing.time(|| items[..row].iter().map(|it| pair(&items[row], it)).collect());
        let rows = (0..items.len()).into_par_iter().with_max_len(1).map(row).collect::<Result<_>>()?;
        Ok(Table { rows, preparing: preparing.total(), comparing: comparing.total() })
    }
}

#[derive(Default)]
struct Stopwatch {
    total_ns: AtomicU64,
}

impl Stopwatch {
    fn time<T>(&self, work: impl FnOnce() -> T) -> T {
        let (started, outcome) = (Instant::now(), work());
        self.total_ns.fetch_add(started.elapsed().as_nanos() as u64, Relaxed);
        outcome
    }

    fn total(self) -> Duration {
        Duration::from_nanos(self.total_ns.into_inner())
    }
}
