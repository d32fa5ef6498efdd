//! The identity of content.

use std::{fmt, io};

use serde::{Deserialize, Serialize};

/// The BLAKE3 hash of a file's bytes or of a set's points. It prints as `b3sum` prints it.
///
/// ```
/// use simdb::ContentHash;
///
/// let hash = ContentHash::of(b"");
/// assert!(hash.to_string().starts_with("af1349b9f5f9a1a6"));
/// assert_eq!(ContentHash::of_reader(std::io::empty())?, hash);
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ContentHash(pub(crate) [u8; 32]);

impl ContentHash {
    /// The hash of bytes in memory.
    pub fn of(bytes: &[u8]) -> ContentHash {
        ContentHash(blake3::hash(bytes).into())
    }

    /// The hash of all that `reader` gives, in constant memory.
    pub fn of_reader(reader: impl io::Read) -> io::Result<ContentHash> {
        Ok(ContentHash(blake3::Hasher::new().update_reader(reader)?.finalize().into()))
    }

    /// The hash itself.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl From<[u8; 32]> for ContentHash {
    fn from(bytes: [u8; 32]) -> ContentHash {
        ContentHash(bytes)
    }
}

/// Some text is not a [`ContentHash`].
#[derive(Debug, thiserror::Error)]
#[error("give a hash as its 64 hexadecimal digits")]
#[non_exhaustive]
pub struct HashError;

impl std::str::FromStr for ContentHash {
    type Err = HashError;

    fn from_str(text: &str) -> Result<ContentHash, HashError> {
        blake3::Hash::from_hex(text).map(|hash| ContentHash(hash.into())).map_err(|_| HashError)
    }
}

impl fmt::Display for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&blake3::Hash::from(self.0).to_hex())
    }
}

impl fmt::Debug for ContentHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "ContentHash({self})")
    }
}
