//! A thing to compare or to look for: a file, or one set of a file that has many.

use std::path::{Path, PathBuf};

use crate::cli::exit::Result;
use crate::cli::input::Contents;
use crate::present::text;
use crate::{Content, Name};

pub struct Operand<'a> {
    pub given: &'a Path,
    pub file: PathBuf,
    id: Option<String>,
}

impl<'a> Operand<'a> {
    /// A file's own name may have a `#` too, so the longest start that is a file wins.
    pub fn new(given: &'a Path) -> Operand<'a> {
        let bytes = given.as_os_str().as_encoded_bytes();
        let is_whole = given.exists();
        let marks = (0..bytes.len()).rev().filter(|&at| bytes[at] == b'#' && !is_whole);
        let mut parts = marks.map(|at| (Name::from(&bytes[..at]).to_path_buf(), &bytes[at + 1..]));
        match parts.find(|(file, _)| file.is_file()) {
            Some((file, id)) => Operand { given, file, id: Some(String::from_utf8_lossy(id).into()) },
            None => Operand { given, file: given.into(), id: None },
        }
    }

    /// A file that is missing is of neither kind.
    pub fn check(&self) -> Result {
        Ok(self
            .file
            .metadata()
            .map(drop)
            .map_err(|cause| self.error(format_args!("cannot read it: {cause}")))?)
    }

    /// The items that are meant, among those of the file.
    pub fn narrow(&self, contents: Contents) -> Contents {
        let mut items = contents?;
        let Some(id) = &self.id else { return Ok(items) };
        let wanted = Name::of_file(&self.file).member(id);
        match items.iter().position(|(name, _)| *name == wanted) {
            Some(place) => Ok(vec![items.swap_remove(place)]),
            None => Err(format!("it has no set with the id {id:?}; {}", self.advice(&items))),
        }
    }

    /// The one item that is meant.
    pub fn choose(&self, contents: Contents) -> Result<(Name, Content)> {
        let items = self.narrow(contents).map_err(|reason| self.error(reason))?;
        let [item] = <[_; 1]>::try_from(items).map_err(|items| {
            self.error(format_args!("it holds {}; {}", text::count(items.len(), "set"), self.advice(&items)))
        })?;
        Ok(item)
    }

    fn advice(&self, items: &[(Name, Content)]) -> String {
        let file = Name::of_file(&self.file);
        let suffix = items.first().and_then(|(name, _)| name.as_bytes().strip_prefix(file.as_bytes()));
        format!(
            "name one, as in {}{}",
            self.file.display(),
            String::from_utf8_lossy(suffix.unwrap_or_default())
        )
    }

    fn error(&self, cause: impl std::fmt::Display) -> String {
        text::plain(format_args!("{}: {cause}", self.file.display()))
    }
}
