//! A named occurrence of some content, as it is given and as it is read back, and the types of its parts.

mod date;
mod inside;
mod metadata;
mod name;
mod place;
mod provenance;
mod thumbnail;

#[cfg(feature = "archives")]
pub(crate) use self::inside::{Coding, Piece, Spot};
pub use self::{
    date::{Date, DateError},
    inside::Inside,
    metadata::{Metadata, Value},
    name::Name,
    place::{Place, Root, Stamp},
    provenance::Provenance,
    thumbnail::Thumbnail,
};
use crate::picture::VideoFacts;
use crate::points::ContentHash;

/// The name to store something under, with whatever else is known of that one copy.
///
/// A bare name converts into it.
///
/// ```
/// let upload = simdb::Occurrence::new("upload-42").with("tenant", 7).with("title", "Cat");
/// assert_eq!(upload.metadata["tenant"], 7.into());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Occurrence {
    /// Unique within a store.
    pub name: Name,
    /// The caller's own.
    pub metadata: Metadata,
    /// Where the file is, if it is one.
    pub place: Option<Place>,
    /// With a stamp, clusters check that the file is still there. Without a place, the name is its path.
    pub stamp: Option<Stamp>,
}

impl Occurrence {
    /// A name, and nothing else.
    pub fn new(name: impl Into<Name>) -> Occurrence {
        Occurrence { name: name.into(), metadata: Metadata::new(), place: None, stamp: None }
    }

    /// Sets one key of the metadata.
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Occurrence {
        self.metadata.insert(key.into(), value.into());
        self
    }

    /// Says where the file is, and how it was when it was read.
    pub fn at(self, place: Place, stamp: Stamp) -> Occurrence {
        Occurrence { place: Some(place), stamp: Some(stamp), ..self }
    }
}

impl<N: Into<Name>> From<N> for Occurrence {
    fn from(name: N) -> Occurrence {
        Occurrence::new(name)
    }
}

/// A stored item. Byte-identical files are items with one hash, and their content is stored once.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// Unique within the store.
    pub name: Name,
    /// The caller's own.
    pub metadata: Metadata,
    /// Where the file is, if it is one.
    pub place: Option<Place>,
    /// How the file was when it was read.
    pub stamp: Option<Stamp>,
    /// The identity of its content.
    pub hash: ContentHash,
    /// The number of its points.
    pub point_count: usize,
    /// What is known about the file, for a video.
    pub facts: Option<VideoFacts>,
}
