//! The files and folders that a caller wants left out.

use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobSet};

use super::IngestError;

/// What an ingest does not look at.
pub(super) struct Exclusions {
    globs: GlobSet,
    store: Option<PathBuf>,
}

impl Exclusions {
    /// A glob that is not absolute matches the end of a path. The store is always left out.
    pub(super) fn new(globs: &[String], store: &Path) -> Result<Exclusions, IngestError> {
        let refuse = |glob: &str, error: globset::Error| IngestError::Glob {
            glob: glob.into(),
            cause: error.kind().to_string(),
        };
        let mut set = GlobSet::builder();
        for glob in globs {
            let bare = glob.trim_start_matches("./").trim_end_matches('/');
            let whole = if Path::new(bare).has_root() { bare.into() } else { format!("**/{bare}") };
            set.add(GlobBuilder::new(&whole).literal_separator(true).build().map_err(|it| refuse(glob, it))?);
        }
        let globs = set.build().map_err(|error| refuse(&globs.join(" "), error))?;
        Ok(Exclusions { globs, store: store.canonicalize().ok() })
    }

    /// For an absolute path whose folder is not left out.
    pub(super) fn covers(&self, path: &Path) -> bool {
        self.store.as_ref().is_some_and(|store| store.as_os_str() == path.as_os_str())
            || (!self.globs.is_empty() && self.globs.is_match(path))
    }

    /// For a path that the caller gave, and its absolute form. The folders that the caller spelled out count too,
    /// so that a list of files gives what their folder would.
    pub(super) fn covers_given(&self, given: &Path, path: &Path) -> bool {
        self.store.as_ref().is_some_and(|store| path.starts_with(store))
            || path.ancestors().take(given.iter().count()).any(|part| self.covers(part))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_glob_matches_the_end_of_a_path() {
        let covers = |glob: &str| {
            Exclusions::new(&[glob.into()], "none".as_ref()).unwrap().covers("/tmp/crawl/old/a.gif".as_ref())
        };
        for glob in ["*.gif", "a.{gif,png}", "old/*", "./crawl/**", "*/old/*", "/tmp/*/old/a.gif"] {
            assert!(covers(glob), "{glob}");
        }
        for glob in ["*tmp*", "gif", "crawl/*", "/old/a.gif"] {
            assert!(!covers(glob), "{glob}");
        }
    }
}
