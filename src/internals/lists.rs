//! The inverted file.

use crate::index::listed_codes;
use crate::picture::CODE_LEN;
use crate::points::Rows;
use crate::{Db, Result, Snapshot, Video};

/// Drops the index, and builds it for the items up to each of `ends` in turn. It matches none of them.
pub fn index_afresh(db: &Db, ends: &[u32]) -> Result<()> {
    db.index_afresh(ends)
}

/// The points of a video that the inverted file would list, end to end.
pub fn listed_points(video: &Video) -> Vec<i8> {
    Rows::from_codes(video.codes(), CODE_LEN).into_iter().flat_map(listed_codes).flatten().copied().collect()
}

/// Likewise for the stored content of this number.
pub fn listed_points_of(snapshot: &Snapshot, number: u32) -> Result<Vec<i8>> {
    Ok(listed_codes(snapshot.points_of(number)?).flatten().copied().collect())
}
