//! The state of a store, and what was done to it.

use std::path::{Path, PathBuf};

use pyo3::prelude::*;
use pyo3::types::PyDict;
use simdb::{
    Compaction, Damage, Descriptor, Info, Loss, Merger, Name, Relocation, Repair, Space, Verification,
};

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
        let (source, merger) = self;
        record!(
            py,
            Merger {
                source: source.as_os_str(),
                added: merger.added,
                unchanged: merger.unchanged,
                renamed: new_names(py, &merger.renamed)?,
                marks: merger.decisions,
                overruled: merger.overruled,
            }
        )
    }
}

impl Record for Relocation {
    fn record<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        let left = PyDict::new(py);
        for (name, mismatch) in &self.left {
            left.set_item(text(py, name)?, format!("at the new place, its file {mismatch}"))?;
        }
        record!(py, Relocation { moved: new_names(py, &self.moved)?, left: left })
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

fn new_names<'py>(py: Python<'py>, pairs: &[(Name, Name)]) -> PyResult<Bound<'py, PyDict>> {
    let names = PyDict::new(py);
    pairs.iter().try_for_each(|(old, new)| names.set_item(text(py, old)?, text(py, new)?))?;
    Ok(names)
}

fn texts(paths: &[PathBuf]) -> Vec<&std::ffi::OsStr> {
    paths.iter().map(|path| path.as_os_str()).collect()
}
