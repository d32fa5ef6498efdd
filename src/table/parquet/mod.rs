//! A Parquet file: a column for each coordinate, or one of lists.

mod cells;
mod schema;

use std::fs::File;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};

use self::cells::Cells;
use self::schema::{Schema, note};
use super::SetReader;
use super::collector::{Collector, Row};
use super::error::{Fault, Result, flaw};
use super::legend::{LEGEND_KEY, Legend};
use super::roles::{Roles, describe};

impl From<ParquetError> for Fault {
    fn from(error: ParquetError) -> Fault {
        match error.to_string() {
            cause if cause.contains("brotli") => {
                flaw!("is compressed with Brotli; save it with Snappy or zstd")
            }
            cause => Fault::damaged(cause),
        }
    }
}

pub(super) fn read(file: File, options: &SetReader, sets: &mut Collector) -> Result<()> {
    // The decoder asserts some things about its input.
    catch_unwind(AssertUnwindSafe(|| read_groups(file, options, sets)))
        .map_err(|_| Fault::damaged("a malformed page"))?
}

fn read_groups(file: File, options: &SetReader, sets: &mut Collector) -> Result<()> {
    let file = SerializedFileReader::new(file)?;
    let schema = Schema::of(file.metadata());
    let roles = Roles::assign(&schema.columns, options)?;
    sets.element = schema.element(&roles.coordinates);
    sets.legend = note(file.metadata(), LEGEND_KEY).map(Legend::parse).transpose()?.unwrap_or_default();
    if roles.coordinates.len() > 1 {
        sets.legend.coordinates = roles.names(&schema.columns, options);
    }
    let mut rows_read = 0;
    for group in 0..file.num_row_groups() {
        read_group(&*file.get_row_group(group)?, &schema, &roles, &mut rows_read, sets)?;
    }
    roles.confirm(&schema.columns, options, sets)
}

fn read_group(
    group: &dyn RowGroupReader,
    schema: &Schema,
    roles: &Roles,
    rows_read: &mut usize,
    sets: &mut Collector,
) -> Result<()> {
    let column = |place| describe(&schema.columns, place);
    let open =
        |place| Cells::open(group, place, schema.leaves[place]).map_err(|fault| fault.at(column(place)));
    let mut coordinates = roles.coordinates.iter().copied().map(open).collect::<Result<Vec<_>>>()?;
    let [id, time, label] = [roles.id, roles.time, roles.label].map(|place| place.map(open).transpose());
    let mut others = [id?, time?, label?];
    let mut point = Vec::new();
    loop {
        let mut counts =
            coordinates.iter_mut().chain(others.iter_mut().flatten()).map(|cells| cells.advance(sets.budget));
        let count = counts.next().transpose()?.unwrap_or(0);
        if counts.map(|other| Ok(other? != count)).collect::<Result<Vec<_>>>()?.contains(&true) {
            return Err(Fault::damaged("its columns differ in length"));
        }
        if count == 0 {
            return Ok(());
        }
        for row in 0..count {
            point.clear();
            for cells in &coordinates {
                match cells.numbers(row) {
                    &[number] => point.push(number),
                    list => point.extend_from_slice(list),
                }
            }
            let [id, time, label] = &others;
            let [id, label] = [id, label].map(|cells| cells.as_ref().map(|cells| cells.text(row)));
            let time_s = time.as_ref().map(|cells| cells.time(row) / roles.per_second);
            let owner = |at| {
                let owners = roles.coordinates.iter().zip(&coordinates);
                let mut owners =
                    owners.flat_map(|(&place, cells)| cells.numbers(row).iter().map(move |_| place));
                owners.nth(at).map(column).unwrap_or_default()
            };
            sets.push(&Row { point: &point, id: id.as_deref(), time_s, label: label.as_deref() }, owner)
                .map_err(|fault| fault.at(format_args!("row [{}]", *rows_read + row)))?;
        }
        *rows_read += count;
    }
}
