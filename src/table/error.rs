//! Why a file gave no point sets.

use std::path::{Path, PathBuf};
use std::{fmt, io};

use crate::db::Cause;

/// Cells are quoted in messages up to this many characters.
const QUOTED_CHARACTERS: usize = 40;

pub(super) type Result<T> = std::result::Result<T, Fault>;

/// Why a file gave no point sets. The message names the file, the line or row, and the cause.
#[derive(Debug, thiserror::Error)]
#[error("{}: {fault}", path.display())]
pub struct TableError {
    pub(super) path: PathBuf,
    pub(super) fault: Fault,
    /// Whether the file seems to hold something else, such as prose or labels, rather than points with a flaw.
    pub(super) is_not_points: bool,
}

impl TableError {
    /// The file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The message without the file's name.
    pub fn reason(&self) -> String {
        self.fault.to_string()
    }

    /// The kind of reason.
    pub fn cause(&self) -> Cause {
        match self.fault {
            _ if self.is_not_points => Cause::OtherKind,
            Fault::Io(_) => Cause::Unreadable,
            _ => Cause::Damaged,
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Fault {
    #[error("holds no points: {0}")]
    NotPoints(&'static str),
    #[error("is empty; give at least one row of numbers")]
    Empty,
    #[error("{0}")]
    Flawed(String),
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Fault {
    /// Says where in the file the flaw is.
    pub(super) fn at(self, place: impl fmt::Display) -> Fault {
        match self {
            Fault::Flawed(cause) => Fault::Flawed(format!("{place}: {cause}")),
            other => other,
        }
    }

    /// A library's complaint about the bytes.
    pub(super) fn damaged(cause: impl fmt::Display) -> Fault {
        flaw!(
            "is damaged or cut off ({}); save it again",
            shortened(&cause.to_string(), 4 * QUOTED_CHARACTERS)
        )
    }
}

/// A [`Fault::Flawed`], from the arguments of `format!`.
macro_rules! flaw {
    ($($message:tt)*) => { $crate::table::error::Fault::Flawed(format!($($message)*)) };
}
pub(super) use flaw;

/// Text from the file, to go into a message.
pub(super) fn quoted(text: &str) -> String {
    format!("`{}`", shortened(text, QUOTED_CHARACTERS))
}

fn shortened(text: &str, characters: usize) -> String {
    text.char_indices().nth(characters).map_or(text.into(), |(end, _)| format!("{}…", &text[..end]))
}
