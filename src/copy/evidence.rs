//! Measures what two lined-up runs of pictures have in common.

use std::ops::Range;

use super::agreements::{GAP_SAMPLES, Lapse};
use super::doubt::doubt;
use super::moments::{Moments, NEARBY, Products};
use super::reel::{Reel, evenly};
use crate::align::{Line, best_run};
use crate::picture::{Plane, mean};

/// Change under this variance, in square grey levels, is mostly rounding and compression noise.
const NOISE_VARIANCE: f32 = 0.1;

/// So is change of up to this many times the variance in the picture's calmest places.
const GRAIN_FACTOR: f32 = 4.0;

/// Sharp edges also flicker, by up to this share of their contrast.
const NOISE_SHARE: f32 = 0.04;

/// A picture with fewer corners than this is bare: text, a plot, a screen, a sky.
pub(super) const BARE_CORNERS: f32 = 0.45;

/// The directions of the detail are looked at at this many moments.
const SLOPE_ROWS: usize = 4;

/// A step that agrees less than this speaks against a match.
const DISAGREEMENT: f32 = 0.3;

/// One that gains this much clearly agrees, which chance seldom does.
const CLEAR_GAIN: f32 = 0.4;

/// Fewer steps than this may be one cut or glitch.
const MIN_STEPS: usize = 4;

pub(super) struct Evidence {
    /// The number of samples that were compared.
    pub(super) count: usize,
    /// The correlation of fine detail: about the share of the textured area that agrees.
    pub(super) picture: f32,
    /// The same, around each pixel.
    pub(super) agreement: Plane,
    /// How much of the agreeing detail runs in two directions. Horizons, bars and lines of text run
    /// in one, and look alike in many videos. About 1 in a rich picture.
    pub(super) corners: f32,
    /// The agreement of the detail across and of that down: the lesser as a share of the greater.
    pub(super) balance: f32,
    /// The share of the picture that differs where nothing explains it.
    pub(super) doubt: f32,
    /// About the share of all pixels and moments in which the change happens.
    pub(super) spread: f32,
    /// How much the more restless video changes, in grey levels, outside captions and logos.
    pub(super) motion: f32,
    /// The correlation of what is left when each video's mean picture is taken away.
    pub(super) change: f32,
    steps: Vec<Step>,
}

/// The change from one sample to the next.
struct Step {
    /// The later of the two.
    row: usize,
    /// From 0 if there is nothing but noise in it, to 1.
    say: f32,
    agreement: f32,
}

impl Evidence {
    /// `rows` is not empty.
    pub(super) fn gather(reels @ [first, second]: &[Reel; 2], line: &Line, rows: &[usize]) -> Evidence {
        let details_at = |row: usize| [first.detail(row as f32), second.detail(line.at(row))];
        let details = Moments::of(rows.iter().map(|&row| details_at(row)));
        let products @ [aa, bb, ab] = &details.products_nearby();
        let agreement = Plane::from_fn(|x, y| ab.0[y][x] / (aa.0[y][x] * bb.0[y][x] + 1e-3).sqrt());
        let clear = details.clear(products);
        let (corners, balance) = directions(evenly(rows, SLOPE_ROWS).map(details_at), &clear);

        let mut bands: Vec<[Plane; 2]> =
            rows.iter().map(|&row| [first.band(row as f32), second.band(line.at(row))]).collect();
        even_out(&mut bands, &clear);
        let step = |pair: &[[Plane; 2]]| {
            let clear_change = |side: usize| {
                Plane::from_fn(|x, y| (pair[1][side].0[y][x] - pair[0][side].0[y][x]) * clear.0[y][x])
            };
            let products = Products::of(&[0, 1].map(clear_change));
            let noise = 2.0 * NOISE_VARIANCE + NOISE_SHARE.powi(2) * pair[0][0].dot(&pair[0][0]);
            let say = (products.squares[0].max(products.squares[1]) / noise - 1.0).clamp(0.0, 1.0);
            (say, products.correlation())
        };
        let steps = rows[1..].iter().zip(bands.windows(2).map(step));
        let steps = steps.map(|(&row, (say, agreement))| Step { row, say, agreement }).collect();
        // Only bare pictures are in doubt: rich ones alias when resampled, and differ plainly or not at all.
        let is_bare = corners < BARE_CORNERS;
        let (doubt, spread) =
            if is_bare { (doubt(reels, line, rows), spread(&bands, &clear)) } else { (0.0, 1.0) };
        let (motion, change) = change(bands, &clear);
        Evidence {
            count: rows.len(),
            picture: Products { squares: [aa.mean(), bb.mean()], cross: ab.mean() }.correlation(),
            agreement,
            corners,
            balance,
            spread,
            doubt,
            motion,
            change,
            steps,
        }
    }

