//! The stretches that two timed point sets share, such as two videos' frame embeddings.
//!
//! Nothing is known of what the points mean. So a stretch is judged by how unlikely it is that unrelated sets
//! run this close for this long, going by the distances in their collection.

mod background;
mod evidence;
mod fit;
mod lines;
mod moves;
mod stretch;
#[cfg(test)]
mod tests;
mod trace;

pub(crate) use self::{
    background::Background,
    trace::{EMBEDDING_DIMENSION, Trace},
};
use super::comparison::{Comparison, Side};
use crate::measure::MeasureError;
use crate::points::{Metric, PointSet};

impl PointSet {
    /// The stretches of time that this set shares with another, as for two videos. Both need times.
    ///
    /// Under [`Metric::Cosine`] the points' directions are compared, and otherwise the points. A search judges
    /// more surely, since it has the whole store to tell what is near.
    ///
    /// ```
    /// use simdb::{Metric, PointSet, Relation};
    ///
    /// let point = |at: usize| [(at as f32 * 0.7).sin(), (at as f32 * 0.31).cos(), at as f32 / 50.0];
    /// let timed = |frames: std::ops::Range<usize>| {
    ///     let times: Vec<_> = (0..frames.len()).map(|at| at as f32).collect();
    ///     PointSet::from_rows(&frames.map(point).collect::<Vec<_>>())?.with_times(times)
    /// };
    /// let comparison = timed(40..60)?.align(&timed(0..100)?, Metric::L2)?;
    /// assert_eq!(comparison.relation(), Some(Relation::PartOf));
    /// assert_eq!(comparison.segments()[0].item.start_s, 40.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn align(&self, item: &PointSet, metric: Metric) -> Result<Comparison, MeasureError> {
        if self.dimension() != item.dimension() {
            return Err(MeasureError::Dimension { first: self.dimension(), second: item.dimension() });
        }
        let [query, item] = [self, item].map(|set| Trace::new(metric, set));
        let (query, item) = query.zip(item).ok_or(MeasureError::Untimed)?;
        let mut both = [&query, &item];
        both.sort_by_key(|trace| trace.rank());
        Ok(align(&query, &item, Background::of(metric, both.map(Trace::rows))))
    }
}

/// It gives the same findings either way round.
pub(crate) fn align(query: &Trace, item: &Trace, background: Background) -> Comparison {
    if query.rank() > item.rank() {
        return align(item, query, background).flipped();
    }
    let stretches = lines::stretches(query, item, background);
    let mut segments: Vec<_> = stretches.iter().map(|stretch| stretch.segment(query, item)).collect();
    segments.sort_by(|a, b| b.score.total_cmp(&a.score));
    let matching = segments.iter().filter(|segment| segment.score >= super::MATCH_SCORE).count();
    segments.truncate(matching.max(1));
    let side = |trace: &Trace| Side { footage: trace.footage(), shows_more: false };
    let score =
        segments.first().map_or(0.0, |best| if query.rank() == item.rank() { 1.0 } else { best.score });
    Comparison { score, segments, query: side(query), item: side(item) }
}
