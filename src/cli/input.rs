//! Files that are given to be compared or looked for: videos, or tables of points.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use rayon::prelude::*;

use crate::cli::arguments::Decoding;
use crate::cli::exit::Result;
use crate::present::options::one_of;
use crate::{Content, Coordinates, DecimalMark, DecodeError, Descriptor, Name, NamedSet, SetReader, Space};

/// What one file holds, or why it cannot be read. The reason does not name the file.
pub type Contents = std::result::Result<Vec<(Name, Content)>, String>;

/// How files are read.
#[derive(clap::Args)]
pub struct Input {
    /// How the frames of a video become points [default: the store's, or else structure]
    #[arg(long, value_name = "D", value_parser = one_of(Descriptor::ALL, Descriptor::name))]
    pub descriptor: Option<Descriptor>,

    #[command(flatten)]
    pub decoding: Decoding,

    #[command(flatten)]
    pub tables: Tables,
}

impl Input {
    /// Reads files in parallel. Only what stops them all, such as a missing ffmpeg, is an error.
    ///
    /// With a store's space they are read as its kind of item. With none, each is read as what it is.
    /// Columns are put in the order of a store's coordinates, or with none, in that of the first file.
    pub fn read(
        &self,
        paths: &[PathBuf],
        space: Option<&Space>,
        stored: Option<&Coordinates>,
    ) -> Result<Vec<Contents>> {
        let descriptor = self.descriptor.or_else(|| space.and_then(Descriptor::of));
        let is_table =
            |path: &PathBuf| descriptor.is_none() && (space.is_some() || SetReader::recognizes(path));
        let are_tables: Vec<bool> = paths.iter().map(is_table).collect();
        let of_kind = |wanted: bool| -> Vec<PathBuf> {
            paths
                .iter()
                .zip(&are_tables)
                .filter(|(_, is)| **is == wanted)
                .map(|(path, _)| path.clone())
                .collect()
        };
        let (tables, mut known) = (of_kind(true), Coordinates::default());
        let sets: Vec<_> = tables.par_iter().map(|path| self.sets(path, space)).collect();
        let mut sets = tables
            .iter()
            .zip(sets)
            .map(|(path, sets)| arranged(path, sets?, stored.cloned().as_mut().unwrap_or(&mut known)));
        let mut videos = self.videos(&of_kind(false), descriptor.unwrap_or_default())?.into_iter();
        Ok(are_tables
            .iter()
            .filter_map(|&is_table| if is_table { sets.next() } else { videos.next() })
            .collect())
    }

    fn videos(&self, paths: &[PathBuf], descriptor: Descriptor) -> Result<Vec<Contents>> {
        let videos = paths.iter().zip(self.decoding.extractor().descriptor(descriptor).from_paths(paths));
        let contents = videos.map(|(path, video)| match video {
            Err(error @ DecodeError::NoFfmpeg { .. }) => Err(error.into()),
            Err(error) => Ok(Err(error.to_string())),
            Ok(video) => Ok(Ok(vec![(Name::of_file(path), video.into())])),
        });
        contents.collect()
    }

    fn sets(&self, path: &Path, space: Option<&Space>) -> std::result::Result<Vec<NamedSet>, String> {
        let reader = space.into_iter().fold(self.tables.reader(), SetReader::query_space);
        reader.read(path).map_err(|error| error.reason())
    }
}

fn arranged(path: &Path, mut sets: Vec<NamedSet>, known: &mut Coordinates) -> Contents {
    let (file, legend) = (Name::of_file(path), sets.first().map(|it| it.legend.clone()).unwrap_or_default());
    known.arrange(&legend.coordinates, sets.iter_mut().map(|it| &mut it.set)).map_err(|it| it.to_string())?;
    Ok(sets.into_iter().map(|named| (named.name(&file), named.set.into())).collect())
}

/// How tables of points are read.
#[derive(clap::Args)]
#[command(
    next_help_heading = "Tables of points (a column is a name, a position from 1, or a range such as 2-4)"
)]
pub struct Tables {
    /// The column that says which set a row belongs to [default: id, video_id, name and the like]
    #[arg(long, value_name = "COLUMN")]
    id_column: Option<String>,

    /// The column of times [default: time, t, timestamp and the like]
    #[arg(long, value_name = "COLUMN")]
    time_column: Option<String>,

    /// The coordinates, such as x,y,z [default: all but ids, times, labels and indexes]
    #[arg(long, value_name = "COLUMNS", value_delimiter = ',')]
    columns: Vec<String>,

    /// Leave a column out; can be repeated
    #[arg(long, value_name = "COLUMN")]
    ignore_column: Vec<String>,

    /// The character between cells, or tab or blank [default: as the file shows]
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter)]
    delimiter: Option<u8>,

    /// The decimal mark [default: as the file shows]
    #[arg(long, value_name = "MARK", value_parser = one_of(DecimalMark::ALL, DecimalMark::name))]
    decimal: Option<DecimalMark>,

    /// Whether a row names the columns [default: as the file shows]
    #[arg(long, value_name = "WHETHER", value_parser = PossibleValuesParser::new(["yes", "no"]).map(|it| it == "yes"))]
    header: Option<bool>,
}

impl Tables {
    pub fn reader(&self) -> SetReader {
        let reader = SetReader::new().columns(&self.columns);
        let reader = self.id_column.iter().fold(reader, SetReader::id_column);
        let reader = self.time_column.iter().fold(reader, SetReader::time_column);
        let reader = self.ignore_column.iter().fold(reader, SetReader::ignore_column);
        let reader = self.delimiter.into_iter().fold(reader, SetReader::delimiter);
        let reader = self.decimal.into_iter().fold(reader, SetReader::decimal);
        self.header.into_iter().fold(reader, SetReader::header)
    }
}

fn delimiter(text: &str) -> Result<u8> {
    match text.as_bytes() {
        b"tab" | br"\t" => Ok(b'\t'),
        b"blank" | b"space" => Ok(b' '),
        &[delimiter] => Ok(delimiter),
        _ => Err("give one character, tab or blank".into()),
    }
}
