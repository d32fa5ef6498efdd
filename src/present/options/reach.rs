//! The options that say which hits a search lists.

use std::num::NonZero;

use super::values::distance;
use crate::Search;

#[derive(clap::Args)]
pub struct Reach {
    /// List at most this many hits for each query [default: 100]
    #[arg(long, value_name = "K")]
    pub top: Option<NonZero<usize>>,

    /// List near misses too
    #[arg(long)]
    pub all: bool,

    /// List the hits up to this distance and no others; videos match up to 0.5
    #[arg(long, value_name = "D", value_parser = distance, allow_negative_numbers = true)]
    within: Option<f32>,
}

impl Reach {
    pub fn apply<'a>(&self, search: Search<'a>) -> Search<'a> {
        let search = search.common(true).near_misses(self.all);
        let search = self.top.map(NonZero::get).into_iter().fold(search, Search::top);
        self.within.into_iter().fold(search, Search::within)
    }
}
