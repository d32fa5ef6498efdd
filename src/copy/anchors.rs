//! Moments at which a view of one video looks like the other: where verification starts.

use std::cmp::Reverse;
use std::sync::Arc;

use crate::picture::{Affine, Footage, Probes, Region, View};
use crate::points::{Nearest, cosine_of_dot, dot_of_cosine};

/// Edited copies seldom fall under this cosine at every moment, and weaker anchors seldom verify.
const MIN_COSINE: f32 = 0.36;

/// Anchors this many samples apart support each other.
const SUPPORT_SAMPLES: usize = 9;

/// At most this many anchors are kept for a sample.
const PER_SAMPLE: usize = 3;

#[derive(Clone, Copy, Debug)]
pub(super) struct Anchor {
    /// In the first video and in the second.
    pub(super) samples: [usize; 2],
    /// The part of each frame that holds the shared picture.
    pub(super) bounds: [Region; 2],
    /// From the second video's frame to the first's.
    pub(super) map: Affine,
    pub(super) strength: f32,
}

struct Hit {
    samples: [usize; 2],
    tracks: [u32; 2],
    view: View,
    cosine: f32,
}

/// Where the first video's probes are nearest to the second's points, strongest first.
pub(super) fn find(
    [first, second]: [&Footage; 2],
    nearest: &Nearest,
    blocks: impl Iterator<Item = Arc<Probes>>,
) -> Vec<Anchor> {
    let mut anchors = Vec::new();
    for probes in blocks {
        let best = (0..).zip(nearest.best(&probes.codes, dot_of_cosine(MIN_COSINE)));
        let mut found: Vec<(Reverse<i32>, usize, u32)> = best
            .filter_map(|(probe, best)| {
                best.map(|(row, dot)| (Reverse(dot + probes.views[probe].head_start()), probe, row))
            })
            .collect();
        let mut hits = Vec::new();
        for of_sample in found.chunk_by_mut(|a, b| probes.moments[a.1] == probes.moments[b.1]) {
            of_sample.sort_unstable();
            hits.extend(of_sample.iter().take(PER_SAMPLE).map(|&(Reverse(worth), probe, row)| {
                let (track, sample) = second.locate(row as usize);
                Hit {
                    samples: [probes.moments[probe] as usize, sample],
                    tracks: [probes.tracks[probe], track.number],
                    view: probes.views[probe],
                    cosine: cosine_of_dot(worth),
                }
            }));
        }
        anchors.extend(hits.iter().map(|hit| {
            let bounds = [first.track(hit.tracks[0]).region, second.track(hit.tracks[1]).region];
            let map = bounds[1].map().inverse().then(hit.view.map()).then(bounds[0].map());
            Anchor { samples: hit.samples, bounds, map, strength: hit.cosine + support(hit, &hits) }
        }));
    }
    anchors.sort_by(|a, b| b.strength.total_cmp(&a.strength));
    anchors
}

/// A bonus for the best hit nearby that has the same view and lies on a possible line with `hit`.
fn support(hit: &Hit, in_time_order: &[Hit]) -> f32 {
    let from = in_time_order.partition_point(|other| other.samples[0] + SUPPORT_SAMPLES < hit.samples[0]);
    let nearby =
        in_time_order[from..].iter().take_while(|other| other.samples[0] <= hit.samples[0] + SUPPORT_SAMPLES);
    let agrees = |other: &&Hit| {
        let [rows, columns] = [0, 1].map(|side| other.samples[side] as f32 - hit.samples[side] as f32);
        other.view == hit.view && rows.abs() >= 3.0 && (0.3..=2.5).contains(&(columns / rows))
    };
    nearby.filter(agrees).map(|other| (other.cosine - MIN_COSINE) / 2.0).fold(0.0, f32::max)
}
