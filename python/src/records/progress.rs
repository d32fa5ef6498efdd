//! One shape for the progress of every long call.

use pyo3::prelude::*;
use simdb::{CareProgress, CareStage, IngestProgress, MaintenanceProgress};

use super::Record;
use crate::values::Object;

pub struct Progress {
    stage: &'static str,
    done: u64,
    total: u64,
}

impl Progress {
    pub fn new(stage: &'static str, done: u64, total: u64) -> Progress {
        Progress { stage, done, total }
    }
}

impl From<MaintenanceProgress> for Progress {
    fn from(progress: MaintenanceProgress) -> Progress {
        Progress::new("matching", progress.done, progress.total)
    }
}

impl From<IngestProgress> for Progress {
    fn from(progress: IngestProgress) -> Progress {
        match progress {
            IngestProgress::Listing { files } => Progress::new("listing", files as u64, 0),
            IngestProgress::Reading { done_bytes, total_bytes } => {
                Progress::new("reading", done_bytes, total_bytes)
            }
            IngestProgress::Matching(progress) => progress.into(),
            _ => Progress::new("waiting", 0, 0),
        }
    }
}

impl From<CareProgress> for Progress {
    fn from(progress: CareProgress) -> Progress {
        let stage = match progress.stage {
            CareStage::Reading => "reading",
            CareStage::Checking => "checking",
            CareStage::Copying => "copying",
            CareStage::Indexing => "indexing",
            _ => "waiting",
        };
        Progress::new(stage, progress.done, progress.total)
    }
}

impl Record for Progress {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(py, Progress { stage: self.stage, done: self.done, total: self.total })
    }
}
