//! The options that form clusters, order them, and choose the copy to keep.

use std::path::PathBuf;

use super::values::distance;
use crate::{ClusterOptions, ClusterOrder, Keep};

#[derive(clap::Args)]
pub struct Grouping {
    /// Which copy to keep, unless you have marked or protected one
    #[arg(long, value_enum, default_value = "best")]
    keep: KeepChoice,

    /// Group by the matches up to this distance only: lower is stricter [default: for video 0.5, which is all;
    /// for point sets, from the data]
    #[arg(long, value_name = "D", value_parser = distance, allow_negative_numbers = true)]
    threshold: Option<f32>,
}

impl Grouping {
    pub fn options(&self, protected: &[PathBuf]) -> ClusterOptions {
        let keep = match self.keep {
            KeepChoice::Best => Keep::Best,
            KeepChoice::Earliest => Keep::Earliest,
        };
        ClusterOptions {
            keep,
            protect: protected.into(),
            threshold: self.threshold,
            ..ClusterOptions::default()
        }
    }
}

#[derive(clap::Args)]
pub struct Order {
    /// Which groups come first
    #[arg(long, value_enum, default_value = "gain")]
    sort: SortChoice,
}

impl Order {
    pub fn order(&self) -> ClusterOrder {
        match self.sort {
            SortChoice::Gain => ClusterOrder::Gain,
            SortChoice::Size => ClusterOrder::Size,
        }
    }
}

/// It names files, so it is never taken from a request.
#[derive(clap::Args)]
pub struct Protection {
    /// Keep files under this path before others, and never count them as space to gain; can be repeated
    #[arg(long, value_name = "PATH")]
    protect: Vec<PathBuf>,
}

impl Protection {
    /// A mistyped path would protect nothing, and the user may go on to delete files.
    pub fn paths(&self) -> Result<Vec<PathBuf>, String> {
        for path in &self.protect {
            path.metadata()
                .map_err(|cause| format!("cannot protect {}: {cause}; check the path", path.display()))?;
        }
        Ok(self.protect.clone())
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KeepChoice {
    /// The most complete, and of those the best
    Best,
    /// The first that was uploaded or crawled; without dates, the oldest file
    Earliest,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SortChoice {
    /// The most space to gain
    Gain,
    /// The most items
    Size,
}
