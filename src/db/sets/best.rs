//! The nearest sets so far, and the limit that they set for the rest.

use super::Wanted;
use crate::db::Result;
use crate::db::content::ContentId;

pub(super) struct Best<'a> {
    wanted: &'a Wanted<'a>,
    /// Each with its distance and number of hits. In order up to the last cut.
    found: Vec<(f32, ContentId, usize)>,
    uncut: usize,
    farthest: f32,
}

impl<'a> Best<'a> {
    pub(super) fn new(wanted: &'a Wanted<'a>) -> Best<'a> {
        Best { wanted, found: Vec::new(), uncut: 0, farthest: wanted.within }
    }

    /// Distances are rounded to `f32`, and one that rounds to a tie must not be lost.
    pub(super) fn limit(&self) -> f64 {
        self.farthest.next_up().into()
    }

    pub(super) fn offer(&mut self, id: ContentId, distance: f32) -> Result<()> {
        if distance <= self.farthest
            && let hit_count @ 1.. = (self.wanted.hit_count)(id)?
        {
            self.found.push((distance, id, hit_count));
            self.uncut += 1;
            // Cutting after each sixteenth keeps the limit tight, and a long list cheap.
            if self.uncut > self.found.len() / 16 {
                self.cut();
            }
        }
        Ok(())
    }

    fn cut(&mut self) {
        self.found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let mut hits = 0;
        let last = self.found.iter().find(|(.., hit_count)| {
            hits += hit_count;
            hits >= self.wanted.top
        });
        self.farthest = last.map_or(self.farthest, |last| last.0);
        self.found.truncate(self.found.partition_point(|it| it.0 <= self.farthest));
        self.uncut = 0;
    }

    pub(super) fn finish(mut self) -> Vec<(ContentId, f32)> {
        self.cut();
        self.found.into_iter().map(|(distance, id, _)| (id, distance)).collect()
    }
}
