//! Stores pen strokes as point sets, finds the nearest to a new one, and judges two measures on them.
//! It needs no feature of the crate, and no ffmpeg.
//!
//! ```sh
//! cargo run --release --example point_sets -- strokes.simdb
//! ```

use std::env;
use std::error::Error;
use std::f32::consts::TAU;

use simdb::{Db, Measure, Occurrence, PointSet, PointsError, Space};

/// Each with its turns and its height. The two circles differ only in the order of their points.
const SHAPES: [(&str, f32, f32); 3] = [("left", 1.0, 1.0), ("right", -1.0, 1.0), ("flat", 1.0, 0.2)];

/// The more points, the slower the pen.
fn stroke(turns: f32, height: f32, point_count: u16) -> Result<PointSet, PointsError> {
    let angles = (0..point_count).map(|step| TAU * turns * f32::from(step) / f32::from(point_count));
    PointSet::from_rows(&Vec::from_iter(angles.map(|angle| [angle.cos(), height * angle.sin()])))
}

fn main() -> Result<(), Box<dyn Error>> {
    let store = env::args_os().nth(1).ok_or("usage: point_sets STORE")?;
    let db = Db::open_or_create(store, Space::euclidean(2))?;

    // Each commit waits for the disk, so many items share one.
    let (mut batch, mut labels) = (db.write()?, Vec::new());
    for (shape, turns, height) in SHAPES {
        for point_count in [20, 30, 45, 70] {
            let name = format!("{shape}-{point_count}");
            batch
                .replace(Occurrence::new(&name).with("shape", shape), stroke(turns, height, point_count)?)?;
            labels.push((name, shape));
        }
    }
    batch.commit()?;

    let (snapshot, query) = (db.read()?, stroke(-1.0, 0.95, 45)?);
    for hit in snapshot.search(&query).measure(Measure::Dtw).top(2).run()? {
        println!("{} at {:.2}", hit.name, hit.distance);
    }

    // Only a measure that heeds the order can tell the circles apart.
    for measure in [Measure::Chamfer, Measure::Dtw] {
        let ranking = snapshot.evaluate(measure, labels.clone())?.ranking;
        println!("{measure}: mean average precision {:.1}", ranking.mean_average_precision);
    }
    Ok(())
}
