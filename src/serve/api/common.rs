//! The footage that recurs in most videos.

use axum::extract::State;
use serde::Serialize;

use crate::present::json::FootageJson;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::limits::{DEFAULT_GROUPS, DEFAULT_MEMBERS, MAX_GROUPS, MAX_MEMBERS};
use crate::serve::reply::Json;
use crate::serve::request::{Options, up_to};

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long, default_value_t = DEFAULT_GROUPS, value_parser = up_to(MAX_GROUPS))]
    limit: usize,
    #[arg(long, default_value_t = DEFAULT_MEMBERS, value_parser = up_to(MAX_MEMBERS))]
    members: usize,
    #[arg(long, default_value_t = 0)]
    after: usize,
}

#[derive(Serialize)]
struct Answer {
    footage: Vec<FootageJson>,
    next: Option<String>,
}

pub async fn page(State(app): State<App>, Options(asked): Options<Parameters>) -> Result {
    app.job(move |snapshot, _| {
        let (found, end) = (snapshot.common_footage()?, asked.after.saturating_add(asked.limit));
        let page = found.iter().take(end).skip(asked.after);
        let footage = page.map(|footage| FootageJson::new(footage, asked.members)).collect();
        Json::of(&Answer { footage, next: (end < found.len()).then(|| end.to_string()) })
    })
    .await
}
