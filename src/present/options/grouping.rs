//! The options that form clusters, order them, and choose the copy to keep.

use std::path::PathBuf;

use super::values::{distance, one_of};
use crate::{ClusterOptions, ClusterOrder, Keep};

#[derive(clap::Args)]
pub struct Grouping {
    /// Which copy to keep, unless you have marked or protected one: the most complete and best, or the first
    /// that was uploaded or crawled
    #[arg(long, value_parser = one_of(Keep::ALL, Keep::name), default_value = "best")]
    keep: Keep,

    /// Group by the matches up to this distance only: lower is stricter [default: for video 0.5, which is all;
    /// for point sets, from the data]
    #[arg(long, value_name = "D", value_parser = distance, allow_negative_numbers = true)]
    threshold: Option<f32>,
}

impl Grouping {
    pub fn options(&self, protected: &[PathBuf]) -> ClusterOptions {
        ClusterOptions::new().keep(self.keep).protect(protected).threshold(self.threshold)
    }
}

#[derive(clap::Args)]
pub struct Order {
    /// Which groups come first: those with the most space to gain, or the most items
    #[arg(long, value_parser = one_of(ClusterOrder::ALL, ClusterOrder::name), default_value = "gain")]
    sort: ClusterOrder,
}

impl Order {
    pub fn order(&self) -> ClusterOrder {
        self.sort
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