    /// The rows to keep, if change clearly agrees in part of the run and clearly does not in the rest.
    /// That is a shared intro before two takes in one studio, or a jump cut in one of the videos.
    pub(super) fn rows_in_step(&self) -> Option<Range<usize>> {
        let gains = Vec::from_iter(self.steps.iter().map(Step::gain));
        let run = best_run(gains.iter().copied());
        let clear_steps = gains[run.clone()].iter().filter(|&&gain| gain > CLEAR_GAIN).count();
        let start = if is_against(&gains[..run.start]) { run.start } else { 0 };
        let end = if is_against(&gains[run.end..]) { run.end } else { gains.len() };
        (clear_steps >= MIN_STEPS && end - start < gains.len())
            .then(|| self.steps[start].row - 1..self.steps[end - 1].row + 1)
    }

    /// A stretch whose change disagrees, in a run that has a cut, or some other step that clearly agrees.
    pub(super) fn lapse(&self) -> Option<Lapse> {
        let gains = Vec::from_iter(self.steps.iter().map(Step::gain));
        let run =
            best_run(gains.iter().map(|&gain| if gain > CLEAR_GAIN { f32::NEG_INFINITY } else { -gain }));
        if run.len() < GAP_SAMPLES || !is_against(&gains[run.clone()]) {
            return None;
        }
        let all = self.steps[0].row - 1..self.steps.last()?.row + 1;
        let rows = self.steps[run.start].row - 1..self.steps[run.end - 1].row + 1;
        let has_clear_step = gains.iter().any(|&gain| gain > CLEAR_GAIN);
        has_clear_step.then(|| Lapse::new(all, rows, [&gains[..run.start], &gains[run.end..]], self.picture))
    }
}

impl Step {
    fn gain(&self) -> f32 {
        self.say * (self.agreement - DISAGREEMENT)
    }
}

fn is_against(gains: &[f32]) -> bool {
    gains.iter().sum::<f32>() < -DISAGREEMENT * (MIN_STEPS - 1) as f32
}

/// The corners and the balance.
fn directions(pairs: impl ExactSizeIterator<Item = [Plane; 2]>, clear: &Plane) -> (f32, f32) {
    const RICH_PICTURE: f32 = 0.1;
    /// A direction with less in it than this has only noise to disagree about.
    const FAINT: f32 = 0.003;
    let count = pairs.len() as f32;
    let (mut corners, mut crosses, mut sizes) = (0.0, [FAINT * count; 2], [FAINT * count; 2]);
    for [a, b] in pairs {
        let (a, b) = (a.slopes(), b.slopes());
        let [across, down] = [0, 1].map(|axis| {
            let product = a[axis].zip(&b[axis], |a, b| a * b);
            let square = |slopes: &Plane| mean(|x, y| clear.0[y][x] * slopes.0[y][x] * slopes.0[y][x]);
            crosses[axis] += product.dot(clear);
            sizes[axis] += (square(&a[axis]) * square(&b[axis])).sqrt();
            NEARBY.apply(&product)
        });
        corners += mean(|x, y| clear.0[y][x] * across.0[y][x].min(down.0[y][x]).max(0.0));
    }
    let [across, down] = [0, 1].map(|axis| crosses[axis] / sizes[axis]);
    (corners / count / RICH_PICTURE, across.min(down) / across.max(down).max(FAINT))
}

