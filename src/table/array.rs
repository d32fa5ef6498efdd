//! One NumPy array, as the bytes of an `.npy` file.

use half::f16;
use npyz::{DType, Endianness, NpyHeader, Order, TimeUnits, TypeChar, TypeStr};

use super::error::{Fault, Result, flaw};
use crate::points::Element;

/// That of a plain array takes 128. NumPy itself reads no more than this.
const MAX_HEADER_BYTES: usize = 10_000;

pub(super) struct Array {
    pub(super) shape: Vec<usize>,
    /// The items between neighbours along each axis.
    strides: Vec<usize>,
    kind: TypeStr,
    item_bytes: usize,
    /// Little-endian, and exactly as many as the shape needs.
    data: Vec<u8>,
}

impl Array {
    pub(super) fn parse(mut bytes: Vec<u8>) -> Result<Array> {
        let mut rest = &bytes[..];
        check_header(rest)?;
        let header = NpyHeader::from_reader(&mut rest).map_err(Fault::damaged)?;
        let kind = match header.dtype() {
            _ if header.uses_pickled_array() => {
                return Err(flaw!(
                    "holds pickled Python objects, which are unsafe to read; convert with astype(str) or astype(float)"
                ));
            }
            DType::Plain(kind) => kind,
            _ => return Err(flaw!("is a structured array; save a plain one, with a row for each point")),
        };
        let shape: Vec<usize> = header.shape().iter().map(|&len| len as usize).collect();
        let item_bytes = kind.num_bytes().unwrap_or_default();
        if shape.contains(&0) || item_bytes == 0 {
            return Err(flaw!("the array is empty; give at least one point"));
        }
        let needed = shape.iter().try_fold(item_bytes, |bytes, &len| bytes.checked_mul(len));
        if needed != Some(rest.len()) {
            return Err(Fault::damaged(format_args!("{} bytes are no array of shape {shape:?}", rest.len())));
        }
        bytes.drain(..bytes.len() - rest.len());
        if kind.endianness() == Endianness::Big {
            let unit_bytes =
                if kind.type_char() == TypeChar::UnicodeStr { size_of::<char>() } else { item_bytes };
            bytes.chunks_exact_mut(unit_bytes).for_each(<[u8]>::reverse);
        }
        let stride = |axis: usize| match header.order() {
            Order::C => shape[axis + 1..].iter().product(),
            Order::Fortran => shape[..axis].iter().product(),
        };
        Ok(Array { strides: (0..shape.len()).map(stride).collect(), shape, kind, item_bytes, data: bytes })
    }

    /// The smallest element that holds the array's numbers.
    pub(super) fn element(&self) -> Element {
        match (self.kind.type_char(), self.item_bytes) {
            (TypeChar::Float, 2) => Element::F16,
            (TypeChar::Int, 1) => Element::I8,
            _ => Element::F32,
        }
    }

    /// Appends the numbers at this index: one, or all along the last axis if the index leaves that open.
    pub(super) fn numbers(&self, index: &[usize], numbers: &mut Vec<f64>) -> Result<()> {
        let count = self.shape.get(index.len()).copied().unwrap_or(1);
        let (start, stride) = (self.offset(index), self.strides.get(index.len()).copied().unwrap_or(1));
        macro_rules! read {
            ($number:ty, $widen:expr) => {{
                let items = self.data.as_chunks().0[start..].iter().step_by(stride).take(count);
                numbers.extend(items.map(|&item| <$number>::from_le_bytes(item)).map($widen))
            }};
        }
        match (self.kind.type_char(), self.item_bytes) {
            (TypeChar::Float, 2) => read!(f16, f64::from),
            (TypeChar::Float, 4) => read!(f32, f64::from),
            (TypeChar::Float, 8) => read!(f64, |number| number),
            (TypeChar::Int, 1) => read!(i8, f64::from),
            (TypeChar::Int, 2) => read!(i16, f64::from),
            (TypeChar::Int, 4) => read!(i32, f64::from),
            (TypeChar::Int, 8) => read!(i64, |number| number as f64),
            (TypeChar::Uint | TypeChar::Bool, 1) => read!(u8, f64::from),
            (TypeChar::Uint, 2) => read!(u16, f64::from),
            (TypeChar::Uint, 4) => read!(u32, f64::from),
            (TypeChar::Uint, 8) => read!(u64, |number| number as f64),
            (TypeChar::DateTime | TypeChar::TimeDelta, 8) => {
                let unit_s = self.unit_s().ok_or_else(|| self.unreadable())?;
                read!(i64, |time| if time == i64::MIN { f64::NAN } else { time as f64 * unit_s });
            }
            _ => return Err(self.unreadable()),
        }
        Ok(())
    }

