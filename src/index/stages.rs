//! What each stage of a search looked at, kept and cost.

use std::ops::AddAssign;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

/// One stage of a search; see [`Search::explain`](crate::Search::explain).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stage {
    /// What it does, such as `scan lists`.
    pub name: &'static str,
    /// What it counts, such as `points` or `items`.
    pub unit: &'static str,
    /// How many it looked at.
    pub examined: u64,
    /// How many it passed on.
    pub kept: u64,
    /// Its time, added up over all threads.
    pub time: Duration,
}

impl AddAssign for Stage {
    fn add_assign(&mut self, other: Stage) {
        self.examined += other.examined;
        self.kept += other.kept;
        self.time += other.time;
    }
}

/// Gathers the stages of one search. The default gathers nothing, and reads no clock.
#[derive(Clone, Debug, Default)]
pub(crate) struct Stages(Option<Arc<Mutex<Vec<Stage>>>>);

/// A stage that has begun.
pub(crate) struct Running<'a> {
    since: Option<(&'a Mutex<Vec<Stage>>, Instant)>,
    name: &'static str,
    unit: &'static str,
}

impl Stages {
    pub(crate) fn gathering() -> Stages {
        Stages(Some(Arc::default()))
    }

    pub(crate) fn begin(&self, name: &'static str, unit: &'static str) -> Running<'_> {
        Running { since: self.0.as_deref().map(|stages| (stages, Instant::now())), name, unit }
    }

    /// In the order in which they first ended.
    pub(crate) fn into_vec(self) -> Vec<Stage> {
        self.0.map(|stages| stages.lock().unwrap_or_else(PoisonError::into_inner).clone()).unwrap_or_default()
    }
}

impl Running<'_> {
    /// A stage that runs several times adds up.
    pub(crate) fn end(self, examined: usize, kept: usize) {
        let Running { since: Some((stages, since)), name, unit } = self else { return };
        let stage = Stage { name, unit, examined: examined as u64, kept: kept as u64, time: since.elapsed() };
        let mut stages = stages.lock().unwrap_or_else(PoisonError::into_inner);
        match stages.iter_mut().find(|known| known.name == name) {
            Some(known) => *known += stage,
            None => stages.push(stage),
        }
    }
}
