//! What the store holds, and what the server can do with it.

use axum::extract::State;
use serde::Serialize;

use crate::present::json::InfoJson;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::reply::Json;
use crate::serve::request::{NoOptions, Options};
use crate::{Descriptor, Measure, Method};

#[derive(Serialize)]
struct Answer<'a> {
    #[serde(flatten)]
    info: InfoJson<'a>,
    kind: &'static str,
    measure: Option<&'static str>,
    measures: Vec<&'static str>,
    version: &'static str,
    max_upload_bytes: u64,
    waiting_marks: usize,
}

/// Every view starts with it, so it reads nothing that grows with the store.
pub async fn info(State(app): State<App>, _: Options<NoOptions>) -> Result {
    let (store, max_upload_bytes, waiting_marks) =
        (app.db.path().into(), app.max_upload_bytes, app.marker.waiting());
    app.read(move |snapshot| {
        let info = snapshot.info()?;
        let (kind, measures, clusters) = match Descriptor::of(&info.space) {
            Some(Descriptor::Structure) => {
                ("video", &[Measure::Copy][..], Some(snapshot.cluster_statistics(0)?))
            }
            Some(_) => ("colours", Measure::ALL, None),
            None => ("points", Measure::ALL, None),
        };
        Json::of(&Answer {
            info: InfoJson::new(&store, &info, clusters.as_ref()),
            kind,
            measure: Method::default().in_space(&info.space).measure().map(Measure::name),
            measures: measures.iter().map(|measure| measure.name()).collect(),
            version: env!("CARGO_PKG_VERSION"),
            max_upload_bytes,
            waiting_marks,
        })
    })
    .await
}
