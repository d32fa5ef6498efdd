//! Whatever a caller gives as a video or a point set: an array, a `Video`, a path or a file's bytes.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::{PyByteArray, PyBytes, PyString};
use simdb::{Content, Coordinates, Descriptor, Extractor, SetReader, Space};

use crate::array::{points_of, with_times};
use crate::call::Call;
use crate::error::{Result, invalid, of_decoding, of_io};
use crate::records;
use crate::values::Object;
use crate::video::Video;

/// A long list lets other threads have the GIL this often. Doing so for each array would wait for them each time.
const MAX_HOLD: Duration = Duration::from_millis(20);

pub enum Given {
    Ready(Ready),
    File(PathBuf),
    Bytes(PyBackedBytes),
}

/// Content, and the names of its coordinates if it came from a table.
pub struct Ready {
    pub content: Content,
    pub names: Vec<String>,
}

impl Given {
    /// `space` is that of the store that it is for.
    pub fn of(given: &Object<'_>, times: Option<&Object<'_>>, space: Option<&Space>) -> Result<Given> {
        let py = given.py();
        let other = if let Ok(video) = given.cast::<Video>() {
            Given::Ready(Ready::video(video.get().0.clone()))
        } else if given.is_instance_of::<PyBytes>() || given.is_instance_of::<PyByteArray>() {
            Given::Bytes(given.extract().map_err(PyErr::from)?)
        } else if given.is_instance_of::<PyString>() || given.hasattr(intern!(py, "__fspath__"))? {
            Given::File(given.extract()?)
        } else if given.is_exact_instance(&records::class(intern!(py, "PointSet"))?) {
            let own_times = Some(given.getattr("times")?).filter(|times| !times.is_none());
            return Given::of(&given.getattr("points")?, times.or(own_times.as_ref()), space);
        } else {
            let (set, names) = points_of(given, space.map(|space| space.dimension))?;
            let set = times.into_iter().try_fold(set, with_times)?;
            return Ok(Given::Ready(Ready { content: set.into(), names }));
        };
        match times {
            Some(_) => Err(PyTypeError::new_err("`times` goes with an array of points; leave it out").into()),
            None => Ok(other),
        }
    }

    /// Several, of which a single one is not taken for the letters of its path.
    pub fn all_of(given: &Object<'_>, space: Option<&Space>) -> Result<Vec<Given>> {
        if given.is_instance_of::<PyString>() {
            return Err(
                PyTypeError::new_err("give a list of point sets, videos or paths, not one string").into()
            );
        }
        let mut held_since = Instant::now();
        let convert = |one: PyResult<Object<'_>>| {
            if held_since.elapsed() > MAX_HOLD {
                held_since = given.py().detach(Instant::now);
            }
            given.py().check_signals()?;
            Given::of(&one?, None, space)
        };
        given.try_iter()?.map(convert).collect()
    }

    pub fn content(&self) -> Option<&Content> {
        if let Given::Ready(ready) = self { Some(&ready.content) } else { None }
    }

    pub fn path(&self) -> Option<&Path> {
        if let Given::File(path) = self { Some(path) } else { None }
    }

    /// Reads the files among them, as items of a store of `space`. Without one they are tables.
    pub fn read_all(all: Vec<Given>, space: Option<&Space>, call: &Call) -> Vec<Result<Ready>> {
        let descriptor = space.and_then(Descriptor::of);
        let extractor = || {
            let extractor = Extractor::new().descriptor(descriptor.unwrap_or_default());
            extractor.threads(rayon::current_num_threads()).cancel_when(call.cancellation())
        };
        let videos =
            Vec::from_iter(all.iter().filter_map(|it| descriptor.and(it.path()).map(Path::to_owned)));
        // Several share decoders, and one has all the threads.
        let mut decoded =
            if videos.len() > 1 { extractor().from_paths(&videos) } else { Vec::new() }.into_iter();
        let read = |given| match given {
            Given::Ready(ready) => Ok(ready),
            Given::File(path) if descriptor.is_none() => read_table(&path, space),
            Given::File(path) => {
                let video = decoded.next().unwrap_or_else(|| extractor().from_path(&path));
                Ok(Ready::video(video.map_err(|error| of_decoding(&error, Some(&path)))?))
            }
            Given::Bytes(bytes) => {
                Ok(Ready::video(extractor().from_bytes(&bytes).map_err(|it| of_decoding(&it, None))?))
            }
        };
        all.into_iter().map(read).collect()
    }
}

impl Ready {
    fn video(video: simdb::Video) -> Ready {
        Ready { content: video.into(), names: Vec::new() }
    }

    /// Puts named columns into the order of the known ones.
    pub fn arrange(&mut self, known: &mut Coordinates) -> Result<()> {
        if let Content::Points(set) = &mut self.content {
            known.arrange(&self.names, [set])?;
        }
        Ok(())
    }

    pub fn arranged(mut self, known: &mut Coordinates) -> Result<Content> {
        self.arrange(known).map(|()| self.content)
    }
}

fn read_table(path: &Path, space: Option<&Space>) -> Result<Ready> {
    path.metadata()
        .map_err(|cause| of_io(&cause, format!("cannot read {}; check the path", path.display())))?;
    let sets =
        space.into_iter().fold(SetReader::new(), SetReader::query_space).read(path).map_err(invalid)?;
    let [named]: [_; 1] = sets.try_into().map_err(|sets: Vec<_>| {
        invalid(format_args!(
            "{} holds {} sets; give a file of one, or ingest it",
            path.display(),
            sets.len()
        ))
    })?;
    Ok(Ready { content: named.set.into(), names: named.legend.coordinates.clone() })
}
