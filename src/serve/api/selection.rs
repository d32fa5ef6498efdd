//! Parameters that several routes take.

use std::path::PathBuf;

use axum::http::StatusCode;

use crate::present::options::{Filters, Grouping, MethodOptions, Order};
use crate::serve::error::{ApiError, Result};
use crate::serve::limits::{DEFAULT_GROUPS, MAX_GROUPS, MAX_PERMUTATIONS};
use crate::serve::request::up_to;
use crate::{Cluster, ClusterOptions, ContentHash, Cursor, Method, PageOptions, Snapshot, Space};

/// Which clusters are meant, and in which order.
#[derive(clap::Args)]
pub struct Selection {
    #[command(flatten)]
    order: Order,
    #[command(flatten)]
    grouping: Grouping,
    #[command(flatten)]
    filters: Filters,
}

impl Selection {
    pub fn options(&self, protected: &[PathBuf]) -> ClusterOptions {
        self.grouping.options(protected).filter(self.filters.filter()).order(self.order.order())
    }
}

/// Which page of them.
#[derive(clap::Args)]
pub struct Paging {
    #[arg(long, default_value_t = DEFAULT_GROUPS, value_parser = up_to(MAX_GROUPS))]
    limit: usize,
    #[arg(long)]
    after: Option<Cursor>,
}

impl Paging {
    pub fn options(self, members: usize) -> PageOptions {
        PageOptions::new().after(self.after).limit(self.limit).members(members)
    }
}

/// The cluster that has a member with this hash.
pub fn cluster(snapshot: &Snapshot, hash: ContentHash, options: &ClusterOptions) -> Result<Cluster> {
    snapshot.cluster_with(hash, options)?.ok_or_else(|| {
        let message =
            format!("no such cluster has an item with the hash {hash}; a verdict may have parted it");
        ApiError::new(StatusCode::NOT_FOUND, message)
    })
}

pub fn method(options: &MethodOptions, space: &Space) -> Result<Method> {
    if options.settings.permutations.is_some_and(|count| count.get() > MAX_PERMUTATIONS) {
        return Err(ApiError::bad_request(format!("`permutations`: give at most {MAX_PERMUTATIONS}")));
    }
    options.check_for(space)?;
    Ok(options.method()?)
}
