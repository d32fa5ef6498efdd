//! The size and state of a store.

use serde::Serialize;

use super::NameJson;
use crate::{ClusterStatistics, Info, Name};

#[derive(Serialize)]
pub struct InfoJson<'a> {
    store: String,
    space: SpaceJson<'a>,
    items: u64,
    contents: u64,
    points: u64,
    seconds: f64,
    size_bytes: u64,
    points_bytes: u64,
    thumbnails_bytes: u64,
    index_bytes: u64,
    catalog_bytes: u64,
    segments: usize,
    unindexed: u64,
    pending: u64,
    clusters: Option<ClustersJson>,
}

#[derive(Serialize)]
struct SpaceJson<'a> {
    dimension: usize,
    element: String,
    metric: String,
    tag: &'a str,
}

impl<'a> InfoJson<'a> {
    pub fn new(store: &Name, info: &'a Info, statistics: Option<&ClusterStatistics>) -> InfoJson<'a> {
        InfoJson {
            store: store.to_string(),
            space: SpaceJson {
                dimension: info.space.dimension,
                element: info.space.element.to_string(),
                metric: info.space.metric.to_string(),
                tag: &info.space.tag,
            },
            items: info.items,
            contents: info.contents,
            points: info.points,
            seconds: info.seconds,
            size_bytes: info.total_bytes(),
            points_bytes: info.points_bytes,
            thumbnails_bytes: info.thumbnails_bytes,
            index_bytes: info.index_bytes,
            catalog_bytes: info.catalog_bytes,
            segments: info.segments,
            unindexed: info.unindexed,
            pending: info.pending,
            clusters: statistics.map(ClustersJson::from),
        }
    }
}

#[derive(Serialize)]
pub struct ClustersJson {
    count: u64,
    items: u64,
    mean_copies: f64,
    sizes: Vec<SizeJson>,
    largest: Vec<LargeJson>,
}

#[derive(Serialize)]
struct SizeJson {
    size: u64,
    count: u64,
}

#[derive(Serialize)]
struct LargeJson {
    id: String,
    #[serde(flatten)]
    name: NameJson,
    size: u64,
    locations: u64,
    location_diversity: f64,
}

impl ClustersJson {
    /// How many of the largest clusters are named.
    pub const LARGEST: usize = 10;
}

impl From<&ClusterStatistics> for ClustersJson {
    fn from(statistics: &ClusterStatistics) -> ClustersJson {
        let largest = statistics.largest.iter().map(|cluster| LargeJson {
            id: cluster.id.to_string(),
            name: (&cluster.name).into(),
            size: cluster.size,
            locations: cluster.locations,
            location_diversity: cluster.location_diversity(),
        });
        ClustersJson {
            count: statistics.clusters(),
            items: statistics.clustered_items(),
            mean_copies: statistics.mean_copies(),
            sizes: statistics.sizes.iter().map(|(&size, &count)| SizeJson { size, count }).collect(),
            largest: largest.collect(),
        }
    }
}
