//! Seeds, ranked signatures and the keys that stand for their points in an index, after Cheung and Zakhor.
//!
//! A signature stands for a set of any size by its nearest point to each of 100 seeds. Two sets that are
//! alike pick nearby points for most seeds. [`Keys`] shrink a point to a few bytes, which rule out most pairs
//! before any real point is read, and a [`Scheme`] knows from the store's own points how far it may trust them.

mod calibration;
mod districts;
mod keys;
mod palette;
mod projection;
mod ranked;
mod scheme;
mod seeds;

pub(crate) use self::{
    keys::{Gaps, Key, Keys},
    palette::Palette,
    projection::Projection,
    ranked::{BestSeeds, Signature, distance as ranked_distance, distance_within},
    scheme::{Probe, Scheme},
    seeds::{HSV_RADIUS, SAMPLE_POINTS, SEED_COUNT, Seeds},
};
