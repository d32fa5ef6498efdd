//! Lays the copy's frame on the kept one to a fraction of a pixel. A match's regions are good only
//! to a few hundredths of the frame.
//!
//! The fit of a comparison cannot do it: that moves thumbnails of one fixed size, in time as well, and may turn them.

use nalgebra::{SMatrix, SVector};

use super::image::{Area, Axis, Image};

/// From coarse to fine: the pixels along the longer side, and the steps taken at that size.
const LEVELS: [(usize, usize); 4] = [(32, 6), (64, 4), (160, 3), (400, 2)];

/// A difference of this many grey levels halves a pixel's weight, so that a caption does not pull.
const OUTLIER_LEVELS: f32 = 12.0;

/// Keeps an axis still where the picture has no detail along it.
const DAMPING: f64 = 1.0;

/// A fit that changes the scale by more than this factor has lost its way.
const MAX_ZOOM: f32 = 1.5;

/// A better `place` of the copy's frame in the kept one, judged by `area` of the copy.
pub(super) fn refined(copy: &Image, area: &Area, kept: &Image, mut place: [Axis; 2]) -> Option<[Axis; 2]> {
    let (first, longer) = (place, area[0].len().max(area[1].len()));
    let view = |place: [Axis; 2]| [0, 1].map(|axis| place[axis].part(&area[axis], copy.size[axis]));
    for (side, steps) in LEVELS {
        let size = [0, 1].map(|axis| (area[axis].len() * side.min(longer)).div_ceil(longer));
        let target = copy.resampled(view([Axis::WHOLE; 2]), size, 1.5);
        for _ in 0..steps {
            let seen = view(place);
            let moves = step(&target, &kept.resampled(seen, size, 1.5))?;
            for (axis, [shift, stretch]) in moves.into_iter().enumerate() {
                let (middle, pixel) = (seen[axis].at(0.5), seen[axis].len / size[axis] as f32);
                let zoom = 1.0 + stretch / size[axis] as f32;
                let start = middle + shift * pixel + (place[axis].start - middle) * zoom;
                place[axis] = Axis { start, len: place[axis].len * zoom };
                if !(1.0 / MAX_ZOOM..MAX_ZOOM).contains(&(place[axis].len / first[axis].len)) {
                    return None;
                }
            }
        }
    }
    Some(place)
}

/// One Gauss-Newton step: for each axis, the pixels by which to shift and to stretch the view.
fn step(target: &Image, seen: &Image) -> Option<[[f32; 2]; 2]> {
    let [width, height] = target.size;
    let centred = |image: &Image| {
        let mean = image.mean();
        image.zip(image, |level, _| level - mean)
    };
    let (target, seen) = (centred(target), centred(seen));
    let power = |image: &Image| image.zip(image, |a, b| a * b).mean().max(f32::EPSILON);
    let gain = (power(&target) / power(&seen)).sqrt();

    let (mut normal, mut pull) = (SMatrix::<f64, 6, 6>::identity() * DAMPING, SVector::<f64, 6>::zeros());
    for (x, y) in (1..height - 1).flat_map(|y| (1..width - 1).map(move |x| (x, y))) {
        let dx = gain * (seen.at(x + 1, y) - seen.at(x - 1, y)) / 2.0;
        let dy = gain * (seen.at(x, y + 1) - seen.at(x, y - 1)) / 2.0;
        let [u, v] = [(x, width), (y, height)].map(|(at, count)| (at as f32 + 0.5) / count as f32 - 0.5);
        let slopes = SVector::from([dx, dx * u, dy, dy * v, seen.at(x, y), 1.0].map(f64::from));
        let difference = target.at(x, y) - gain * seen.at(x, y);
        let weight = f64::from(1.0 + (difference / OUTLIER_LEVELS).powi(2)).recip();
        normal += slopes * (slopes.transpose() * weight);
        pull += slopes * (weight * f64::from(difference));
    }
    let step = normal.cholesky()?.solve(&pull).cast::<f32>();
    Some([[step[0], step[1]], [step[2], step[3]]])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rough_place_becomes_exact_despite_another_contrast() {
        let waves = |x: usize, y: usize| {
            let (x, y) = (x as f32, y as f32);
            120.0 + 40.0 * (x / 17.0).sin() * (y / 13.0).cos() + 25.0 * (x / 7.0 + y * y / 900.0).sin()
        };
        let kept = Image::from_fn([240, 180], waves);
        let place = [Axis { start: 0.1, len: 0.8 }, Axis { start: 0.2, len: 0.7 }];
        let copy = kept.resampled(place, [160, 120], 1.0);
        let copy = copy.zip(&copy, |level, _| 0.8 * level + 30.0);
        let rough = place.map(|axis| Axis { start: axis.start + 0.02, len: axis.len - 0.03 });
        for (found, axis) in refined(&copy, &[0..160, 0..120], &kept, rough).unwrap().into_iter().zip(place) {
            assert!(
                [0.0, 1.0].iter().all(|&edge| (found.at(edge) - axis.at(edge)).abs() < 0.002),
                "{found:?}"
            );
        }
    }
}
