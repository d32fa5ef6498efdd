//! How wide a probe must look for a stated recall, as measured on the store's own points.

use std::convert::Infallible;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::entries::listed_codes;
use super::{Atlas, coder::Coder};
use crate::points::{
    CODE_LEN, CODE_NORM, Code, CodeList, Metric, Random, Rows, cosine_of_dot, dot, dot_of_cosine, encode_code,
};

/// The likenesses between a probe and its original that are tried.
const COSINES: [f32; 9] = [0.6, 0.7, 0.75, 0.8, 0.85, 0.9, 0.94, 0.97, 0.99];

/// The pairs that are tried at each, which resolves a share of one in five hundred.
const PAIRS: usize = 512;

/// Neighbouring frames are much alike, so cells are learned from some of the points of many items.
const POINTS_READ_PER_SAMPLED: usize = 4;

/// One item in this many is kept from k-means, since later items fit the cells less well than those that made them.
const HELD_OUT_ONE_IN: usize = 8;

/// A heavily edited copy's points have about this cosine with their originals, through the best view.
const EDITED_COSINE: f32 = 0.75;

/// A thorough probe visits about this many cells at least. That costs little beside making it and comparing what
/// it finds, and in a small store misses next to nothing.
const CHEAP_CELLS: usize = 24;

/// The cells, and what was measured of them.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Reach {
    pub(super) atlas: Atlas,
    /// For each of the cosines, the margins that probes needed to visit their originals' cells, in order.
    needed: [Vec<i16>; COSINES.len()],
    cheap_margin: i32,
    /// Unless the points are codes themselves.
    coder: Option<Coder>,
}

impl Reach {
    /// From some items of a store of `total_points`. `None` if they are blank, or are not codes.
    pub(crate) fn learn(items: &[Rows<'_>], total_points: u64) -> Option<Reach> {
        let mut random = Random::new(total_points);
        let mut draw = |is_held_out: bool, count| {
            let items = (1..).zip(items).filter(|(place, _)| (place % HELD_OUT_ONE_IN == 0) == is_held_out);
            random.sample(items.flat_map(|(_, &item)| listed_codes(item)).map(|code| &code[..]), count)
        };
        let (fitted, held_out) = (draw(false, Atlas::sample_size(total_points)), draw(true, PAIRS));
        let fitted = if fitted.is_empty() { &held_out } else { &fitted };
        let atlas = Atlas::learn(fitted, total_points)?;

        let originals = if held_out.len() < PAIRS { &fitted[..fitted.len().min(PAIRS)] } else { &held_out };
        let list = CodeList::new(CODE_LEN, originals.iter().copied());
        let homes = atlas.homes(&list);
        let needed = COSINES.map(|cosine| {
            let edit = |original: &&[i8]| edited(original, fitted[random.below(fitted.len())], cosine);
            let probes: Vec<Code> = originals.iter().map(edit).collect();
            let probes = CodeList::new(CODE_LEN, probes.iter().map(|probe| &probe[..]));
            let margins = atlas.margins_to(&probes, &homes).into_iter();
            let mut margins: Vec<_> = margins.map(|margin| margin.clamp(0, i16::MAX.into()) as i16).collect();
            margins.sort_unstable();
            margins
        });
        Some(Reach { cheap_margin: margin_for_cells(&atlas, &list, CHEAP_CELLS), atlas, needed, coder: None })
    }

    /// Likewise for one or more sets of any points. `None` if lists would not serve them.
    pub(crate) fn learn_coded(metric: Metric, sets: &[Rows<'_>], total_points: u64) -> Option<Reach> {
        let coder = Coder::learn(metric, sets)?;
        let some_codes = |set: &Rows| coder.codes(set.spread(set.len() / POINTS_READ_PER_SAMPLED));
        let coded: Vec<Vec<Code>> = sets.par_iter().map(some_codes).collect();
        let items = coded.iter().filter_map(|codes| Rows::from_codes(codes.as_flattened(), CODE_LEN));
        Some(Reach { coder: Some(coder), ..Reach::learn(&Vec::from_iter(items), total_points)? })
    }

    /// The points to read, of whole items, when `total_points` are to be learned from.
    pub(crate) fn sample_size(total_points: u64) -> usize {
        Atlas::sample_size(total_points) * POINTS_READ_PER_SAMPLED
    }

    pub(crate) fn coder(&self) -> Option<&Coder> {
        self.coder.as_ref()
    }

    /// The margin at which a heavily edited excerpt is hit with this probability, if it has three moments that are
    /// found or missed independently. Two seconds have about that.
    pub(crate) fn thorough_margin(&self, recall: f32) -> i32 {
        let is_enough = |share: &f32| (1.0 - share) * (1.0 - share) * (1.0 - share) <= 1.0 - recall;
        let share = (0..PAIRS).map(|pair| pair as f32 / PAIRS as f32).find(is_enough).unwrap_or(1.0);
        self.margin(EDITED_COSINE, share).max(self.cheap_margin)
    }

    /// The margin at which this share of the probes that are so like their originals visit them.
    pub(super) fn margin(&self, cosine: f32, share: f32) -> i32 {
        let needed = &self.needed[tried_under(cosine)];
        needed
            .get((share * needed.len() as f32) as usize)
            .or(needed.last())
            .map_or(0, |&margin| margin.into())
    }

    pub(super) fn shares(&self, margin: i32) -> Shares {
        let share = |needed: &Vec<i16>| {
            needed.partition_point(|&needed| i32::from(needed) <= margin) as f32 / (needed.len() + 1) as f32
        };
        Shares(self.needed.each_ref().map(share))
    }
}

/// The shares of the probes that visit their originals at one margin. None is quite 1.
#[derive(Clone, Copy)]
pub(super) struct Shares([f32; COSINES.len()]);

impl Shares {
    pub(super) fn at(&self, cosine: f32) -> f32 {
        self.0[tried_under(cosine)]
    }
}

fn tried_under(cosine: f32) -> usize {
    COSINES[1..].iter().filter(|&&tried| tried <= cosine).count()
}

/// A code turned towards another until it has `cosine` with what it was. So the change has the store's own spread.
fn edited(original: &[i8], other: &[i8], cosine: f32) -> Code {
    let shared = cosine_of_dot(dot(original, other));
    let gain = ((1.0 - cosine * cosine) / (1.0 - shared * shared).max(1.0 / CODE_NORM)).sqrt();
    let mix =
        |(&own, &other): (&i8, &i8)| (cosine - gain * shared) * f32::from(own) + gain * f32::from(other);
    let mut code = [0; CODE_LEN];
    encode_code(&original.iter().zip(other).map(mix).collect::<Vec<_>>(), &mut code);
    code
}

/// The least margin, in hundredths of a cosine, at which the probes visit this many cells each.
fn margin_for_cells(atlas: &Atlas, probes: &CodeList, cells: usize) -> i32 {
    let is_enough = |&margin: &i32| {
        let mut visits = 0;
        let Ok(()) = atlas.visit(probes.all(), margin, |_, visitors| {
            visits += visitors.chosen.len();
            Ok::<_, Infallible>(())
        });
        visits >= cells * probes.len()
    };
    (0..200).map(|step| step * dot_of_cosine(0.01)).find(is_enough).unwrap_or(i16::MAX.into())
}
