//! Searches by a stored item, and by an uploaded clip, screenshot or table.

use std::fs::File;
use std::sync::Arc;

use axum::body::Body;
use axum::extract::State;
use axum::http::{HeaderMap, header};
use axum::response::Response;
use serde::Serialize;

use super::items::{Details, DetailsJson};
use super::selection;
use crate::present::json::{HitJson, rounded};
use crate::present::options::{Filters, MethodOptions, Reach};
use crate::present::text;
use crate::serve::app::App;
use crate::serve::body::Incoming;
use crate::serve::error::{ApiError, Result};
use crate::serve::job::{Progress, Stage};
use crate::serve::lane::{IsCancelled, run_in};
use crate::serve::limits::MAX_ITEMS;
use crate::serve::reply::Json;
use crate::serve::request::{Options, item};
use crate::{Content, Descriptor, Drives, Error, Method, Name, PointSet, Query, SetReader, Snapshot};

/// What hits call a query that has no name.
const UPLOAD: &str = "upload";

#[derive(clap::Args)]
struct Terms {
    #[arg(long)]
    progress: bool,
    #[command(flatten)]
    reach: Reach,
    #[command(flatten)]
    method: MethodOptions,
    #[command(flatten)]
    filters: Filters,
}

#[derive(clap::Args)]
pub struct ByItem {
    #[arg(long, value_parser = item)]
    item: Name,
    #[command(flatten)]
    terms: Terms,
}

#[derive(clap::Args)]
pub struct ByUpload {
    #[arg(long)]
    id: Option<String>,
    #[command(flatten)]
    terms: Terms,
}

#[derive(Serialize)]
struct Answer<'a> {
    seconds: Option<f32>,
    hits: Vec<FoundJson<'a>>,
}

#[derive(Serialize)]
struct FoundJson<'a> {
    #[serde(flatten)]
    hit: HitJson<'a>,
    cluster: Option<String>,
    details: DetailsJson<'a>,
}

pub async fn by_item(State(app): State<App>, Options(asked): Options<ByItem>) -> Result<Response> {
    let ByItem { item, terms } = asked;
    let (method, is_followed, progress) = (terms.check(&app)?, terms.progress, Progress::new());
    let reporter = progress.clone();
    let job = async move {
        app.job(move |snapshot, is_cancelled| {
            reporter.tell(Stage::Searching, 0, 0);
            terms.answer(snapshot, Query::Item(item), method, is_cancelled)
        })
        .await
    };
    Ok(progress.answer(is_followed, job).await)
}

pub async fn by_upload(
    State(app): State<App>,
    Options(ByUpload { id, terms }): Options<ByUpload>,
    headers: HeaderMap,
    body: Body,
) -> Result<Response> {
    if headers.get(header::CONTENT_TYPE).is_some_and(|it| it.as_bytes().starts_with(b"multipart/")) {
        return Err(ApiError::bad_request(
            "the body is a form; send the file itself, as `curl --data-binary` does",
        ));
    }
    let (method, is_followed, progress) = (terms.check(&app)?, terms.progress, Progress::new());
    let incoming = Incoming::new(body, app.max_upload_bytes)?;
    // The place lasts until the answer, and so bounds the files, the decoders and the decoded queries.
    let (place, file) = (Arc::new(app.uploads.enter().await?), incoming.spool().await?);
    let reporter = progress.clone();
    let job = async move {
        let (db, extractor, decoding) = (app.db.clone(), app.extractor.clone(), reporter.clone());
        let content = run_in(place.clone(), move |is_cancelled| {
            decoding.tell(Stage::Decoding, 0, 0);
            let on_progress = |done, total| decoding.tell(Stage::Decoding, done, total);
            Ok(match Descriptor::of(db.space()) {
                Some(_) => Content::from(extractor.from_file(file, on_progress, is_cancelled)?),
                None => read_set(&db.read()?, file, id.as_deref())?.into(),
            })
        });
        let content = content.await?;
        reporter.tell(Stage::Searching, 0, 0);
        app.job(move |snapshot, is_cancelled| terms.answer(snapshot, (&content).into(), method, is_cancelled))
            .await
    };
    Ok(progress.answer(is_followed, job).await)
}

impl Terms {
    /// Finds mistakes before any slow work.
    fn check(&self, app: &App) -> Result<Method> {
        if self.reach.top.is_some_and(|top| top.get() > MAX_ITEMS) {
            return Err(ApiError::bad_request(format!("`top`: give at most {MAX_ITEMS}")));
        }
        selection::method(&self.method, app.db.space())
    }

    fn answer(&self, snapshot: &Snapshot, query: Query, method: Method, is_cancelled: IsCancelled) -> Result {
        let (name, seconds) = match &query {
            Query::Item(name) => (name.clone(), snapshot.item(name)?.and_then(|it| Some(it.facts?.seconds))),
            Query::Video(video) => (UPLOAD.into(), Some(video.facts().seconds)),
            _ => (UPLOAD.into(), None),
        };
        let search = self.reach.apply(snapshot.search(query)).measure(method).only(self.filters.filter());
        let hits = search.cancel_when(is_cancelled).run()?;
        let mut drives = Drives::new();
        let details = hits.iter().map(|hit| Details::named(snapshot, &hit.name, &mut drives));
        let details = details.collect::<Result<Vec<_>>>()?;
        let hits = hits.iter().zip(&details).map(|(hit, details)| FoundJson {
            hit: HitJson::new(&name, hit),
            cluster: details.cluster.map(|id| id.to_string()),
            details: details.json(),
        });
        Json::of(&Answer { seconds: seconds.map(rounded), hits: hits.collect() })
    }
}

/// The one set of a table, or that with this id, with its columns in the store's order.
fn read_set(snapshot: &Snapshot, table: File, id: Option<&str>) -> Result<PointSet> {
    let sets = SetReader::new().query_space(snapshot.space()).read_file(table);
    let mut sets = sets.map_err(|error| ApiError::unusable(format!("the upload: {}", error.reason())))?;
    let (count, example) = (sets.len(), sets.first().and_then(|it| it.member.clone()).unwrap_or_default());
    sets.retain(|set| id.is_none() || set.member.as_deref() == id);
    let Ok([mut named]) = <[_; 1]>::try_from(sets) else {
        let sets = text::count(count, "set");
        return Err(ApiError::unusable(format!(
            "the upload holds {sets}; name one with `id`, such as {example:?}"
        )));
    };
    snapshot.coordinates()?.arrange(&named.legend.coordinates, [&mut named.set]).map_err(Error::from)?;
    Ok(named.set)
}
