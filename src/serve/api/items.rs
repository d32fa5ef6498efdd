//! Stored items, one or a page at a time.

use axum::extract::State;
use serde::Serialize;

use crate::present::json::ItemJson;
use crate::present::key;
use crate::present::options::Filters;
use crate::serve::app::App;
use crate::serve::error::Result;
use crate::serve::limits::{DEFAULT_ITEMS, MAX_ITEMS};
use crate::serve::reply::Json;
use crate::serve::request::{Named, NoOptions, Options, item, up_to};
use crate::{ContentHash, Drives, Error, Item, Name, Presence, Snapshot};

/// An item, with how it stands now.
pub struct Details {
    pub item: Item,
    presence: Presence,
    pub cluster: Option<ContentHash>,
}

#[derive(Serialize)]
pub struct DetailsJson<'a> {
    #[serde(flatten)]
    item: ItemJson<'a>,
    presence: Presence,
    cluster: Option<String>,
}

impl Details {
    pub fn named(snapshot: &Snapshot, name: &Name, drives: &mut Drives) -> Result<Details> {
        let item = snapshot.item(name)?.ok_or_else(|| Error::UnknownName(name.clone()))?;
        Ok(Details { presence: drives.presence(&item), cluster: snapshot.cluster_id_of(name)?, item })
    }

    pub fn json(&self) -> DetailsJson<'_> {
        DetailsJson {
            item: (&self.item).into(),
            presence: self.presence,
            cluster: self.cluster.map(|id| id.to_string()),
        }
    }
}

#[derive(clap::Args)]
pub struct Parameters {
    #[arg(long, default_value_t = DEFAULT_ITEMS, value_parser = up_to(MAX_ITEMS))]
    limit: usize,
    #[arg(long, value_parser = item)]
    after: Option<Name>,
    #[command(flatten)]
    filters: Filters,
}

#[derive(Serialize)]
struct Answer<'a> {
    items: Vec<ItemJson<'a>>,
    next: Option<String>,
}

pub async fn one(State(app): State<App>, Named(name): Named, _: Options<NoOptions>) -> Result {
    app.read(move |snapshot| Json::of(&Details::named(snapshot, &name, &mut Drives::new())?.json())).await
}

pub async fn page(State(app): State<App>, Options(asked): Options<Parameters>) -> Result {
    app.read(move |snapshot| {
        // One more tells whether there is a next page.
        let (filter, wanted) = (asked.filters.filter(), asked.limit + 1);
        let items: Vec<Item> = match &asked.after {
            Some(name) => snapshot.items_after(name, &filter).take(wanted).collect::<crate::Result<_>>(),
            None => snapshot.items_where(&filter).take(wanted).collect(),
        }?;
        let next = (items.len() == wanted).then(|| key::of(&items[asked.limit - 1].name));
        Json::of(&Answer { items: items.iter().take(asked.limit).map(ItemJson::from).collect(), next })
    })
    .await
}
