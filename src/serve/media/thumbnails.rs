//! Stored thumbnails as pictures. They need neither the file nor ffmpeg.

use axum::extract::State;
use serde::Serialize;

use super::image::Image;
use super::stored::Stored;
use crate::serve::app::App;
use crate::serve::error::{ApiError, Result};
use crate::serve::request::{Named, Options};
use crate::{Descriptor, Name, Snapshot, Thumbnail, VideoFacts};

const SIDE: usize = Thumbnail::SIDE;
/// A sheet is a square of these many a side, which is 85 seconds.
const COLUMNS: usize = 16;
const PER_SHEET: usize = COLUMNS * COLUMNS;
/// The longer side of a single thumbnail. In 16:9 the shorter one then loses nothing.
const LONG_SIDE: usize = 2 * SIDE;

/// How a video's thumbnails lie on their sheets.
#[derive(Serialize)]
pub struct Sheets {
    count: usize,
    per_second: f32,
    side: usize,
    columns: usize,
    per_sheet: usize,
}

impl Sheets {
    pub fn of(snapshot: &Snapshot, name: &Name) -> Result<Option<Sheets>> {
        Ok(at(snapshot, name, [f32::MAX])?.first().map(|last| Sheets {
            count: (last.time_s * Thumbnail::PER_SECOND).round() as usize + 1,
            per_second: Thumbnail::PER_SECOND,
            side: SIDE,
            columns: COLUMNS,
            per_sheet: PER_SHEET,
        }))
    }
}

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long, default_value_t = 0)]
    sheet: usize,
}

pub async fn sheet(
    State(app): State<App>,
    Named(name): Named,
    Options(asked): Options<Parameters>,
) -> Result<Image> {
    app.read(move |snapshot| {
        Stored::named(snapshot, &name)?;
        let Sheets { count, .. } = Sheets::of(snapshot, &name)?.ok_or_else(none_stored)?;
        let last = (count - 1) / PER_SHEET;
        if asked.sheet > last {
            return Err(ApiError::bad_request(format!("`sheet`: the last is {last}")));
        }
        let samples = (asked.sheet * PER_SHEET..count).take(PER_SHEET);
        let cells = at(snapshot, &name, samples.map(|sample| (sample as f32 + 0.5) / Thumbnail::PER_SECOND))?;
        Image::grey([COLUMNS * SIDE, cells.len().div_ceil(COLUMNS) * SIDE], |x, y| {
            let cell = cells.get(y / SIDE * COLUMNS + x / SIDE);
            cell.map_or(0, |cell| cell.pixels[y % SIDE * SIDE + x % SIDE])
        })
    })
    .await
}

/// Empty in a store of a colour descriptor.
pub fn at(
    snapshot: &Snapshot,
    name: &Name,
    times_s: impl IntoIterator<Item = f32>,
) -> Result<Vec<Thumbnail>> {
    let has_any = Descriptor::of(snapshot.space()) == Some(Descriptor::Structure);
    Ok(if has_any { snapshot.thumbnails(name, times_s)? } else { Vec::new() })
}

pub fn none_stored() -> ApiError {
    ApiError::bad_request("a store of a colour descriptor has no thumbnails")
}

/// A thumbnail in the shape of its video.
pub fn stretched(thumbnail: &Thumbnail, facts: &VideoFacts) -> Result<Image> {
    let sides = [facts.width, facts.height].map(|side| side.max(1) as usize);
    let [width, height] = sides.map(|side| (side * LONG_SIDE).div_ceil(sides[0].max(sides[1])));
    // The two stored pixels around a new one, with their weights.
    let taps = |place: usize, len: usize| {
        let at = ((place as f32 + 0.5) * SIDE as f32 / len as f32 - 0.5).max(0.0);
        [(at as usize, 1.0 - at.fract()), ((at as usize + 1).min(SIDE - 1), at.fract())]
    };
    Image::grey([width, height], |x, y| {
        let row = |row: usize| {
            taps(x, width).map(|(at, weight)| weight * f32::from(thumbnail.pixels[row * SIDE + at]))
        };
        let levels = taps(y, height).map(|(at, weight)| weight * row(at).iter().sum::<f32>());
        levels.iter().sum::<f32>().round() as u8
    })
}
