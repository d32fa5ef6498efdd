//! What two stored items have in common.

use axum::extract::State;
use serde::Serialize;

use super::items::{Details, DetailsJson};
use super::plane::{PlaneJson, stored_set};
use super::selection;
use crate::present::json::{CopyJson, SetsJson};
use crate::present::options::MethodOptions;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::reply::Json;
use crate::serve::request::{Options, item};
use crate::{Comparer, Drives, Measure, Method, Name, Snapshot, Space};

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long, value_parser = item)]
    query: Name,
    #[arg(long, value_parser = item)]
    item: Name,
    #[command(flatten)]
    method: MethodOptions,
}

#[derive(Serialize)]
struct Answer<'a> {
    query: DetailsJson<'a>,
    item: DetailsJson<'a>,
    identical: bool,
    verdict: Option<&'static str>,
    #[serde(flatten)]
    likeness: Likeness,
}

#[derive(Serialize)]
#[serde(untagged)]
enum Likeness {
    Copy(CopyJson),
    Sets {
        #[serde(flatten)]
        sets: SetsJson,
        plane: PlaneJson,
    },
}

pub async fn pair(State(app): State<App>, Options(asked): Options<Parameters>) -> Result {
    let method = selection::method(&asked.method, app.db.space())?.in_space(app.db.space());
    let work = move |snapshot: &Snapshot| {
        let mut drives = Drives::new();
        let query = Details::named(snapshot, &asked.query, &mut drives)?;
        let item = Details::named(snapshot, &asked.item, &mut drives)?;
        Json::of(&Answer {
            query: query.json(),
            item: item.json(),
            identical: query.item.hash == item.item.hash,
            verdict: snapshot.verdict(&asked.query, &asked.item)?.map(crate::Verdict::name),
            likeness: likeness(snapshot, &asked, method)?,
        })
    };
    // Videos mostly have a stored comparison, and a review must not queue behind searches.
    if *app.db.space() == Space::video() {
        app.read(work).await
    } else {
        app.job(move |it, _| work(it)).await
    }
}

fn likeness(snapshot: &Snapshot, asked: &Parameters, method: Method) -> Result<Likeness> {
    let measure = method.measure().unwrap_or(Measure::Copy);
    if measure == Measure::Copy && *snapshot.space() == Space::video() {
        return Ok(Likeness::Copy((&snapshot.compare(&asked.query, &asked.item)?).into()));
    }
    let (query, item) = (stored_set(snapshot, &asked.query)?, stored_set(snapshot, &asked.item)?);
    if measure == Measure::Copy {
        let metric = asked.method.settings.metric.unwrap_or(snapshot.space().metric);
        return Ok(Likeness::Copy((&query.align(&item, metric)?).into()));
    }
    let comparer = Comparer::new(method, [&query, &item])?;
    let (first, second) = (comparer.prepare(&query)?, comparer.prepare(&item)?);
    let points = [comparer.points(&query)?, comparer.points(&item)?];
    Ok(Likeness::Sets {
        sets: SetsJson::new(measure, comparer.compare(&first, &second), &points),
        plane: PlaneJson::new(&points, || comparer.links(&first, &second))?,
    })
}
