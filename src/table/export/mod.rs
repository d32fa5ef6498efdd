//! A store's points, signatures or edges as a file for NumPy or pandas.

mod npz;
mod parquet;
mod sheet;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use self::sheet::Sheet;
use crate::db::{Error, Snapshot};
use crate::points::named_choice;

named_choice! {
    /// What [`Snapshot::export`] writes. The names are those in `.npz`, and then in Parquet where they differ.
    pub enum Export as "export" {
        /// A row for each point: `video_ids` or `item_id`, `features` or `point`, and if any item has them,
        /// `timestamps` or `time` and `labels` or `label`. [`SetReader`](crate::SetReader) reads it back.
        Points = "points",
        /// A row for each item that is not blank: `item_id`, and the `rows` and `ranks` of its [`Snapshot::signature`].
        Signatures = "signatures",
        /// A row for each of [`Snapshot::edges`]: `a`, `b` and `distance`.
        Edges = "edges",
    }
}

/// Why nothing was exported.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum ExportError {
    /// The file's name does not say which format to write.
    #[error("cannot tell the format of {}; end its name in .npz or .parquet", .0.display())]
    Format(PathBuf),
    /// The file is there already, and stays as it is.
    #[error("{} exists, and simdb overwrites no file; remove it, or choose another name", .0.display())]
    Exists(PathBuf),
    /// The file cannot be written.
    #[error("cannot write {}: {}", .0.display(), .1)]
    Write(PathBuf, io::Error),
    /// The store cannot be read.
    #[error(transparent)]
    Db(#[from] Error),
}

/// Why a writer stopped.
#[derive(Debug, thiserror::Error)]
#[error(transparent)]
enum Stop {
    Db(#[from] Error),
    Io(#[from] io::Error),
    Zip(#[from] zip::result::ZipError),
    Parquet(#[from] ::parquet::errors::ParquetError),
}

impl Snapshot {
    /// Writes a new `.npz` or `.parquet` file, and counts its rows. A file that exists is never overwritten.
    ///
    /// ```
    /// use simdb::{Db, Export, PointSet, SetReader, Space};
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let path = folder.path().join("points.parquet");
    /// # let db = Db::create(folder.path().join("store"), Space::euclidean(2))?;
    /// let set = PointSet::from_rows(&[[0.0, 1.0], [2.0, 3.0]])?;
    /// let mut batch = db.write()?;
    /// batch.insert("a", set.clone())?;
    /// batch.commit()?;
    ///
    /// assert_eq!(db.read()?.export(Export::Points, &path)?, 2);
    /// assert_eq!(SetReader::new().read(&path)?[0].set, set);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn export(&self, what: Export, path: impl AsRef<Path>) -> Result<usize, ExportError> {
        self.export_until(what, path, || false)
    }

    /// Like [`Snapshot::export`]. Soon after `is_cancelled` says yes it ends with [`Error::Cancelled`], and leaves no file.
    pub fn export_until(
        &self,
        what: Export,
        path: impl AsRef<Path>,
        is_cancelled: impl Fn() -> bool,
    ) -> Result<usize, ExportError> {
        let path = path.as_ref();
        let is_npz = match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
            Some("npz") => true,
            Some("parquet" | "pq") => false,
            _ => return Err(ExportError::Format(path.into())),
        };
        let file = File::create_new(path).map_err(|cause| match cause.kind() {
            io::ErrorKind::AlreadyExists => ExportError::Exists(path.into()),
            _ => ExportError::Write(path.into(), cause),
        })?;
        let write = || {
            let sheet = Sheet::of(self, what)?;
            let runs = sheet.runs.map(|run| if is_cancelled() { Err(Error::Cancelled) } else { run });
            let sheet = Sheet { runs: Box::new(runs), ..sheet };
            let folder = path.with_file_name(".");
            let rows = if is_npz { npz::write(sheet, &file, &folder) } else { parquet::write(sheet, &file) }?;
            file.sync_all()?;
            Ok(rows)
        };
        write().inspect_err(|_| _ = fs::remove_file(path)).map_err(|stop| match stop {
            Stop::Db(error) => error.into(),
            other => ExportError::Write(path.into(), io::Error::other(other)),
        })
    }
}
