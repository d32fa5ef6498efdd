//! Two videos laid over each other, and the spatial fit that lines them up.

use super::equations::Equations;
use crate::align::Line;
use crate::picture::{Affine, Footage, Grain, Lens, Plane, Region, SIDE, Scale};

/// The grid keeps this share of a picture's size away from its edges, which a border may have tinted.
const MARGIN: f32 = 0.02;

/// A fit has settled when a step moves no corner by this many pixels, or gains less agreement than this.
const SETTLED_PIXELS: f32 = 0.12;
const SETTLED_AGREEMENT: f32 = 0.004;

/// A line of slope 1 keeps it unless it is longer than this.
const STEADY_SAMPLES: usize = 24;

#[derive(Clone, Copy)]
pub(super) struct Overlay<'a> {
    pub(super) videos: [&'a Footage<'a>; 2],
    /// The part of each frame that may be compared.
    pub(super) bounds: [Region; 2],
    /// From the second video's frame to the first's.
    pub(super) map: Affine,
}

impl<'a> Overlay<'a> {
    /// What both videos show, in each one's frame.
    pub(super) fn shared(&self) -> [Region; 2] {
        let first = self.bounds[0].intersect(self.map.image(self.bounds[1]));
        [first, self.map.inverse().image(first)]
    }

    /// Whether an editor could have done this: neither a sliver nor a shear.
    pub(super) fn is_plausible(&self) -> bool {
        const MIN_SHARE: f32 = 0.12;
        const MIN_LARGER_SHARE: f32 = 0.45;
        const MAX_TILT: f32 = 0.45;
        let shared = self.shared();
        let [a, b] = [0, 1].map(|side| shared[side].area() / self.bounds[side].area());
        let Affine(rows) = self.grids()[1].then(shared[1].map().inverse());
        let is_upright = rows.iter().all(|[a, b, _]| a.abs().min(b.abs()) <= MAX_TILT);
        a.min(b) >= MIN_SHARE && a.max(b) >= MIN_LARGER_SHARE && is_upright
    }

    /// The second video's sample that is nearest to a time.
    pub(super) fn column(&self, time: f32) -> usize {
        (time.round() as usize).min(self.videos[1].sample_count() - 1)
    }

    /// Whether either video shows anything at this pair of moments.
    pub(super) fn shows(&self, row: usize, time: f32) -> bool {
        !(self.videos[0].is_blank_at(row) && self.videos[1].is_blank_at(self.column(time)))
    }

    /// From the grid to each frame.
    pub(super) fn grids(&self) -> [Affine; 2] {
        let inner = Region { left: MARGIN, top: MARGIN, right: 1.0 - MARGIN, bottom: 1.0 - MARGIN };
        let first = inner.map().then(self.shared()[0].map());
        [first, first.then(self.map.inverse())]
    }

    /// Lenses of equal grain, as the videos are at these samples.
    pub(super) fn lenses(&self, samples: [usize; 2]) -> [Lens<'a>; 2] {
        let (grids, grain) = (self.grids(), self.grain(samples));
        [0, 1].map(|side| Lens::new(self.videos[side], grids[side], grain))
    }

    pub(super) fn grain(&self, samples: [usize; 2]) -> Grain {
        let grids = self.grids();
        let [a, b] = [0, 1].map(|side| Lens::grain_at(self.videos[side], grids[side], samples[side]));
        [a[0].max(b[0]), a[1].max(b[1])]
    }

    /// Moves the second video, in space and along `line`, until it agrees best with the first at
    /// `rows`. With one row, time stays as it is. Gives the agreement before the last step.
    pub(super) fn fit(&mut self, line: &mut Line, rows: &[usize], scale: Scale, max_steps: usize) -> f32 {
        let Some(&row) = rows.first() else { return 0.0 };
        let last = self.videos[1].sample_count() - 1;
        let grain = self.grain([row, self.column(line.at(row))]);
        let [first_grid, mut grid] = self.grids();
        let detail = |lens: &mut Lens, sample: usize| scale.detail(&scale.band(&lens.picture(sample)));
        let mut lens = Lens::new(self.videos[0], first_grid, grain);
        let targets: Vec<Plane> = rows.iter().map(|&row| detail(&mut lens, row)).collect();
        let middle = (line.rows.start + line.rows.end - 1) as f32 / 2.0;
        let half_len = line.rows.len() as f32 / 2.0;

        // Over a few seconds, a free slope would only follow the noise.
        let stretches = f32::from(line.slope != 1.0 || line.rows.len() > STEADY_SAMPLES);
        let mut agreement = 0.0;
        for steps in 0..max_steps {
            let mut lens = Lens::new(self.videos[1], grid, grain);
            let mut equations = Equations::default();
            let earlier = std::mem::take(&mut agreement);
            for (&row, target) in rows.iter().zip(&targets) {
                let time = line.at(row).clamp(0.0, last as f32);
                if rows.len() == 1 || last == 0 {
                    agreement += equations.add(target, &detail(&mut lens, time.round() as usize), None);
                    continue;
                }
                let sample = (time as usize).min(last - 1);
                let (before, after) = (detail(&mut lens, sample), detail(&mut lens, sample + 1));
                let (change, place) =
                    (after.zip(&before, |a, b| a - b), stretches * (row as f32 - middle) / half_len);
                agreement += equations.add(
                    target,
                    &before.towards(&after, time - sample as f32),
                    Some((&change, place)),
                );
            }
            agreement /= rows.len() as f32;
            if steps > 0 && agreement - earlier < SETTLED_AGREEMENT {
                break;
            }
            let Some([xu, xv, x, yu, yv, y, later, stretch]) = equations.solve() else { break };
            // The unknowns are in pixels, with u and v running from -1 to 1.
            let unit = |[u, v, shift]: [f32; 3]| {
                [2.0 * u, 2.0 * v, shift - u - v].map(|pixels| pixels / SIDE as f32)
            };
            let mut step = [unit([xu, xv, x]), unit([yu, yv, y])];
            step[0][0] += 1.0;
            step[1][1] += 1.0;
            grid = Affine(step).then(grid);
            line.start += later + stretch * (line.rows.start as f32 - middle) / half_len;
            line.slope += stretch / half_len;
            let moves =
                [xu.abs() + xv.abs() + x.abs(), yu.abs() + yv.abs() + y.abs(), later.abs() + stretch.abs()];
            if moves.iter().all(|&moved| moved < SETTLED_PIXELS) {
                break;
            }
        }
        self.map = grid.inverse().then(first_grid);
        agreement
    }
}
