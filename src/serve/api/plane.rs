//! Point sets on their first two principal axes.

use axum::extract::State;
use serde::Serialize;

use crate::present::json::NameJson;
use crate::present::options::Filters;
use crate::serve::app::App;
use crate::serve::error::{ApiError, Result};
use crate::serve::limits::MAX_DOTS;
use crate::serve::reply::Json;
use crate::serve::request::{Options, up_to};
use crate::{Content, Error, Floats, Name, PointSet, PrincipalPlane, Snapshot};

/// Two sets, and the points that a measure joins.
#[derive(Serialize)]
pub struct PlaneJson {
    query: Vec<[f32; 2]>,
    item: Vec<[f32; 2]>,
    shares: [f64; 2],
    links: Vec<[usize; 2]>,
}

impl PlaneJson {
    pub fn new(sets: &[Floats; 2], links: impl FnOnce() -> Vec<[usize; 2]>) -> Result<PlaneJson> {
        let PrincipalPlane { points, shares, .. } = PrincipalPlane::of(&sets[0], &sets[1])?;
        let (query, item) = points.split_at(sets[0].point_count());
        let dots = |points: &[[f64; 2]]| {
            let step = points.len().div_ceil(MAX_DOTS).max(1);
            points.iter().step_by(step).map(|point| point.map(|number| number as f32)).collect()
        };
        let is_whole = query.len().max(item.len()) <= MAX_DOTS;
        let links = if is_whole { links() } else { Vec::new() };
        Ok(PlaneJson { query: dots(query), item: dots(item), shares, links })
    }
}

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long, default_value_t = MAX_DOTS, value_parser = up_to(MAX_DOTS))]
    limit: usize,
    #[command(flatten)]
    filters: Filters,
}

#[derive(Default, Serialize)]
struct Answer {
    shares: [f64; 2],
    items: Vec<DotJson>,
}

#[derive(Serialize)]
struct DotJson {
    #[serde(flatten)]
    name: NameJson,
    x: f32,
    y: f32,
}

/// A dot for each set, at its mean.
pub async fn of_store(State(app): State<App>, Options(asked): Options<Parameters>) -> Result {
    app.job(move |snapshot, is_cancelled| {
        let (mut names, mut means) = (Vec::new(), Vec::new());
        for item in snapshot.items_where(&asked.filters.filter()).take(asked.limit) {
            if is_cancelled() {
                return Err(Error::Cancelled.into());
            }
            let name = item?.name;
            means.push(mean(&stored_set(snapshot, &name)?.floats()));
            names.push(NameJson::from(&name));
        }
        if means.len() < 2 {
            let items = names.into_iter().map(|name| DotJson { name, x: 0.0, y: 0.0 }).collect();
            return Json::of(&Answer { items, ..Answer::default() });
        }
        // A plane is of two sets, and takes its axes from both alike.
        let half = |rows: &[Vec<f32>]| PointSet::from_rows(rows).map(|set| set.floats()).map_err(Error::from);
        let (first, second) = means.split_at(means.len() / 2);
        let PrincipalPlane { points, shares, .. } = PrincipalPlane::of(&half(first)?, &half(second)?)?;
        let dots =
            names.into_iter().zip(points).map(|(name, [x, y])| DotJson { name, x: x as f32, y: y as f32 });
        Json::of(&Answer { shares, items: dots.collect() })
    })
    .await
}

/// An item's points, or its histograms under a colour descriptor.
pub fn stored_set(snapshot: &Snapshot, name: &Name) -> Result<PointSet> {
    match snapshot.content(name)? {
        Content::Points(set) => Ok(set),
        Content::Video(video) => video.histograms().cloned().ok_or_else(|| {
            ApiError::bad_request(
                "this needs point sets or a colour descriptor; these videos have only `copy`",
            )
        }),
    }
}

fn mean(set: &Floats) -> Vec<f32> {
    let mut sums = vec![0.0; set.dimension()];
    for point in set.points() {
        sums.iter_mut().zip(point).for_each(|(sum, &number)| *sum += f64::from(number));
    }
    sums.into_iter().map(|sum| (sum / set.point_count() as f64) as f32).collect()
}
