//! Turns verified pieces into segments, in seconds and in words that callers know.

use super::comparison::{Comparison, Segment, Side, Transform};
use super::piece::Piece;
use super::surroundings::shows_more;
use crate::align::Span;
use crate::picture::{Affine, Footage, Region, SAMPLES_PER_SECOND};

pub(super) fn comparison<'a>(
    videos: [&Footage; 2],
    mut pieces: Vec<Piece<'a>>,
    nearest_miss: Option<Piece<'a>>,
) -> Comparison {
    if pieces.is_empty() {
        pieces.extend(nearest_miss);
    }
    pieces.sort_by_key(|piece| piece.line.rows.start);
    let mut segments: Vec<Segment> = pieces.chunk_by(Piece::leads_to).map(segment).collect();
    let weight = |segment: &Segment| segment.score * segment.query.seconds();
    segments.sort_by(|a, b| weight(b).total_cmp(&weight(a)));
    let [query, item] = [0, 1]
        .map(|side| Side { footage: videos[side].spans(), shows_more: mostly_shows_more(&pieces, side) });
    Comparison {
        score: segments.iter().map(|segment| segment.score).fold(0.0, f32::max),
        segments,
        query,
        item,
    }
}

/// Whether the side shows more in most of what is shared. A copy of a broadcast is still a copy if
/// an inset comes and goes.
fn mostly_shows_more(pieces: &[Piece], side: usize) -> bool {
    let samples = |piece: &Piece| piece.line.rows.len();
    let with_more: usize = pieces.iter().filter(|piece| shows_more(piece, side)).map(samples).sum();
    2 * with_more > pieces.iter().map(samples).sum()
}

/// `chain` is in order of time, and not empty.
fn segment(chain: &[Piece]) -> Segment {
    let (first, last) = (&chain[0].line, &chain[chain.len() - 1].line);
    let best =
        chain.iter().fold(&chain[0], |best, piece| if piece.score > best.score { piece } else { best });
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
        score: best.score,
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
