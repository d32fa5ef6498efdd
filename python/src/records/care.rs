//! The state of a store, and what was done to it.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use simdb::{Compaction, Damage, Descriptor, Info, Loss, Merger, Repair, Space, Verification};

use super::{Record, list};
use crate::values::{Object, text, word};

impl Record for Space {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Space {
                dimension: self.dimension,
                element: self.element.name(),
                metric: self.metric.name(),
                tag: &self.tag,
                descriptor: Descriptor::of(self).map(Descriptor::name),
            }
        )
    }
}

impl Record for (&Path, Info) {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let (store, info) = self;
        record!(
            py,
            Info {
                store: store.as_os_str(),
                space: info.space.record(py)?,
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
            }
        )
    }
}

impl Record for (&Path, Merger) {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let ((source, merger), renamed) = (self, PyDict::new(py));
        merger
            .renamed
            .iter()
            .try_for_each(|(name, new)| renamed.set_item(text(py, name)?, text(py, new)?))?;
        record!(
            py,
            Merger {
                source: source.as_os_str(),
                added: merger.added,
                unchanged: merger.unchanged,
                renamed: renamed,
                marks: merger.decisions,
                overruled: merger.overruled,
            }
        )
    }
}

impl Record for Compaction {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Compaction {
                before_bytes: self.before_bytes,
                after_bytes: self.after_bytes,
                left_behind: texts(&self.left_behind),
            }
        )
    }
}

impl Record for Verification {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Verification {
                sound: self.is_sound(),
                items: self.items,
                damage: list(py, &self.damage)?,
                affected: list(py, &self.affected)?,
            }
        )
    }
}

impl Record for Repair {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Repair {
                repaired: !self.damage.is_empty(),
                items: self.items,
                damage: list(py, &self.damage)?,
                losses: list(py, &self.losses)?,
                unknown_losses: self.has_unknown_losses,
                set_aside: texts(&self.set_aside),
            }
        )
    }
}

impl Record for Damage {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(
            py,
            Damage { file: self.path.as_os_str(), offset_bytes: self.offset_bytes, cause: &self.cause }
        )
    }
}

impl Record for Loss {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        record!(py, Loss { name: text(py, &self.name)?, lost: word(self.kind) })
    }
}

fn texts(paths: &[PathBuf]) -> Vec<&std::ffi::OsStr> {
    paths.iter().map(|path| path.as_os_str()).collect()
}
