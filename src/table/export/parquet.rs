//! A sheet as a Parquet file.

use std::fs::File;
use std::sync::Arc;

use parquet::basic::Compression;
use parquet::data_type::{ByteArray, ByteArrayType, DataType, FixedLenByteArrayType, FloatType, Int32Type};
use parquet::errors::{ParquetError, Result};
use parquet::file::metadata::KeyValue;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedFileWriter, SerializedRowGroupWriter};
use parquet::schema::parser::parse_message_type;

use super::Stop;
use super::sheet::{Field, Number, Run, Sheet};
use crate::points::Element;
use crate::table::legend::LEGEND_KEY;

/// The rows of a group wait in memory until they take about this much.
const GROUP_BYTES: usize = 64 << 20;

type Group<'a, 'file> = SerializedRowGroupWriter<'a, &'file File>;

pub(super) fn write(sheet: Sheet, file: &File) -> Result<usize, Stop> {
    let texts = sheet.texts.iter().map(|[_, name]| format!("required binary {name} (STRING);"));
    let columns: String = texts.chain(sheet.fields.iter().map(declaration)).collect();
    let schema = parse_message_type(&format!("message simdb {{ {columns} }}"))?;
    let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
    let mut writer = SerializedFileWriter::new(file, Arc::new(schema), Arc::new(properties))?;
    if let Some(legend) = sheet.legend {
        writer.append_key_value_metadata(KeyValue::new(LEGEND_KEY.into(), legend));
    }

    let (mut runs, mut rows) = (sheet.runs.peekable(), 0);
    while runs.peek().is_some() {
        let (mut waiting, mut waiting_bytes) = (Vec::new(), 0);
        while let Some(run) = runs.next_if(|_| waiting_bytes < GROUP_BYTES).transpose()? {
            waiting_bytes +=
                run.numbers.iter().map(Vec::len).chain(run.texts.iter().map(String::len)).sum::<usize>();
            rows += run.rows;
            waiting.push(run);
        }
        let mut group = writer.next_row_group()?;
        for place in 0..sheet.texts.len() {
            let cells = |run: &Run| vec![ByteArray::from(run.texts[place].as_str()); run.rows];
            write_column::<ByteArrayType>(&mut group, None, waiting.iter().map(cells))?;
        }
        for (place, field) in sheet.fields.iter().enumerate() {
            write_numbers(&mut group, field, waiting.iter().map(|run| &run.numbers[place][..]))?;
        }
        group.close()?;
    }
    writer.close()?;
    Ok(rows)
}

fn declaration(&Field { names: [_, name], number, width }: &Field) -> String {
    let (physical, logical) = match number {
        Number::Of(Element::F32) => ("float", ""),
        Number::Of(Element::F16) => ("fixed_len_byte_array(2)", "(FLOAT16)"),
        Number::Of(Element::I8) => ("int32", "(INTEGER(8,true))"),
        Number::U32 => ("int32", "(INTEGER(32,false))"),
    };
    match width {
        None => format!("required {physical} {name} {logical};"),
        Some(_) => format!(
            "required group {name} (LIST) {{ repeated group list {{ required {physical} element {logical}; }} }}"
        ),
    }
}

fn write_numbers<'a>(group: &mut Group, field: &Field, runs: impl Iterator<Item = &'a [u8]>) -> Result<()> {
    fn each<const N: usize, T>(convert: fn([u8; N]) -> T) -> impl Fn(&[u8]) -> Vec<T> {
        move |bytes| bytes.as_chunks().0.iter().copied().map(convert).collect()
    }
    let width = field.width;
    match field.number {
        Number::Of(Element::F32) => {
            write_column::<FloatType>(group, width, runs.map(each(f32::from_le_bytes)))
        }
        Number::Of(Element::F16) => write_column::<FixedLenByteArrayType>(
            group,
            width,
            runs.map(each(|half: [u8; 2]| half.to_vec().into())),
        ),
        Number::Of(Element::I8) => {
            write_column::<Int32Type>(group, width, runs.map(each(|byte| i8::from_le_bytes(byte).into())))
        }
        Number::U32 => write_column::<Int32Type>(group, width, runs.map(each(i32::from_le_bytes))),
    }
}

fn write_column<T: DataType>(
    group: &mut Group,
    width: Option<usize>,
    runs: impl Iterator<Item = Vec<T::T>>,
) -> Result<()> {
    let mut column = group.next_column()?.ok_or_else(|| ParquetError::General("too few columns".into()))?;
    for values in runs {
        // Every value of a list is defined, and all but its first repeat.
        let definitions = width.map(|_| vec![1; values.len()]);
        let repetitions: Option<Vec<i16>> =
            width.map(|width| (0..values.len()).map(|at| (at % width > 0).into()).collect());
        column.typed::<T>().write_batch(&values, definitions.as_deref(), repetitions.as_deref())?;
    }
    column.close()
}
