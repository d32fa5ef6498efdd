//! The public way to read point sets from files.

use std::fs::File;
use std::io::{Read, Seek};
use std::path::{Path, PathBuf};

use super::collector::Collector;
use super::error::{Fault, Result};
use super::format::{Format, decode, has_table_extension, is_meant_as_points, open, refuse_nul};
use super::limits::Budget;
use super::{DecimalMark, NamedSet, TableError, npy, npz, parquet, text, uea};
use crate::points::{Element, Space};

/// Reads point sets from CSV and other text tables, `.npy`, `.npz`, Parquet and UEA `.ts` files.
///
/// A row is a point. A table with an id column holds many sets. Ids, times, labels and indexes are known by their
/// usual names, and a file that could be read in two ways is refused. A column is given by its name in the header,
/// by its position from 1, or as a range such as `2-4`. Messages name the settings as the `simdb` tool does.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("strokes.csv");
/// std::fs::write(&path, "id;time;x;y\nup;0;0,5;1\nup;0,1;0,5;2\nflat;0;3;0\n")?;
///
/// let sets = simdb::SetReader::new().read(&path)?;
/// assert_eq!(sets[0].member.as_deref(), Some("up"));
/// assert_eq!(sets[0].set.floats().numbers(), [0.5, 1.0, 0.5, 2.0]);
/// assert_eq!(sets[0].set.times(), Some(&[0.0, 0.1][..]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct SetReader {
    pub(super) id_column: Option<String>,
    pub(super) time_column: Option<String>,
    pub(super) columns: Vec<String>,
    pub(super) ignored_columns: Vec<String>,
    pub(super) delimiter: Option<u8>,
    pub(super) decimal: Option<DecimalMark>,
    pub(super) header: Option<bool>,
    space: Option<Space>,
}

impl SetReader {
    /// A reader that takes everything from the file. Arrays of `f16` and `i8` stay so, and all else becomes `f32`.
    pub fn new() -> SetReader {
        SetReader::default()
    }

    /// Gives sets for a store of this space: refuses another dimension, and converts the numbers as
    /// [`PointSet::into_element`](crate::PointSet::into_element) does.
    pub fn space(self, space: Space) -> SetReader {
        SetReader { space: Some(space), ..self }
    }

    /// Gives queries for a store of this space. They stay `f32`, since a search rounds its query itself.
    pub fn query_space(self, space: &Space) -> SetReader {
        self.space(Space { element: Element::F32, ..space.clone() })
    }

    /// The column that says which set a row belongs to. In an `.npz` file, the array.
    pub fn id_column(self, column: impl Into<String>) -> SetReader {
        SetReader { id_column: Some(column.into()), ..self }
    }

    /// The column of times: seconds, unless its name ends in another unit. In an `.npz` file, the array.
    pub fn time_column(self, column: impl Into<String>) -> SetReader {
        SetReader { time_column: Some(column.into()), ..self }
    }

    /// The coordinates in their order, rather than all columns that are nothing else. In an `.npz` file, the array.
    pub fn columns(self, columns: impl IntoIterator<Item = impl Into<String>>) -> SetReader {
        SetReader { columns: columns.into_iter().map(Into::into).collect(), ..self }
    }

    /// Leaves a column out. Can be called again.
    pub fn ignore_column(mut self, column: impl Into<String>) -> SetReader {
        self.ignored_columns.push(column.into());
        self
    }

    /// The character between the cells of text. A space stands for any run of spaces and tabs.
    pub fn delimiter(self, delimiter: u8) -> SetReader {
        SetReader { delimiter: Some(delimiter), ..self }
    }

    /// What comes before the fraction of a number in text.
    pub fn decimal(self, mark: DecimalMark) -> SetReader {
        SetReader { decimal: Some(mark), ..self }
    }

    /// Whether text has a row of column names.
    pub fn header(self, has_header: bool) -> SetReader {
        SetReader { header: Some(has_header), ..self }
    }

    /// Whether a file is one for this reader, rather than a video or something else. It looks at the first bytes,
    /// since `.ts` is both. Text also needs a table's usual ending, or to be mostly numbers.
    pub fn recognizes(path: impl AsRef<Path>) -> bool {
        match Format::of_path(path.as_ref()) {
            Ok(Format::Text { is_numeric }) => is_numeric || has_table_extension(path.as_ref()),
            Err(Fault::Flawed(_)) => has_table_extension(path.as_ref()),
            format => format.is_ok(),
        }
    }

    /// Whether a file's name says that it is a table, whatever its bytes are.
    #[cfg(feature = "ffmpeg")]
    pub(crate) fn is_called_table(path: &Path) -> bool {
        super::format::is_called_table(path)
    }

    /// All sets of a file, at least one, in the order in which they first appear.
    pub fn read(&self, path: impl AsRef<Path>) -> std::result::Result<Vec<NamedSet>, TableError> {
        let path = path.as_ref();
        open(path).and_then(|file| self.read_sets(file)).map_err(|fault| {
            let is_not_points = match fault {
                Fault::Empty | Fault::Flawed(_) => !is_meant_as_points(path),
                Fault::NotPoints(_) => true,
                Fault::Io(_) => false,
            };
            TableError { path: path.into(), fault, is_not_points }
        })
    }

    /// Like [`read`](Self::read), for a file that is open already and need have no name, such as an upload.
    pub fn read_file(&self, file: File) -> std::result::Result<Vec<NamedSet>, TableError> {
        self.read_sets(file).map_err(|fault| {
            let is_not_points = matches!(fault, Fault::NotPoints(_));
            TableError { path: PathBuf::from("the table"), fault, is_not_points }
        })
    }

    fn read_sets(&self, mut file: File) -> Result<Vec<NamedSet>> {
        file.rewind()?;
        let format = Format::of_file(&file)?;
        file.rewind()?;
        let mut sets = Collector::new(self.space.as_ref(), Budget::for_file(file.metadata()?.len())?);
        let bytes = |mut file: File| {
            let mut bytes = Vec::new();
            file.read_to_end(&mut bytes).map(|_| bytes)
        };
        match format {
            Format::Npy => npy::read(bytes(file)?, self, &mut sets)?,
            Format::Npz => npz::read(file, self, &mut sets)?,
            Format::Parquet => parquet::read(file, self, &mut sets)?,
            Format::Text { .. } => {
                let bytes = bytes(file)?;
                let text = decode(&bytes);
                refuse_nul(&text)?;
                if uea::is_uea(&text) {
                    uea::read(&text, &mut sets)?;
                } else {
                    text::read(&text, self, &mut sets)?;
                }
            }
        }
        sets.finish()
    }
}
