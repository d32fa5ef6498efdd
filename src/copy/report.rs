//! Turns verified pieces into segments, in seconds and in words that callers know.

use super::comparison::{Comparison, Segment, Side, Transform};
use super::piece::{GAP_SAMPLES, Piece};
use crate::align::Span;
use crate::picture::{Affine, Footage, Region, SAMPLES_PER_SECOND};

/// A piece continues another if it starts within this many samples of the other's line.
const DRIFT_SAMPLES: f32 = 1.5;

pub(super) fn comparison<'a>(
    videos: [&Footage; 2],
    mut pieces: Vec<Piece<'a>>,
    nearest_miss: Option<Piece<'a>>,
) -> Comparison {
    if pieces.is_empty() {
        pieces.extend(nearest_miss);
    }
    pieces.sort_by_key(|piece| piece.line.rows.start);
    let mut segments: Vec<Segment> = pieces.chunk_by(continues).map(segment).collect();
    let weight = |segment: &Segment| segment.score * segment.query.seconds();
    segments.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let [query, item] = [0, 1].map(|side| Side { footage: videos[side].spans(), shows_more: false });
    Comparison {
        score: segments.iter().map(|segment| segment.score).fold(0.0, f32::max),
        segments,
        query,
        item,
    }
}

fn continues(earlier: &Piece, later: &Piece) -> bool {
    let gap = earlier.line.rows.end..later.line.rows.start;
    let shown = gap.filter(|&row| !earlier.overlay.videos[0].is_blank_at(row)).count();
    let drift = earlier.line.at(later.line.rows.start) - later.line.start;
    let is_mirrored = |piece: &Piece| piece.overlay.map.determinant() < 0.0;
    shown <= GAP_SAMPLES && drift.abs() <= DRIFT_SAMPLES && is_mirrored(earlier) == is_mirrored(later)
}

/// `chain` is in order of time, and not empty.
fn segment(chain: &[Piece]) -> Segment {
    let (first, last) = (&chain[0].line, &chain[chain.len() - 1].line);
    let best = chain.iter().fold(&chain[0], |best, piece| {
        if piece.evidence.score() > best.evidence.score() { piece } else { best }
    });
    let span = |start: f32, end: f32, side: usize| {
        let seconds =
            |samples: f32| (samples / SAMPLES_PER_SECOND).clamp(0.0, best.overlay.videos[side].seconds());
        Span { start_s: seconds(start), end_s: seconds(end) }
    };
    // A line pairs the middles of samples, and a span runs between their edges.
    let item_start = first.start + (1.0 - first.slope) / 2.0;
    let item_end = last.at(last.rows.end) + (1.0 - last.slope) / 2.0;
    let speed = (item_end - item_start) / (last.rows.end - first.rows.start) as f32;
    let [query_region, item_region] = best.overlay.shared().map(|region| {
        let region = region.intersect(Region::WHOLE);
        [region.left, region.top, region.width(), region.height()]
    });
    let (mirrored, degrees) = turn(best.overlay.map);
    Segment {
        query: span(first.rows.start as f32, last.rows.end as f32, 0),
        item: span(item_start, item_end, 1),
        score: best.evidence.score(),
        transform: Transform { mirrored, degrees, speed, query_region, item_region },
    }
}

/// Whether `map` mirrors, and how far it then turns clockwise, to the degree.
fn turn(map: Affine) -> (bool, f32) {
    let mirrored = map.determinant() < 0.0;
    let Affine([[a, b, _], [c, d, _]]) = map;
    let (a, c) = if mirrored { (-a, -c) } else { (a, c) };
    // Products of opposite entries cancel the frames' shapes, which the map also holds.
    let cosine = (a * d).max(0.0).sqrt().copysign(a + d);
    let sine = (-b * c).max(0.0).sqrt().copysign(c - b);
    let degrees = sine.atan2(cosine).to_degrees().round() + 0.0;
    (mirrored, if degrees == -180.0 { 180.0 } else { degrees })
}
