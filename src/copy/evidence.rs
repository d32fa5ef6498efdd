//! What two lined-up runs of pictures have in common, and the score that this earns.

use std::sync::LazyLock;

use super::reel::Reel;
use crate::align::Line;
use crate::picture::{Blur, Plane, mean};

#[derive(Clone)]
pub(super) struct Evidence {
    pub(super) x: Vec<f32>,
    pub(super) picture: f32,
    pub(super) agreement: Plane,
}

#[derive(Clone)]
struct Moments {
    count: f32,
    sums: [Plane; 2],
    squares: [Plane; 2],
    products: Plane,
}

impl Moments {
    fn of(pairs: impl Iterator<Item = [Plane; 2]>) -> Moments {
        let mut m =
            Moments { count: 0.0, sums: [Plane::ZERO; 2], squares: [Plane::ZERO; 2], products: Plane::ZERO };
        for pair in pairs {
            m.count += 1.0;
            for side in 0..2 {
                m.sums[side] = m.sums[side].zip(&pair[side], |sum, a| sum + a);
                m.squares[side] = m.squares[side].zip(&pair[side], |sum, a| sum + a * a);
            }
            m.products = Plane::from_fn(|x, y| m.products.0[y][x] + pair[0].0[y][x] * pair[1].0[y][x]);
        }
        m
    }
    fn raw(&self) -> [Plane; 3] {
        [&self.squares[0], &self.squares[1], &self.products].map(|p| p.map(|v| v / self.count))
    }
    fn centred(&self) -> [Plane; 3] {
        let raw = self.raw();
        let n = self.count * self.count;
        [(0, 0, 0), (1, 1, 1), (2, 0, 1)].map(|(k, a, b)| {
            Plane::from_fn(|x, y| raw[k].0[y][x] - self.sums[a].0[y][x] * self.sums[b].0[y][x] / n)
        })
    }
}

impl Evidence {
    pub(super) fn gather([first, second]: [&Reel; 2], line: &Line, rows: &[usize]) -> Evidence {
        static NEARBY: LazyLock<Blur> = LazyLock::new(|| Blur::new(1.5));
        let details =
            Moments::of(rows.iter().map(|&row| [first.detail(row as f32), second.detail(line.at(row))]));
        let bands = Moments::of(rows.iter().map(|&row| [first.band(row as f32), second.band(line.at(row))]));
        let [aa, bb, ab] = details.raw().map(|p| NEARBY.apply(&p));
        let picture = ab.mean() / (aa.mean() * bb.mean()).sqrt().max(1e-6);
        let agreement = Plane::from_fn(|x, y| ab.0[y][x] / (aa.0[y][x] * bb.0[y][x] + 1e-3).sqrt());
        let texture = aa.zip(&bb, |a, b| (a * b).sqrt());
        let sharp =
            mean(|x, y| texture.0[y][x] * agreement.0[y][x].max(0.0).powi(8)) / texture.mean().max(1e-6);
        let mut x = vec![rows.len() as f32, picture, sharp, texture.mean()];
        let [va, vb, cov] = bands.centred().map(|p| NEARBY.apply(&p));
        let both = va.zip(&vb, |a, b| (a * b).max(0.0).sqrt());
        let floor = 0.1 + 0.05 * both.mean();
        let w = both.map(|m| 1.0 / (m + floor));
        x.push(cov.dot(&w) / both.dot(&w).max(1e-6));
        x.push(mean(|x, y| (both.0[y][x] - 0.02).max(0.0) / (both.0[y][x] + 0.3)));
        x.push(cov.mean() / (va.mean() * vb.mean()).sqrt().max(1e-6));
        x.push(va.mean().max(0.0).sqrt());
        x.push(vb.mean().max(0.0).sqrt());
        let [da, db, dc] = details.centred();
        x.push(dc.mean() / (da.mean() * db.mean()).sqrt().max(1e-6));
        x.push((da.mean() * db.mean()).max(0.0).sqrt() / texture.mean().max(1e-6));
        Evidence { x, picture, agreement }
    }

    pub(super) fn score(&self) -> f32 {
        let (picture, change) = (self.x[1], self.x[4]);
        let v = (picture + change) / 2.0;
        (v - 0.1).clamp(0.0, 1.0)
    }
}
