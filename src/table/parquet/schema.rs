//! What the columns of a Parquet file hold.

use parquet::basic::{ConvertedType, LogicalType, TimeUnit, Type};
use parquet::file::metadata::ParquetMetaData;
use parquet::file::statistics::Statistics;
use parquet::schema::types::ColumnDescriptor;
use serde_json::Value;

use crate::points::Element;
use crate::table::roles::{Column, Kind};
use crate::table::vocabulary::is_usual_name;

const DAY_S: f64 = 86_400.0;

pub(super) struct Schema {
    pub(super) columns: Vec<Column>,
    pub(super) leaves: Vec<Leaf>,
}

/// How the values of one column become numbers.
#[derive(Clone, Copy)]
pub(super) struct Leaf {
    /// What a stored number is divided by: a power of ten for a decimal, the units in a second for a time.
    pub(super) divisor: f64,
    pub(super) is_unsigned: bool,
    pub(super) is_decimal: bool,
    pub(super) element: Element,
}

impl Schema {
    pub(super) fn of(file: &ParquetMetaData) -> Schema {
        let pandas: Value =
            note(file, "pandas").and_then(|it| serde_json::from_str(it).ok()).unwrap_or_default();
        let descriptions = file.file_metadata().schema_descr().columns().iter().enumerate();
        let (columns, leaves) =
            descriptions.map(|(place, column)| describe(column, &pandas, has_fractions(file, place))).unzip();
        Schema { columns, leaves }
    }

    /// The smallest element that holds all these columns.
    pub(super) fn element(&self, places: &[usize]) -> Element {
        let elements = places.iter().map(|&place| self.leaves[place].element);
        elements.reduce(|a, b| if a == b { a } else { Element::F32 }).unwrap_or(Element::F32)
    }
}

/// What the program that wrote the file noted under this key.
pub(super) fn note<'a>(file: &'a ParquetMetaData, key: &str) -> Option<&'a str> {
    file.file_metadata().key_value_metadata()?.iter().find(|entry| entry.key == key)?.value.as_deref()
}

/// Going by the least and the greatest number of each group of rows.
fn has_fractions(file: &ParquetMetaData, place: usize) -> bool {
    let bounds = file.row_groups().iter().flat_map(|group| match group.column(place).statistics() {
        Some(Statistics::Float(it)) => [it.min_opt(), it.max_opt()].map(|it| it.copied().map(f64::from)),
        Some(Statistics::Double(it)) => [it.min_opt().copied(), it.max_opt().copied()],
        _ => [None; 2],
    });
    bounds.flatten().any(|bound| bound.fract().abs() > 0.0)
}

fn describe(column: &ColumnDescriptor, pandas: &Value, has_fractions: bool) -> (Column, Leaf) {
    let is_list = column.max_rep_level() > 0;
    let name = if is_list { column.path().parts()[0].clone() } else { column.path().string() };
    let (logical, converted) = (column.logical_type_ref(), column.converted_type());
    let per_second = match logical {
        Some(LogicalType::Timestamp(time) | LogicalType::Time(time)) => Some(match time.unit {
            TimeUnit::MILLIS => 1e3,
            TimeUnit::MICROS => 1e6,
            TimeUnit::NANOS => 1e9,
        }),
        Some(LogicalType::Date) => Some(DAY_S.recip()),
        _ if column.physical_type() == Type::INT96 => Some(1e9),
        _ => duration_units(&name, pandas),
    };
    let element = match (logical, converted) {
        (Some(LogicalType::Float16), _) => Element::F16,
        (_, ConvertedType::INT_8) => Element::I8,
        _ => Element::F32,
    };
    let is_decimal = converted == ConvertedType::DECIMAL;
    let is_bytes = matches!(column.physical_type(), Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY);
    let is_text = is_bytes && !is_decimal && element != Element::F16;
    let is_index =
        pandas["index_columns"].as_array().is_some_and(|names| names.iter().any(|index| *index == *name));
    let kind = match per_second {
        _ if is_text && is_index => Kind::Key,
        _ if is_text => Kind::Text,
        _ if is_list => Kind::List,
        Some(_) => Kind::Time,
        None if is_index && is_usual_name(&name) => Kind::Index,
        None if is_index => Kind::Key,
        None if has_fractions => Kind::Fraction,
        None => Kind::Number,
    };
    let divisor = per_second.unwrap_or(if is_decimal { 10f64.powi(column.type_scale()) } else { 1.0 });
    let is_unsigned = matches!(converted, ConvertedType::UINT_32 | ConvertedType::UINT_64);
    (Column { name: Some(name), kind }, Leaf { divisor, is_unsigned, is_decimal, element })
}

/// Parquet has no type for a duration, so only pandas' notes tell one from a whole number.
fn duration_units(name: &str, pandas: &Value) -> Option<f64> {
    let column = pandas["columns"].as_array()?.iter().find(|column| column["field_name"] == name)?;
    match column["numpy_type"].as_str()?.strip_prefix("timedelta64")? {
        "[s]" => Some(1.0),
        "[ms]" => Some(1e3),
        "[us]" => Some(1e6),
        _ => Some(1e9),
    }
}
