//! The list of redundant files. People delete what it says, so it has only names that can be read back exactly.

use std::io;

use serde::Serialize;

use super::{json, sheet, text};
use crate::{Finding, Name, Withheld};

/// How the list is written.
#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
pub enum Format {
    Json,
    Text,
    Null,
    Csv,
}

/// A file that can go.
pub struct Listed {
    pub name: Name,
    keep: Name,
    pub size_bytes: u64,
}

/// A file that has to stay.
pub struct Unlisted {
    pub name: Name,
    pub reason: String,
    /// Whether it could not be checked.
    pub is_failure: bool,
}

#[derive(Serialize)]
pub struct ListedJson {
    name: String,
    keep: String,
    size_bytes: u64,
}

impl From<&Listed> for ListedJson {
    fn from(file: &Listed) -> ListedJson {
        ListedJson { name: file.name.to_string(), keep: file.keep.to_string(), size_bytes: file.size_bytes }
    }
}

/// Parts the findings into the files that each of these formats can list, and the rest.
pub fn part(findings: Vec<Finding>, formats: &[Format]) -> (Vec<Listed>, Vec<Unlisted>) {
    let (mut listed, mut unlisted) = (Vec::new(), Vec::new());
    for Finding { item, kept, outcome, .. } in findings {
        let is_failure = matches!(outcome, Err(Withheld::Unchecked(_)));
        let reason = match outcome.map(Name::from) {
            Ok(name) if formats.iter().all(|format| format.is_exact(&name)) => {
                let size_bytes = item.facts.map_or(0, |facts| facts.size_bytes);
                listed.push(Listed { name, keep: kept, size_bytes });
                continue;
            }
            Ok(_) => "its name can only be listed with -0".into(),
            Err(reason) => text::plain(reason),
        };
        unlisted.push(Unlisted { name: item.name, reason, is_failure });
    }
    (listed, unlisted)
}

impl Format {
    /// The header, if it has one, and a row for each file.
    pub fn rows(self, files: &[Listed]) -> impl Iterator<Item = io::Result<Vec<u8>>> {
        let header = (self == Format::Csv).then(|| sheet::row(["name", "keep", "size_bytes"]));
        header.into_iter().chain(files.iter().map(move |file| self.row(file)))
    }

    fn row(self, file: &Listed) -> io::Result<Vec<u8>> {
        match self {
            Format::Json => Ok((json::text(&ListedJson::from(file))? + "\n").into()),
            Format::Text => Ok([file.name.as_bytes(), b"\n"].concat()),
            Format::Null => Ok([file.name.as_bytes(), b"\0"].concat()),
            Format::Csv => {
                sheet::row([file.name.to_text(), file.keep.to_text(), file.size_bytes.to_string()])
            }
        }
    }

    fn is_exact(self, name: &Name) -> bool {
        match self {
            Format::Json => str::from_utf8(name.as_bytes()).is_ok(),
            Format::Text => !name.to_string().contains(text::is_unprintable),
            Format::Null => true,
            Format::Csv => text::name(name).as_bytes() == name.as_bytes(),
        }
    }
}
