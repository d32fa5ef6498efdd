//! Compares two videos: follows anchors until each is explained or ruled out.

use std::ops::Range;

use super::anchors::{self, Anchor};
use super::comparison::{Comparison, MATCH_SCORE};
use super::overlay::Overlay;
use super::piece::{self, Piece};
use super::report;
use super::score::MIN_SAMPLES;
use crate::picture::{Affine, CODE_LEN, Footage, Video, Views};
use crate::points::Nearest;

/// The views that are tried on what is still open, each with the weakest anchor that is followed.
/// One copy in a thousand has no anchor stronger than 0.7.
const ROUNDS: [(Views, f32); 2] = [(Views::Plain, 1.05), (Views::All, 0.64)];

/// The most samples that are verified at once. A longer match is a chain of pieces, each with a
/// line of its own, so memory is bounded and a slow drift does no harm.
const PIECE_SAMPLES: usize = 64;

/// Two anchors are the same idea if their maps differ by less than this share of the frame.
const SAME_MAP: f32 = 0.04;

/// A stretch is given up after this many different anchors failed in it. Strong anchors get twice as
/// many tries: a symmetric picture has one for each way round.
const MAX_FAILURES: usize = 3;
const STRONG_ANCHOR: f32 = 0.85;
const FAILURE_REACH: usize = 24;

impl Video {
    /// What this video, as the query, shares with `item`. The verdict is the same either way round.
    ///
    /// It compares pictures, so it finds nothing in a video of a colour descriptor. Give
    /// [`Video::histograms`] to a [`Method`](crate::Method) instead.
    pub fn compare(&self, item: &Video) -> Comparison {
        if self.histograms().or(item.histograms()).is_some() {
            return Comparison::of_no_pictures();
        }
        compare(&self.footage(), &item.footage())
    }
}

pub(crate) fn compare(query: &Footage, item: &Footage) -> Comparison {
    // The roles do not depend on which video asks. Views are made of the shorter, which costs less.
    let rank = |footage: &Footage| (footage.shown_count(), footage.hash());
    if rank(query) > rank(item) {
        return compare(item, query).flipped();
    }
    if let Some(of_each) = query.each_cut_out(|cut_out, place| compare(cut_out, item).of_cut_out(place)) {
        return of_each.into_iter().reduce(Comparison::or_better).unwrap_or_else(Comparison::of_no_pictures);
    }
    let mut search = Search::new([query, item]);
    let nearest = Nearest::new(item.codes(), CODE_LEN);
    for (views, least_strength) in ROUNDS {
        let probes = query.probes_where(views, |sample| search.open_rows(sample).is_some());
        let anchors = anchors::find(search.videos, &nearest, probes).into_iter();
        anchors
            .take_while(|anchor| anchor.strength >= least_strength)
            .for_each(|anchor| search.try_anchor(anchor));
    }
    report::comparison(search.videos, search.pieces, search.nearest_miss)
}

struct Search<'a> {
    videos: [&'a Footage<'a>; 2],
    /// For each sample of the first video.
    covered: Vec<bool>,
    /// For each sample too: the anchors that failed there, with the maps that they settled on.
    failures: Vec<Vec<(Anchor, Affine)>>,
    pieces: Vec<Piece<'a>>,
    nearest_miss: Option<Piece<'a>>,
}

impl<'a> Search<'a> {
    fn new(videos: [&'a Footage<'a>; 2]) -> Search<'a> {
        let count = videos[0].sample_count();
        let (covered, failures) = (vec![false; count], vec![Vec::new(); count]);
        Search { videos, covered, failures, pieces: Vec::new(), nearest_miss: None }
    }

    fn try_anchor(&mut self, anchor: Anchor) {
        if self.open_rows(anchor.samples[0]).is_none() || self.is_ruled_out(&anchor) {
            return;
        }
        let overlay = Overlay { videos: self.videos, bounds: anchor.bounds, map: anchor.map };
        // Different views often settle in one place.
        let settled =
            piece::settle(overlay, anchor.samples).filter(|overlay| !self.has_failed(&anchor, overlay.map));
        self.failures[anchor.samples[0]].push((anchor, settled.map_or(anchor.map, |overlay| overlay.map)));
        let Some(overlay) = settled else { return };

        // Each piece leads on to the samples before and after it.
        let mut leads = vec![(overlay, anchor.samples)];
        while let Some((overlay, samples)) = leads.pop() {
            let found = self.open_rows(samples[0]).and_then(|rows| Piece::follow(overlay, samples, rows));
            let Some(piece) = found.and_then(|piece| self.judge(piece)) else { continue };
            let rows = piece.line.rows.clone();
            self.covered[rows.clone()].fill(true);
            self.failures[rows.clone()].fill(Vec::new());
            for row in rows.start.checked_sub(1).into_iter().chain([rows.end]) {
                leads.push((piece.overlay, [row, piece.overlay.column(piece.line.at(row))]));
            }
            self.pieces.push(piece);
        }
    }

    /// The piece, if it is part of a match.
    fn judge(&mut self, mut piece: Piece<'a>) -> Option<Piece<'a>> {
        if piece.line.rows.len() < self.min_samples() {
            return None;
        }
        let mut neighbours =
            self.pieces.iter().filter(|other| other.leads_to(&piece) || piece.leads_to(other));
        if neighbours.any(|other| piece.belongs_beside(other.evidence.picture)) {
            piece.score = piece.score.max(MATCH_SCORE);
        }
        if piece.score >= MATCH_SCORE {
            return Some(piece);
        }
        if self.nearest_miss.as_ref().is_none_or(|miss| miss.score < piece.score) {
            self.nearest_miss = Some(piece);
        }
        None
    }

    fn min_samples(&self) -> usize {
        MIN_SAMPLES.min((2 * self.videos[0].shown_count()).div_ceil(3)).max(1)
    }

    /// The samples around `row` that no piece covers, if they are enough for one.
    fn open_rows(&self, row: usize) -> Option<Range<usize>> {
        let is_open = |row: &usize| self.covered.get(*row) == Some(&false);
        let before = (0..row).rev().take(PIECE_SAMPLES).take_while(is_open).count();
        let after = (row..).take(PIECE_SAMPLES).take_while(is_open).count();
        let before = before.min((PIECE_SAMPLES - after).max(PIECE_SAMPLES / 2));
        let rows = row - before..row + after.min(PIECE_SAMPLES - before);
        let shown = rows.clone().filter(|&row| !self.videos[0].is_blank_at(row)).count();
        (after > 0 && shown >= self.min_samples()).then_some(rows)
    }

    /// Whether the same idea, or too many others, have failed near this anchor.
    fn is_ruled_out(&self, anchor: &Anchor) -> bool {
        let limit = if anchor.strength >= STRONG_ANCHOR { 2 * MAX_FAILURES } else { MAX_FAILURES };
        self.failures_near(anchor).count() >= limit || self.has_failed(anchor, anchor.map)
    }

    fn has_failed(&self, anchor: &Anchor, map: Affine) -> bool {
        self.failures_near(anchor).any(|(other, settled)| {
            other.samples[1].abs_diff(anchor.samples[1]) <= FAILURE_REACH
                && other.map.distance(map).min(settled.distance(map)) < SAME_MAP
        })
    }

    fn failures_near(
        &self,
        &Anchor { samples: [row, _], .. }: &Anchor,
    ) -> impl Iterator<Item = &(Anchor, Affine)> {
        self.failures[row.saturating_sub(FAILURE_REACH)..self.failures.len().min(row + FAILURE_REACH + 1)]
            .iter()
            .flatten()
    }
}
