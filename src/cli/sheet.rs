//! The parts of CSV rows that several commands share.

use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::present::json::{self, rounded};
use crate::present::options::Usage;
use crate::{Item, Metadata, Provenance, VideoFacts};

#[derive(clap::Args)]
pub struct Csv {
    /// Print CSV for a spreadsheet
    #[arg(long, display_order = 100)]
    csv: bool,
}

impl Csv {
    pub fn apply(&self, output: &mut Output) -> Result {
        if self.csv && output.is_json {
            return Err(Usage::new("--csv and --json do not go together; give one of them").into());
        }
        output.is_csv = self.csv;
        Ok(())
    }
}

const FACT_COLUMNS: [&str; 8] =
    ["seconds", "width", "height", "frame_rate", "codec", "has_sound", "partial", "size_bytes"];

/// The columns are the same for every store, so that a row can be printed as soon as it is read.
pub const METADATA_COLUMNS: [&str; 6] = ["site", "date", "url", "title", "uploader", "metadata"];

pub fn item_columns() -> impl Iterator<Item = &'static str> {
    ["name", "points"].into_iter().chain(FACT_COLUMNS).chain(["hash"]).chain(METADATA_COLUMNS)
}

pub fn item(item: &Item) -> impl Iterator<Item = String> {
    let facts = item.facts.as_ref().map(facts).unwrap_or_default();
    let own = [item.name.to_text(), item.point_count.to_string()].into_iter().chain(facts);
    own.chain([item.hash.to_string()]).chain(metadata(&item.metadata))
}

fn facts(facts: &VideoFacts) -> [String; FACT_COLUMNS.len()] {
    [
        rounded(facts.seconds).to_string(),
        facts.width.to_string(),
        facts.height.to_string(),
        rounded(facts.frame_rate).to_string(),
        facts.codec.clone(),
        facts.has_sound.to_string(),
        facts.partial.to_string(),
        facts.size_bytes.to_string(),
    ]
}

/// The last cell has all of it, as JSON.
pub fn metadata(metadata: &Metadata) -> [String; METADATA_COLUMNS.len()] {
    let Provenance { site, date, url, title, uploader, .. } = Provenance::of(metadata);
    let all = json::text(&json::metadata(metadata)).ok().filter(|_| !metadata.is_empty());
    [site, date.map(|date| date.to_string()), url, title, uploader, all].map(Option::unwrap_or_default)
}
