//! What every request can use.

use std::path::PathBuf;
use std::sync::Arc;

use super::Settings;
use super::error::Result;
use super::lane::{IsCancelled, Lane};
use super::limits::{
    DEFAULT_GROUPS, DEFAULT_MEMBERS, MAX_CHECKS, MAX_FILE_READS, MAX_JOBS, MAX_OPENINGS, MAX_PIECES,
    MAX_POSTERS, MAX_READS, MAX_TABLE_BYTES, MAX_UPLOADS, MIN_READS,
};
use super::marker::Marker;
use super::media::Shelf;
use crate::{
    ClusterOptions, ClusterOrder, Db, Descriptor, Extractor, Filter, PageOptions, Snapshot, Transcoder,
};

#[derive(Clone)]
pub struct App {
    pub db: Db,
    pub extractor: Extractor,
    pub transcoder: Transcoder,
    pub shelf: Shelf,
    pub marker: Marker,
    pub protected: Arc<[PathBuf]>,
    pub max_upload_bytes: u64,
    reads: Lane,
    pub jobs: Lane,
    pub uploads: Lane,
    pub checks: Lane,
    pub openings: Lane,
    pub file_reads: Lane,
    pub pieces: Lane,
    pub posters: Lane,
}

impl App {
    pub fn new(db: Db, marker: Marker, settings: Settings) -> App {
        let descriptor = Descriptor::of(db.space());
        let kind_limit_bytes = if descriptor.is_some() { u64::MAX } else { MAX_TABLE_BYTES };
        App {
            db,
            transcoder: Transcoder::new(settings.extractor.clone()),
            shelf: Shelf::default(),
            extractor: settings.extractor.descriptor(descriptor.unwrap_or_default()),
            marker,
            protected: settings.protected.into(),
            max_upload_bytes: settings.max_upload_bytes.min(kind_limit_bytes),
            reads: Lane::new(rayon::current_num_threads().clamp(MIN_READS, MAX_READS)),
            jobs: Lane::new(MAX_JOBS),
            uploads: Lane::new(MAX_UPLOADS),
            checks: Lane::new(MAX_CHECKS),
            openings: Lane::new(MAX_OPENINGS),
            file_reads: Lane::new(MAX_FILE_READS),
            pieces: Lane::new(MAX_PIECES),
            posters: Lane::new(MAX_POSTERS),
        }
    }

    /// Has the store read the largest clusters, and what words and filters need, before anybody asks. A fault will show
    /// to whoever does.
    pub async fn warm_up(self) {
        let options = ClusterOptions::new().protect(self.protected.iter());
        let page = PageOptions::new().limit(DEFAULT_GROUPS).members(DEFAULT_MEMBERS);
        let work = move |snapshot: &Snapshot, _: IsCancelled| {
            for order in [ClusterOrder::Gain, ClusterOrder::Size] {
                snapshot.cluster_page(&options.clone().order(order), &page)?;
            }
            Ok(snapshot.census(&Filter::new())?)
        };
        self.job(work).await.ok();
    }

    /// Short work on the store as of its last commit.
    pub async fn read<T>(&self, work: impl FnOnce(&Snapshot) -> Result<T> + Send + 'static) -> Result<T>
    where
        T: Send + 'static,
    {
        let db = self.db.clone();
        self.reads.run(move |_| work(&db.read()?)).await
    }

    /// The same for long work, which thus keeps no page waiting. It is told whether its client has left.
    pub async fn job<T, F>(&self, work: F) -> Result<T>
    where
        T: Send + 'static,
        F: FnOnce(&Snapshot, IsCancelled) -> Result<T> + Send + 'static,
    {
        let db = self.db.clone();
        self.jobs.run(move |is_cancelled| work(&db.read()?, is_cancelled)).await
    }
}
