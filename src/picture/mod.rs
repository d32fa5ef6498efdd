//! Thumbnails, tracks, descriptors and views.
//!
//! Frames become thumbnails once, in [`VideoBuilder`]. Everything else is computed from the
//! thumbnails as they are stored, so it can be computed again when the videos are gone.

mod affine;
mod blur;
mod builder;
mod coding;
mod colours;
mod descriptor;
#[cfg(feature = "internals")]
mod direct;
mod footage;
mod histogram;
mod lens;
mod likeness;
mod plane;
mod probes;
mod product;
mod rectangles;
mod sample;
mod still;
mod structure;
#[cfg(test)]
pub(crate) mod synthetic;
mod video;
mod view;
mod window;

pub(crate) use affine::{Affine, Region};
pub(crate) use blur::Blur;
#[cfg(feature = "ffmpeg")]
pub(crate) use builder::FRAMES_PER_SECOND;
pub(crate) use builder::SAMPLES_PER_SECOND;
pub use builder::VideoBuilder;
pub use colours::HistogramBuilder;
pub use descriptor::Descriptor;
pub(crate) use footage::{Footage, Track};
pub(crate) use lens::{Grain, Lens, Scale};
pub(crate) use likeness::Radii;
pub(crate) use plane::{Plane, SIDE, mean, moments, sum_of};
pub(crate) use probes::{Probes, Views};
#[cfg(feature = "internals")]
pub(crate) use product::multiply;
#[cfg(feature = "ffmpeg")]
pub(crate) use sample::FRAME_SIDE;
#[cfg(feature = "ffmpeg")]
pub(crate) use still::{STILL_SIDE, StillBuilder};
pub(crate) use structure::CODE_LEN;
pub use video::{Video, VideoFacts};
pub(crate) use view::View;
pub(crate) use window::Surround;
