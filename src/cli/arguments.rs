//! Arguments that several commands take.

use std::path::Path;
use std::time::Duration;

use crate::{Error, Extractor, Name, Snapshot};

/// How video files are decoded.
#[derive(clap::Args)]
pub struct Decoding {
    /// Give up on a file when ffmpeg has made no progress for this long [default: 60]
    #[arg(long, value_name = "SECONDS", value_parser = timeout, display_order = 99)]
    timeout: Option<Duration>,
}

impl Decoding {
    pub fn extractor(&self) -> Extractor {
        let extractor = Extractor::new().threads(rayon::current_num_threads());
        self.timeout.into_iter().fold(extractor, Extractor::timeout)
    }
}

pub fn timeout(text: &str) -> Result<Duration, &'static str> {
    let timeout = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    timeout.filter(|timeout| !timeout.is_zero()).ok_or("give a number of seconds above 0")
}

/// The name of every stored item, in order.
pub fn all_names<C: FromIterator<Name>>(snapshot: &Snapshot) -> crate::Result<C> {
    snapshot.items().map(|item| Ok(item?.name)).collect()
}

/// The stored item that an argument means: by its very name, or by any path to its file.
pub fn item_name(snapshot: &Snapshot, given: &Path) -> crate::Result<Name> {
    for name in Name::spellings(given).into_iter().map(Name::from) {
        if snapshot.item(&name)?.is_some() {
            return Ok(name);
        }
    }
    Err(Error::UnknownName(given.into()))
}
