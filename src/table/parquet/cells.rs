//! One column of a Parquet file, decoded some rows at a time.

use std::borrow::Cow;

use half::f16;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType};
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
    /// In a column of lists, where each row's values start, and then where they end.
    starts: Vec<usize>,
}

/// Some values, as numbers and exactly.
type Batch = (Vec<f64>, Exact);

enum Exact {
    None,
    Wholes(Vec<Option<i128>>),
    /// Empty for a null.
    Texts(Vec<ByteArray>),
}

/// Parquet's account of nulls and lists: a definition and a repetition level for each value.
struct Levels {
    /// The definition level of a value that is not null.
    defined: i16,
    definitions: Vec<i16>,
    repetitions: Vec<i16>,
}

impl Levels {
    /// The next values, with `null` for each that is missing.
    fn read<T: DataType, V: Clone>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        null: V,
        convert: impl Fn(T::T) -> V,
    ) -> Result<Vec<V>> {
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
        if values.len() >= self.definitions.len() {
            return Ok(values.collect());
        }
        let value =
            |&level| (level == self.defined).then(|| values.next()).flatten().unwrap_or_else(|| null.clone());
        Ok(self.definitions.iter().map(value).collect())
    }

    fn floats<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        convert: impl Fn(T::T) -> f64,
    ) -> Result<Batch> {
        Ok((self.read(reader, f64::NAN, convert)?, Exact::None))
    }

    fn wholes<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        leaf: Leaf,
        convert: impl Fn(T::T) -> i128,
    ) -> Result<Batch> {
        let wholes = self.read(reader, None, |value| Some(convert(value)))?;
        let numbers = wholes.iter().map(|whole| whole.map_or(f64::NAN, |it| it as f64 / leaf.divisor));
        Ok((numbers.collect(), Exact::Wholes(wholes)))
    }

    fn texts<T: DataType>(
        &mut self,
        reader: &mut ColumnReaderImpl<T>,
        convert: impl Fn(T::T) -> ByteArray,
    ) -> Result<Batch> {
        let texts = self.read(reader, ByteArray::from(""), convert)?;
        Ok((vec![f64::NAN; texts.len()], Exact::Texts(texts)))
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
        (self.numbers, self.exact) = self.decode()?;
        budget.spend(self.numbers.len())?;
        self.starts.clear();
        if self.levels.repetitions.is_empty() {
            return Ok(self.numbers.len());
        }
        let is_start = |&at: &usize| self.levels.repetitions.get(at).is_none_or(|&level| level == 0);
        self.starts.extend((0..=self.numbers.len()).filter(is_start));
        Ok(self.starts.len() - 1)
    }

    fn decode(&mut self) -> Result<Batch> {
        use ColumnReader::*;
        let (levels, leaf) = (&mut self.levels, self.leaf);
        match &mut self.reader {
            FloatColumnReader(it) => levels.floats(it, f64::from),
            DoubleColumnReader(it) => levels.floats(it, |number| number),
            BoolColumnReader(it) => levels.wholes(it, leaf, i128::from),
            Int32ColumnReader(it) if leaf.is_unsigned => levels.wholes(it, leaf, |n| (n as u32).into()),
            Int32ColumnReader(it) => levels.wholes(it, leaf, i128::from),
            Int64ColumnReader(it) if leaf.is_unsigned => levels.wholes(it, leaf, |n| (n as u64).into()),
            Int64ColumnReader(it) => levels.wholes(it, leaf, i128::from),
            Int96ColumnReader(it) => levels.wholes(it, leaf, |time| time.to_nanos().into()),
            FixedLenByteArrayColumnReader(it) if leaf.element == Element::F16 => {
                levels.floats(it, |bytes| bytes.data().try_into().map_or(f16::NAN, f16::from_le_bytes).into())
            }
            FixedLenByteArrayColumnReader(it) if leaf.is_decimal => {
                levels.wholes(it, leaf, |bytes| big_endian(bytes.data()))
            }
            FixedLenByteArrayColumnReader(it) => levels.texts(it, |bytes| hexadecimal(bytes.data())),
            ByteArrayColumnReader(it) if !leaf.is_decimal => levels.texts(it, |bytes| bytes),
            ByteArrayColumnReader(_) => Err(Fault::damaged("a column of an unusual type")),
        }
    }

    fn start(&self, row: usize) -> usize {
        self.starts.get(row).copied().unwrap_or(row)
    }

    /// One number, or those of a list. A null or an empty list is one NaN.
    pub(super) fn numbers(&self, row: usize) -> &[f64] {
        &self.numbers[self.start(row)..self.start(row + 1)]
    }

    /// Empty for a null.
    pub(super) fn text(&self, row: usize) -> Cow<'_, str> {
        let at = self.start(row);
        match &self.exact {
            Exact::Texts(texts) => String::from_utf8_lossy(texts[at].data()),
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

fn hexadecimal(bytes: &[u8]) -> ByteArray {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>().into_bytes().into()
}

fn big_endian(bytes: &[u8]) -> i128 {
    let sign = if bytes.first().is_some_and(|&byte| byte >= 0x80) { -1 } else { 0 };
    bytes.iter().fold(sign, |whole, &byte| whole << 8 | i128::from(byte))
}
