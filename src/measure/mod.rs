//! The distance between two point sets.
//!
//! A [`Method`] names a measure and its settings. Fitted to a collection it gives a [`Comparer`], which
//! normalises and samples each set, and hands it to the measure: one file each, behind [`SetMeasure`].

mod catalogue;
mod chamfer;
mod collection;
mod comparer;
mod covariance;
mod dtw;
mod edits;
mod epsilon;
mod error;
mod evaluation;
#[cfg(test)]
mod laws;
mod mean;
mod medoid;
mod method;
mod mmd;
mod pairwise;
mod pooled;
mod preparation;
mod principal;
mod seeded;
mod set_measure;
mod settings;
mod sketch;
mod sliced;

pub(crate) use self::seeded::Ranked;
pub use self::{
    catalogue::Measure,
    comparer::{Comparer, Outcome, Prepared},
    error::MeasureError,
    evaluation::Ranking,
    method::{Kernel, Method},
    preparation::{Normalize, Sampling},
    principal::PrincipalPlane,
    seeded::{BasicSignature, SignatureStream, Signer},
    set_measure::{SetMeasure, Test},
};
pub(crate) use self::{comparer::SAMPLE_SETS, evaluation::leave_one_out, sketch::Sketch, sliced::Sliced};
