//! The one encoding of structured values, in columns and in the catalog.

use bincode::config::{self, Config};
use serde::{Deserialize, Serialize};

use super::{Result, StoreError};

/// The largest encoded value. The largest real one, a model of the index, takes some megabytes.
const MAX_VALUE_BYTES: usize = 64 << 20;

/// bincode's limit counts an integer at its full width, which is up to eight times its encoding.
const MAX_DECODED_BYTES: usize = 8 * MAX_VALUE_BYTES;

/// Room for most values and a checksum, so that encoding one allocates once.
const USUAL_BYTES: usize = 64;

fn configuration() -> impl Config {
    config::standard().with_little_endian().with_variable_int_encoding().with_limit::<MAX_DECODED_BYTES>()
}

pub(crate) fn encode(value: &impl Serialize) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(USUAL_BYTES);
    match bincode::serde::encode_into_std_write(value, &mut bytes, configuration()) {
        Ok(..=MAX_VALUE_BYTES) => Ok(bytes),
        _ => Err(StoreError::TooLarge { limit_bytes: MAX_VALUE_BYTES }),
    }
}

/// `None` unless the bytes are exactly one value. Strings are checked against the bytes at hand before
/// they are copied, so a wrong length allocates nothing.
pub(crate) fn decode<'a, T: Deserialize<'a>>(bytes: &'a [u8]) -> Option<T> {
    let (value, used_bytes) = bincode::serde::borrow_decode_from_slice(bytes, configuration()).ok()?;
    (used_bytes == bytes.len()).then_some(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    type Sample = (u32, u64, i64, f32, bool, Option<String>, Vec<u16>, [u8; 2]);

    #[test]
    fn the_encoding_is_pinned() {
        let value: Sample = (7, 70_000, -2, 1.0, true, Some("ab".into()), vec![300], [8, 255]);
        let golden = [7, 252, 112, 17, 1, 0, 3, 0, 0, 128, 63, 1, 1, 2, 97, 98, 1, 251, 44, 1, 8, 255];
        assert_eq!(encode(&value).unwrap(), golden);
        assert_eq!(decode(&golden), Some(value));
    }

    #[test]
    fn refuses_missing_and_surplus_bytes() {
        assert_eq!(decode::<String>(&[253, 255, 255, 255, 255, 255, 255, 0, 0]), None);
        assert_eq!(decode::<u8>(&[1, 2]), None);
    }
}
