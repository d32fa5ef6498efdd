//! Which kind of table a file is, going by its first bytes.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use super::error::{Fault, Result, flaw};
use super::text::line_at;

/// Enough to get past any title and comments to the numbers.
const HEAD_BYTES: u64 = 4096;

/// The endings of files that may hold points. `.ts` is also MPEG's.
const EXTENSIONS: &[&str] =
    &["csv", "dat", "npy", "npz", "parquet", "pq", "tab", "ts", "tsd", "tsv", "txt", "xyz"];

/// The endings of text that is a table whatever it holds.
const TABLE_EXTENSIONS: &[&str] = &["csv", "tsd", "tsv"];

/// simdb reads none of these, but whoever gives it one means a table.
#[cfg(feature = "ffmpeg")]
const WORKBOOK_EXTENSIONS: &[&str] = &["numbers", "ods", "xls", "xlsx"];

/// How the names start of files that lie beside data and tell of it.
const COMPANIONS: &[&str] = &["label", "licen", "manifest", "meta", "readme"];

/// Where the name of a zip file's first member starts.
const ZIP_NAME_OFFSET: usize = 30;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Format {
    Npy,
    Npz,
    Parquet,
    /// A table or UEA series. `is_numeric` says that digits are a good part of it.
    Text {
        is_numeric: bool,
    },
}

impl Format {
    pub(super) fn of_path(path: &Path) -> Result<Format> {
        Format::of_file(&open(path)?)
    }

    pub(super) fn of_file(file: &File) -> Result<Format> {
        let mut head = Vec::with_capacity(HEAD_BYTES as usize);
        file.take(HEAD_BYTES).read_to_end(&mut head)?;
        Format::of(&head)
    }

    /// Only text with a NUL in it is [`Fault::Flawed`].
    fn of(head: &[u8]) -> Result<Format> {
        match head {
            [0x93, b'N', b'U', b'M', b'P', b'Y', ..] => Ok(Format::Npy),
            [b'P', b'A', b'R', b'1', ..] => Ok(Format::Parquet),
            [b'P', b'K', 3, 4, ..] if starts_with_array(head) => Ok(Format::Npz),
            [b'P', b'K', 3, 4, ..] => {
                Err(Fault::NotPoints("it is a workbook or an archive; save the table as CSV"))
            }
            _ => {
                let text = decode(head);
                if is_binary(&text) {
                    return Err(Fault::NotPoints("it is not CSV or other text, .npy, .npz or Parquet"));
                }
                refuse_nul(&text)?;
                Ok(Format::Text {
                    is_numeric: 3 * text.bytes().filter(u8::is_ascii_digit).count() > text.len(),
                })
            }
        }
    }
}

/// NULs among plain text are damage, or UTF-16 without its mark.
fn is_binary(head: &str) -> bool {
    let is_control = |byte: u8| matches!(byte, 1..=31) && !b"\t\n\r\x1a".contains(&byte);
    head.contains('\0') && (head.bytes().any(is_control) || head.bytes().all(|byte| byte == 0))
}

pub(super) fn refuse_nul(text: &str) -> Result<()> {
    let Some(at) = text.find('\0') else { return Ok(()) };
    Err(flaw!("has a NUL byte, which no text has; remove it, or save the table as UTF-8")
        .at(line_at(text, at)))
}

pub(super) fn open(path: &Path) -> Result<File> {
    // Opening a named pipe would block.
    if !fs::metadata(path)?.is_file() {
        return Err(Fault::NotPoints("it is not a regular file"));
    }
    Ok(File::open(path)?)
}

fn starts_with_array(zip: &[u8]) -> bool {
    let Some(&[low, high, _, _]) = zip.get(ZIP_NAME_OFFSET - 4..ZIP_NAME_OFFSET) else { return false };
    let name = zip[ZIP_NAME_OFFSET..].get(..u16::from_le_bytes([low, high]).into());
    name.is_some_and(|name| name.ends_with(b".npy"))
}

pub(super) fn has_table_extension(path: &Path) -> bool {
    ends_in(path, EXTENSIONS)
}

#[cfg(feature = "ffmpeg")]
pub(super) fn is_called_table(path: &Path) -> bool {
    ends_in(path, TABLE_EXTENSIONS) || ends_in(path, WORKBOOK_EXTENSIONS)
}

/// Whether a file that could not be read is a flawed table of points, rather than notes or labels.
pub(super) fn is_meant_as_points(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_table = match Format::of_path(path) {
        Ok(Format::Text { is_numeric }) => {
            ends_in(path, if is_numeric { EXTENSIONS } else { TABLE_EXTENSIONS })
        }
        Err(Fault::Flawed(_)) => ends_in(path, TABLE_EXTENSIONS),
        _ => true,
    };
    is_table && !COMPANIONS.iter().any(|start| name.starts_with(start))
}

fn ends_in(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|ending| endings.iter().any(|known| ending.eq_ignore_ascii_case(known)))
}

/// UTF-8, or UTF-16 after its byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> std::borrow::Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}
