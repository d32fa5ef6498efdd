//! What a file says of its points as a whole.

use serde::{Deserialize, Serialize};

use super::error::{Result, flaw};
use crate::points::Metric;

/// Where an export keeps its legend, as JSON: the name of an array, or a key of Parquet's metadata.
pub(super) const LEGEND_KEY: &str = "simdb_legend";

/// What a file says of its points as a whole.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Legend {
    /// The names of a point's numbers, for [`Coordinates::arrange`](crate::Coordinates::arrange). Empty if the
    /// file has none, or if the columns were chosen by position.
    pub coordinates: Vec<String>,
    /// The metric of the store that the file was exported from.
    pub metric: Option<Metric>,
    /// That store's tag, unless it held videos.
    pub tag: String,
}

impl Legend {
    pub(super) fn parse(json: &str) -> Result<Legend> {
        serde_json::from_str(json).map_err(|_| flaw!("its `{LEGEND_KEY}` is not simdb's; export it again"))
    }
}
