//! One column of a Parquet file, decoded some rows at a time.

use std::borrow::Cow;

use half::f16;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::RowGroupReader;

use super::schema::Leaf;
use crate::points::Element;
use crate::table::error::{Fault, Result, flaw};
use crate::table::limits::Budget;
use crate::table::text::seconds_of;

/// Few enough that rows of wide embeddings stay in the cache.
const BATCH_ROWS: usize = 256;

pub(super) struct Cells {
    reader: ColumnReader,
    leaf: Leaf,
    levels: Levels,
    /// Each value of the batch, or NaN for a null or for text.
    numbers: Vec<f64>,
    /// The same values exactly, if they are whole numbers or text.
    exact: Exact,
    /// Where each row's values start, and then where they end.
    starts: Vec<usize>,
}

enum Exact {
    None,
    Wholes(Vec<Option<i128>>),
    Texts(Vec<Option<String>>),
}

/// Parquet's account of nulls and lists: a definition and a repetition level for each value.
struct Levels {
    /// The definition level of a value that is not null.
    defined: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Levels {
    /// The next values, with `None` for each null.
    fn read<T: DataType, V>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        convert: impl Fn(T::T) -> V,
    ) -> Result<Vec<Option<V>>> {
        let mut values = Vec::new();
        self.definitions.clear();
        self.repetitions.clear();
        reader.read_records(
            BATCH_ROWS,
            Some(&mut self.definitions),
            Some(&mut self.repetitions),
            &mut values,
        )?;
        let mut values = values.into_iter().map(convert);
        Ok(match self.defined {
            0 => values.map(Some).collect(),
            defined => {
                self.definitions.iter().map(|&level| (level == defined).then(|| values.next())?).collect()
            }
        })
    }
}

impl Cells {
    pub(super) fn open(group: &dyn RowGroupReader, place: usize, leaf: Leaf) -> Result<Cells> {
        let column = group.metadata().column(place).column_descr();
        if column.max_rep_level() > 1 {
            return Err(flaw!("holds lists of lists; give each point a row, with the id of its set"));
        }
        let levels =
            Levels { defined: column.max_def_level(), definitions: Vec::new(), repetitions: Vec::new() };
        let reader = group.get_column_reader(place)?;
        Ok(Cells { reader, leaf, levels, numbers: Vec::new(), exact: Exact::None, starts: Vec::new() })
    }

    /// Decodes the next rows, and counts them.
    pub(super) fn advance(&mut self, mut budget: Budget) -> Result<usize> {
        let Cells { reader, leaf, levels, .. } = self;
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let (floats, exact) = match reader {
            ColumnReader::FloatColumnReader(it) => (levels.read(it, f64::from)?, Exact::None),
            ColumnReader::DoubleColumnReader(it) => (levels.read(it, |number| number)?, Exact::None),
            ColumnReader::FixedLenByteArrayColumnReader(it) if leaf.element == Element::F16 => {
                let half = |bytes: &[u8]| bytes.try_into().map_or(f16::NAN, f16::from_le_bytes);
                (levels.read(it, |bytes| half(bytes.data()).into())?, Exact::None)
            }
            other => (
                Vec::new(),
                match other {
                    ColumnReader::BoolColumnReader(it) => Exact::Wholes(levels.read(it, i128::from)?),
                    ColumnReader::Int32ColumnReader(it) if leaf.is_unsigned => {
                        Exact::Wholes(levels.read(it, |n| (n as u32).into())?)
                    }
                    ColumnReader::Int32ColumnReader(it) => Exact::Wholes(levels.read(it, i128::from)?),
                    ColumnReader::Int64ColumnReader(it) if leaf.is_unsigned => {
                        Exact::Wholes(levels.read(it, |n| (n as u64).into())?)
                    }
                    ColumnReader::Int64ColumnReader(it) => Exact::Wholes(levels.read(it, i128::from)?),
                    ColumnReader::Int96ColumnReader(it) => {
                        Exact::Wholes(levels.read(it, |time| time.to_nanos().into())?)
                    }
                    ColumnReader::FixedLenByteArrayColumnReader(it) if leaf.is_decimal => {
                        Exact::Wholes(levels.read(it, |bytes| big_endian(bytes.data()))?)
                    }
                    ColumnReader::FixedLenByteArrayColumnReader(it) => {
                        Exact::Texts(levels.read(it, |bytes| {
                            bytes.data().iter().map(|byte| format!("{byte:02x}")).collect()
                        })?)
                    }
                    ColumnReader::ByteArrayColumnReader(it) if !leaf.is_decimal => {
                        Exact::Texts(levels.read(it, |bytes| text(bytes.data()))?)
                    }
                    _ => return Err(Fault::damaged("a column of an unusual type")),
                },
            ),
        };
        self.numbers.clear();
        match &exact {
            Exact::None => self.numbers.extend(floats.iter().map(|number| number.unwrap_or(f64::NAN))),
            Exact::Wholes(wholes) => {
                self.numbers
                    .extend(wholes.iter().map(|whole| whole.map_or(f64::NAN, |it| it as f64 / leaf.divisor)));
            }
            Exact::Texts(texts) => self.numbers.resize(texts.len(), f64::NAN),
        }
        budget.spend(self.numbers.len())?;
        self.exact = exact;
        let is_start = |&at: &usize| levels.repetitions.get(at).is_none_or(|&level| level == 0);
        self.starts.clear();
        self.starts.extend((0..=self.numbers.len()).filter(is_start));
        Ok(self.starts.len() - 1)
    }

    /// One number, or those of a list. A null or an empty list is one NaN.
    pub(super) fn numbers(&self, row: usize) -> &[f64] {
        &self.numbers[self.starts[row]..self.starts[row + 1]]
    }

    /// Empty for a null.
    pub(super) fn text(&self, row: usize) -> Cow<'_, str> {
        let at = self.starts[row];
        match &self.exact {
            Exact::Texts(texts) => texts[at].as_deref().unwrap_or_default().into(),
            _ if self.numbers[at].is_nan() => "".into(),
            Exact::Wholes(wholes) if self.leaf.divisor == 1.0 => {
                wholes[at].unwrap_or_default().to_string().into()
            }
            _ => self.numbers[at].to_string().into(),
        }
    }

    /// NaN for a null, and infinite for text that is no time.
    pub(super) fn time(&self, row: usize) -> f64 {
        match self.exact {
            Exact::Texts(_) => seconds_of(&self.text(row)).unwrap_or(f64::INFINITY),
            _ => self.numbers(row)[0],
        }
    }
}

fn big_endian(bytes: &[u8]) -> i128 {
    let sign = if bytes.first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |whole, &byte| whole << 8 | i128::from(byte))
}
