//! The files that the kept copies make needless.

use std::io;

use axum::extract::State;
use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::selection::{self, Selection};
use crate::present::json::NameJson;
use crate::present::redundant::{Format, Listed, ListedJson, part};
use crate::serve::app::App;
use crate::serve::error::{ApiError, Result};
use crate::serve::job::{Progress, Stage};
use crate::serve::lane::IsCancelled;
use crate::serve::reply::Json;
use crate::serve::request::Options;
use crate::{ContentHash, Finding, RedundancyCheck, Space};

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long, value_enum, default_value = "json")]
    format: Format,
    #[arg(long)]
    cluster: Option<ContentHash>,
    #[arg(long)]
    progress: bool,
    #[command(flatten)]
    selection: Selection,
}

#[derive(Serialize)]
struct Answer {
    files: Vec<ListedJson>,
    size_bytes: u64,
    withheld: Vec<WithheldJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    export: Option<String>,
}

#[derive(Serialize)]
struct WithheldJson {
    #[serde(flatten)]
    name: NameJson,
    reason: String,
    failed: bool,
}

pub async fn list(State(app): State<App>, Options(asked): Options<Parameters>) -> Result<Response> {
    if *app.db.space() != Space::video() {
        return Err(ApiError::bad_request(
            "only a store of videos with the default descriptor has redundant files",
        ));
    }
    let (format, is_followed, progress) = (asked.format, asked.progress, Progress::new());
    let (lane, reporter) = (app.checks.clone(), progress.clone());
    let findings = move |is_cancelled: IsCancelled| check(&app, &asked, &reporter, is_cancelled);
    let (content_type, file) = match format {
        Format::Text if !is_followed => ("text/plain; charset=utf-8", "redundant.txt"),
        Format::Null if !is_followed => ("application/octet-stream", "redundant.nul"),
        Format::Csv if !is_followed => ("text/csv; charset=utf-8", "redundant.csv"),
        _ => {
            let job =
                async move { lane.run(move |is_cancelled| answer(findings(is_cancelled)?, format)).await };
            return Ok(progress.answer(is_followed, job).await);
        }
    };
    let bytes =
        lane.run(move |is_cancelled| export(&part(findings(is_cancelled)?, &[format]).0, format)).await?;
    let disposition = format!("attachment; filename=\"{file}\"");
    Ok(([(header::CONTENT_TYPE, content_type), (header::CONTENT_DISPOSITION, &disposition)], bytes)
        .into_response())
}

fn check(
    app: &App,
    asked: &Parameters,
    progress: &Progress,
    is_cancelled: IsCancelled,
) -> Result<Vec<Finding>> {
    progress.tell(Stage::Checking, 0, 0);
    let options = asked.selection.options(&app.protected);
    let clusters = match asked.cluster {
        Some(hash) => vec![selection::cluster(&app.db.read()?, hash, &options)?],
        None => app.db.read()?.clusters_with(&options)?,
    };
    // On the common threads it would keep every search waiting for hours.
    let threads = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
    let findings = threads.map_err(ApiError::internal)?.install(|| {
        RedundancyCheck::new()
            .extractor(app.extractor.clone())
            .cancel_when(is_cancelled)
            .on_progress(|done, total| progress.tell(Stage::Checking, done as u64, total as u64))
            .run(&app.db, &clusters)
    });
    Ok(findings?.files)
}

fn answer(findings: Vec<Finding>, format: Format) -> Result {
    let (listed, unlisted) = part(findings, &[Format::Json, format]);
    let withheld = unlisted.into_iter().map(|file| WithheldJson {
        name: (&file.name).into(),
        reason: file.reason,
        failed: file.is_failure,
    });
    let export = (format != Format::Json).then(|| export(&listed, format)).transpose()?;
    Json::of(&Answer {
        files: listed.iter().map(ListedJson::from).collect(),
        size_bytes: listed.iter().map(|file| file.size_bytes).sum(),
        withheld: withheld.collect(),
        export: export.map(String::from_utf8).transpose().map_err(ApiError::internal)?,
    })
}

fn export(listed: &[Listed], format: Format) -> Result<Vec<u8>> {
    Ok(format.rows(listed).collect::<io::Result<Vec<_>>>()?.concat())
}
