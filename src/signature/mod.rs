//! Seeds, ranked signatures and their T** projections, after Cheung and Zakhor.
//!
//! A signature stands for a set of any size by its nearest point to each of 100 seeds. Two sets that are
//! alike pick nearby points for most seeds. T** shrinks each picked point to 8 bytes, which rule out most
//! pairs before any real point is read. All of it works under any [`Metric`](crate::Metric).

mod projection;
mod ranked;
mod scheme;
mod seeds;
mod sieve;

pub(crate) use self::{
    projection::{PROJECTED_LEN, Projected, mark_near},
    ranked::{SIGNATURE_BYTES, Signature, distance as ranked_distance},
    scheme::Scheme,
    seeds::{HSV_RADIUS, SAMPLE_POINTS, SEED_COUNT, Seeds},
    sieve::{SeedDistances, Sieve, passes_tip},
};
