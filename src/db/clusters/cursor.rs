//! Where a page of clusters starts.

use std::fmt;
use std::str::FromStr;

use crate::db::content::ContentId;
use crate::db::graph::Footing;
use crate::points::ContentHash;

/// Where the next page starts. As text it is safe in a URL, and it stays good while the store changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cursor(pub(super) Position);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Position {
    /// The first and the last cluster of a run, by what is stored of them, and one of the run by what it gains.
    Cluster([Footing; 3]),
    /// A compaction changes the id, and a removal leaves the hash without one.
    Lone(ContentId, ContentHash),
}

/// Some text is not a [`Cursor`].
#[derive(Debug, thiserror::Error)]
#[error("that is not a cursor; give the one that came with the page before, or none")]
#[non_exhaustive]
pub struct CursorError;

impl fmt::Display for Cursor {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = |Footing { gain_bytes, items, id }| format!("{gain_bytes}-{items}-{id}");
        match self.0 {
            Position::Cluster(footings) => f.pad(&footings.map(text).join(".")),
            Position::Lone(id, hash) => f.pad(&format!("{}-{hash}", id.0)),
        }
    }
}

impl FromStr for Cursor {
    type Err = CursorError;

    fn from_str(text: &str) -> Result<Cursor, CursorError> {
        let footing = |text: &str| {
            let (gain_bytes, (items, id)) =
                text.split_once('-').and_then(|(a, b)| Some((a, b.split_once('-')?)))?;
            Some(Footing {
                gain_bytes: gain_bytes.parse().ok()?,
                items: items.parse().ok()?,
                id: id.parse().ok()?,
            })
        };
        let of_cluster = || text.split('.').map(footing).collect::<Option<Vec<_>>>()?.try_into().ok();
        let lone =
            |(id, hash): (&str, &str)| Some(Position::Lone(ContentId(id.parse().ok()?), hash.parse().ok()?));
        let position = of_cluster().map(Position::Cluster).or_else(|| lone(text.split_once('-')?));
        position.map(Cursor).ok_or(CursorError)
    }
}
