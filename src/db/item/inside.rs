//! Where an item's bytes are inside an archive.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use crate::points::ContentHash;

/// The way to an item's bytes inside an archive: which stretches to take, and how to unpack them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inside {
    pub(crate) offset_bytes: u64,
    /// The bytes are these, one after the other. None if the archive only refers to bytes held elsewhere.
    pub(crate) pieces: Vec<Piece>,
    /// A soundtrack that was streamed apart from the picture.
    pub(crate) sound: Option<(ContentHash, Vec<Piece>)>,
}

impl Inside {
    /// A stretch of the archive that holds the bytes as they are.
    pub fn plain(range_bytes: Range<u64>) -> Inside {
        let spot = Spot { offset_bytes: range_bytes.start, layers: Vec::new() };
        Inside::of(vec![Piece { spot, len_bytes: range_bytes.end.saturating_sub(range_bytes.start) }])
    }

    pub(crate) fn of(pieces: Vec<Piece>) -> Inside {
        Inside {
            offset_bytes: pieces.first().map_or(0, |piece| piece.spot.offset_bytes),
            pieces,
            sound: None,
        }
    }

    /// Where in the file the item starts, or the compressed stream that holds its start.
    pub fn offset_bytes(&self) -> u64 {
        self.offset_bytes
    }
}

/// A stretch of unpacked bytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Piece {
    pub(crate) spot: Spot,
    pub(crate) len_bytes: u64,
}

/// A position among unpacked bytes. Spots are ordered as reading meets them.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Spot {
    /// Start here in the file.
    pub(crate) offset_bytes: u64,
    /// For each of these, decode from where you are, and pass over this many bytes of the result.
    pub(crate) layers: Vec<(Coding, u64)>,
}

/// A way of packing bytes.
// The order of the variants is part of the file format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Coding {
    Gzip,
    Zlib,
    Deflate,
    Brotli,
    Chunked,
}