fn spread(bands: &[[Plane; 2]], clear: &Plane) -> f32 {
    let (mut sum, mut squares) = (0.0, 0.0);
    for pair in bands.windows(2) {
        let step = |side: usize, x: usize, y: usize| (pair[1][side].0[y][x] - pair[0][side].0[y][x]).abs();
        let steps = Plane::from_fn(|x, y| clear.0[y][x] * (step(0, x, y) + step(1, x, y)));
        (sum, squares) = (sum + steps.mean(), squares + steps.dot(&steps));
    }
    sum * sum / (squares * clear.mean() * (bands.len() - 1) as f32).max(1e-9)
}

/// Brings each picture to its video's mean contrast, since any two pictures fade alike.
fn even_out(bands: &mut [[Plane; 2]], clear: &Plane) {
    for side in 0..2 {
        let contrast = |band: &Plane| mean(|x, y| clear.0[y][x] * band.0[y][x] * band.0[y][x]).sqrt() + 1e-3;
        let contrasts: Vec<f32> = bands.iter().map(|pair| contrast(&pair[side])).collect();
        let usual = contrasts.iter().sum::<f32>() / contrasts.len() as f32;
        bands
            .iter_mut()
            .zip(contrasts)
            .for_each(|(pair, contrast)| pair[side].update(|_, _, pixel| pixel * (usual / contrast)));
    }
}

/// The motion, and the agreement of change. That is taken in units of each pixel's own change, so
/// that a ticking clock counts by its area and no more.
fn change(mut bands: Vec<[Plane; 2]>, clear: &Plane) -> (f32, f32) {
    let moments = Moments::of(bands.iter());
    let (means, products) = (moments.means(), moments.products());
    let [a, b] = [0, 1].map(|side| {
        NEARBY.apply(&products[side].zip(&means[side], |square, mean| (square - mean * mean).max(0.0)))
    });
    let motion = a.dot(clear).max(b.dot(clear)).sqrt();

    // A harmonic mean is that of the calmest places, which show how grainy the worse copy is.
    let grain = mean(|x, y| 1.0 / (a.0[y][x].max(b.0[y][x]) + 0.01)).recip();
    let floor = NOISE_VARIANCE + GRAIN_FACTOR * grain + 0.05 * mean(|x, y| (a.0[y][x] * b.0[y][x]).sqrt());
    let weight = Plane::from_fn(|x, y| (clear.0[y][x] / ((a.0[y][x] + b.0[y][x]) / 2.0 + floor)).sqrt());
    for (band, mean) in bands.iter_mut().flat_map(|pair| pair.iter_mut().zip(&means)) {
        band.update(|x, y, pixel| (pixel - mean.0[y][x]) * weight.0[y][x]);
    }

    // Each sample has about the same say, so that one cut or glitch cannot decide.
    let each: Vec<Products> = bands.iter().map(Products::of).collect();
    let mut sizes: Vec<f32> = each.iter().map(Products::size).collect();
    sizes.sort_by(f32::total_cmp);
    let usual = sizes[sizes.len() / 2] + 0.2 * sizes.iter().sum::<f32>() / sizes.len() as f32;
    let total =
        |part: fn(&Products) -> f32| each.iter().map(|it| part(it) / (it.size() + usual)).sum::<f32>();
    (motion, total(|it| it.cross) / total(Products::size))
}

#[cfg(test)]
impl Evidence {
    /// Of one rich picture that agrees so well, and nowhere differs.
    pub(super) fn of_one_picture(picture: f32) -> Evidence {
        Evidence {
            count: 1,
            picture,
            agreement: Plane::ZERO,
            corners: 1.0,
            balance: 1.0,
            doubt: 0.0,
            spread: 0.0,
            motion: 0.0,
            change: 0.0,
            steps: Vec::new(),
        }
    }
}
