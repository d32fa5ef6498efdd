//! A sheet as an `.npz` file, with an array for each column.

use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};
use std::path::Path;

use npyz::{DType, WriteOptions, WriterBuilder};
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use super::Stop;
use super::sheet::{Number, Sheet};
use crate::points::Element;
use crate::table::legend::LEGEND_KEY;

/// An array starts with its shape, so numbers wait in nameless files in `folder` until all rows are counted.
pub(super) fn write(sheet: Sheet, file: &File, folder: &Path) -> Result<usize, Stop> {
    let spools = sheet.fields.iter().map(|_| tempfile::tempfile_in(folder).map(BufWriter::new));
    let mut spools = spools.collect::<io::Result<Vec<_>>>()?;
    let mut runs = Vec::new();
    for run in sheet.runs {
        let run = run?;
        spools.iter_mut().zip(&run.numbers).try_for_each(|(spool, bytes)| spool.write_all(bytes))?;
        runs.push((run.rows, run.texts));
    }
    let rows: usize = runs.iter().map(|(rows, _)| rows).sum();

    let mut zip = ZipWriter::new(BufWriter::new(file));
    let options = SimpleFileOptions::default().large_file(true);
    for (place, [name, _]) in sheet.texts.iter().enumerate() {
        write_texts(&mut zip, name, runs.iter().map(|(rows, texts)| (*rows, &*texts[place])))?;
    }
    if let Some(legend) = &sheet.legend {
        write_texts(&mut zip, LEGEND_KEY, [(1, &**legend)].into_iter())?;
    }
    for (field, spool) in sheet.fields.iter().zip(spools) {
        // Floats hardly shrink.
        zip.start_file(
            format!("{}.npy", field.names[0]),
            options.compression_method(CompressionMethod::Stored),
        )?;
        let kind = match field.number {
            Number::Of(Element::F32) => "<f4",
            Number::Of(Element::F16) => "<f2",
            Number::Of(Element::I8) => "|i1",
            Number::U32 => "<u4",
        };
        write_header(&mut zip, kind, &[rows].into_iter().chain(field.width).collect::<Vec<_>>())?;
        let mut spool = spool.into_inner().map_err(io::Error::from)?;
        spool.rewind()?;
        io::copy(&mut spool, &mut zip)?;
    }
    zip.finish()?.flush()?;
    Ok(rows)
}

/// An array of texts, each repeated for its count of rows.
fn write_texts<'a>(
    zip: &mut ZipWriter<BufWriter<&File>>,
    name: &str,
    runs: impl Iterator<Item = (usize, &'a str)> + Clone,
) -> Result<(), Stop> {
    let letters = runs.clone().map(|(_, text)| text.chars().count()).fold(1, usize::max);
    let options = SimpleFileOptions::default().large_file(true).compression_level(Some(1));
    zip.start_file(format!("{name}.npy"), options)?;
    write_header(&mut *zip, &format!("<U{letters}"), &[runs.clone().map(|(rows, _)| rows).sum()])?;
    for (rows, text) in runs {
        let mut cell: Vec<u32> = text.chars().map(u32::from).collect();
        cell.resize(letters, 0);
        (0..rows).try_for_each(|_| zip.write_all(bytemuck::cast_slice(&cell)))?;
    }
    Ok(())
}

fn write_header(to: impl Write, kind: &str, shape: &[usize]) -> io::Result<()> {
    let kind = DType::new_scalar(kind.parse().map_err(io::Error::other)?);
    let shape: Vec<u64> = shape.iter().map(|&len| len as u64).collect();
    WriteOptions::new_header_only().dtype(kind).shape(&shape).writer(to).write_header_only().map(drop)
}
