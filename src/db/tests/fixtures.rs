//! Small stores on a simulated disk.

use std::sync::LazyLock;

use super::ordeal::{Process, prepared};
use super::remuxed;
use crate::db::{Db, Occurrence, Place, Result, Stamp, Verdict};
use crate::picture::Video;
use crate::picture::synthetic::Clip;
use crate::points::{PointSet, Space};
use crate::store::Moment;

/// As many contents as close a block of the index.
const BLOCK_CONTENTS: u32 = 256;

pub(in crate::db) fn set(number: usize, point_count: usize) -> PointSet {
    let rows: Vec<_> = (0..point_count).map(|row| [number as f32, row as f32]).collect();
    PointSet::from_rows(&rows).unwrap()
}

/// Plain sets named `0`, `1` and so on, in two commits.
pub(in crate::db) fn sets(count: usize) -> Moment {
    prepared(Space::euclidean(2), |db| {
        [0..count / 2, count / 2..count].into_iter().try_for_each(|numbers| {
            let mut batch = db.write()?;
            for number in numbers {
                let timed = set(number, 4).with_times([0.0, 0.5, 1.0, 2.0])?;
                batch.insert(Occurrence::new(number.to_string()).with("label", number as u32 % 3), timed)?;
            }
            batch.commit()
        })
    })
}

/// Two pieces of footage, by turns, each time with other faint noise.
pub(in crate::db) fn video(number: usize) -> Video {
    static MADE: LazyLock<[Video; 5]> =
        LazyLock::new(|| [0, 1, 2, 3, 4].map(|number| Clip::moving(number % 2, 2.0).copy(number).video()));
    MADE[number].clone()
}

/// Videos `0` to `3` in two clusters, with a record of every kind, and no index yet.
pub(in crate::db) static VIDEOS: LazyLock<Moment> = LazyLock::new(|| prepared(Space::video(), add_videos));

/// The same, with a model and a segment.
pub(in crate::db) static INDEXED: LazyLock<Moment> = LazyLock::new(|| {
    prepared(Space::video(), |db| {
        add_videos(db)?;
        fill_block(db)?;
        db.maintain()?;
        assert_eq!(db.read()?.info()?.segments, 1);
        Ok(())
    })
});

pub(super) fn add_videos(db: &Db) -> Result<()> {
    let stamp = Stamp { size_bytes: 9, modified_ns: -4, file_id: Some((2, 70_000)) };
    let mut batch = db.write()?;
    for number in 0..4 {
        let name = number.to_string();
        batch.insert(
            Occurrence::new(&name).with("seen", true).at(Place::new("/videos", &name), stamp),
            video(number),
        )?;
    }
    batch.commit()?;
    let mut batch = db.write()?;
    batch.mark("0", "1", Verdict::Different)?;
    batch.keep("2")?;
    batch.set_retired("3", true)?;
    batch.commit()
}

/// Content that is removed at once counts towards a block, and costs the checks of the items nothing.
pub(super) fn add_dead(db: &Db, videos: impl IntoIterator<Item = Video>) -> Result<()> {
    let mut batch = db.write()?;
    videos.into_iter().try_for_each(|video| batch.replace("dead", video))?;
    batch.remove("dead")?;
    batch.commit_deferred()
}

/// Leaves maintenance a block to close.
pub(super) fn fill_block(db: &Db) -> Result<()> {
    let black = Clip::black(0.3).video();
    add_dead(db, (0..BLOCK_CONTENTS).map(|number| remuxed(&black, number, |_| ())))
}

/// The disk once one more process has used it.
pub(super) fn after(start: &Moment, job: impl FnOnce(&Db) -> Result<()>) -> Moment {
    let disk = start.after_kill();
    job(Process::on(disk.clone()).db().unwrap()).unwrap();
    disk.now()
}