    /// The bytes of one item, which are equal if its texts are.
    pub(super) fn item(&self, index: &[usize]) -> &[u8] {
        &self.data[self.offset(index) * self.item_bytes..][..self.item_bytes]
    }

    /// One item as an id.
    pub(super) fn text(&self, index: &[usize]) -> Result<String> {
        let item = self.item(index);
        let whole =
            |fill: u8| i128::from_le_bytes(std::array::from_fn(|at| item.get(at).copied().unwrap_or(fill)));
        let text = match self.kind.type_char() {
            TypeChar::ByteStr => String::from_utf8_lossy(item).into(),
            TypeChar::UnicodeStr => {
                let letter =
                    |&bytes| char::from_u32(u32::from_le_bytes(bytes)).unwrap_or(char::REPLACEMENT_CHARACTER);
                item.as_chunks().0.iter().map(letter).collect()
            }
            TypeChar::Int if item[item.len() - 1] >= 0x80 => whole(0xff).to_string(),
            TypeChar::Int | TypeChar::Uint => whole(0).to_string(),
            _ => {
                let mut number = Vec::new();
                self.numbers(index, &mut number)?;
                number[0].to_string()
            }
        };
        Ok(text.trim_end_matches('\0').into())
    }

    fn offset(&self, index: &[usize]) -> usize {
        index.iter().zip(&self.strides).map(|(index, stride)| index * stride).sum()
    }

    fn unit_s(&self) -> Option<f64> {
        Some(match self.kind.time_units()? {
            TimeUnits::Day => 86_400.0,
            TimeUnits::Hour => 3600.0,
            TimeUnits::Minute => 60.0,
            TimeUnits::Second => 1.0,
            TimeUnits::Millisecond => 1e-3,
            TimeUnits::Microsecond => 1e-6,
            TimeUnits::Nanosecond => 1e-9,
            _ => return None,
        })
    }

    fn unreadable(&self) -> Fault {
        flaw!("the array's type `{}` holds no plain numbers; convert it with astype(float)", self.kind)
    }
}

/// The parser believes the header's length, multiplies its shape unchecked, and slows down a lot on nested brackets.
fn check_header(bytes: &[u8]) -> Result<()> {
    let (len_bytes, rest) = match bytes.get(6..) {
        Some(&[1, _, a, b, ref rest @ ..]) => (u32::from_le_bytes([a, b, 0, 0]), rest),
        Some(&[_, _, a, b, c, d, ref rest @ ..]) => (u32::from_le_bytes([a, b, c, d]), rest),
        _ => return Err(Fault::damaged("it has no header")),
    };
    let header = rest.get(..len_bytes as usize).filter(|header| header.len() <= MAX_HEADER_BYTES);
    let header = String::from_utf8_lossy(header.ok_or_else(|| Fault::damaged("its header is too long"))?);
    if header.matches(['(', '[', '{']).count() > "{([".len() {
        return Err(flaw!("is a structured array; save a plain one, with a row for each point"));
    }
    let factors = header.split(|letter: char| !letter.is_ascii_digit()).filter(|digits| !digits.is_empty());
    let size: f64 = factors.map(|digits| digits.parse().unwrap_or(f64::MAX).max(1.0)).product();
    if size < i64::MAX as f64 { Ok(()) } else { Err(Fault::damaged("its shape is absurd")) }
}
