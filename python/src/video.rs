//! A decoded video.

use std::path::PathBuf;

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use simdb::{DecodeError, Extractor};

use crate::call::run_long;
use crate::error::{Result, invalid, of_decoding};
use crate::options::{Keywords, Options};
use crate::records::Record;
use crate::values::{Object, float};

/// A video or a still picture, decoded once and ready to be stored, searched for or compared. It can be pickled.
#[pyclass(frozen, module = "simdb")]
pub struct Video(pub simdb::Video);

fn decode(
    py: Python<'_>,
    options: Option<&Keywords<'_>>,
    file: Option<PathBuf>,
    decode: impl FnOnce(Extractor) -> std::result::Result<simdb::Video, DecodeError> + Send + 'static,
) -> Result<Video> {
    let parse =
        |it: &mut Options<'_>| Ok(it.extractor()?.descriptor(it.parsed("descriptor")?.unwrap_or_default()));
    let extractor = Options::parse(options, parse)?;
    run_long(py, None, move |call| {
        let video = decode(extractor.threads(rayon::current_num_threads()).cancel_when(call.cancellation()));
        Ok(Video(video.map_err(|error| of_decoding(&error, file.as_deref()))?))
    })
}

#[pymethods]
impl Video {
    /// Decodes a file with ffmpeg.
    ///
    /// descriptor: that of the store which it is for, by default "structure".
    /// ffmpeg: the program, by default the one that SIMDB_FFMPEG or the PATH gives.
    /// timeout: gives up after so many seconds without progress.
    /// max_seconds, max_pixels, max_frames, max_memory: refuse a video that is larger; memory is in bytes.
    #[staticmethod]
    #[pyo3(signature = (path, **options))]
    fn from_path(py: Python<'_>, path: PathBuf, options: Option<&Keywords<'_>>) -> Result<Video> {
        decode(py, options, Some(path.clone()), move |extractor| extractor.from_path(path))
    }

    /// Like `from_path`, for the bytes of a file.
    #[staticmethod]
    #[pyo3(signature = (data, **options))]
    fn from_bytes(py: Python<'_>, data: PyBackedBytes, options: Option<&Keywords<'_>>) -> Result<Video> {
        decode(py, options, None, move |extractor| extractor.from_bytes(&data))
    }

    #[new]
    fn unpickle(py: Python<'_>, pickled: &[u8]) -> Result<Video> {
        // Borrowing, unlike plain decoding, allocates nothing for a length that the bytes do not have.
        let decoded =
            py.detach(|| bincode::serde::borrow_decode_from_slice(pickled, bincode::config::standard()));
        let refusal = |_| invalid("these bytes are no pickled video; decode a file with `Video.from_bytes`");
        decoded.map(|(video, _)| Video(video)).map_err(refusal)
    }

    fn __getnewargs__(&self) -> Result<(Vec<u8>,)> {
        Ok((bincode::serde::encode_to_vec(&self.0, bincode::config::standard()).map_err(invalid)?,))
    }

    fn __repr__(&self) -> String {
        let simdb::VideoFacts { width, height, seconds, codec, .. } = self.0.facts();
        format!("<simdb.Video {width}x{height}, {seconds:.1} s, {codec}>")
    }

    /// What made its points.
    #[getter]
    fn descriptor(&self) -> &'static str {
        self.0.descriptor().name()
    }

    /// The hash of the file's bytes.
    #[getter]
    fn hash(&self) -> String {
        self.0.facts().hash.to_string()
    }

    /// The number of its points.
    #[getter]
    fn points(&self) -> usize {
        self.0.point_count()
    }

    /// The length of what could be decoded.
    #[getter]
    fn seconds(&self) -> f64 {
        float(self.0.facts().seconds)
    }

    /// In pixels, as displayed.
    #[getter]
    fn width(&self) -> u32 {
        self.0.facts().width
    }

    /// In pixels, as displayed.
    #[getter]
    fn height(&self) -> u32 {
        self.0.facts().height
    }

    /// Frames a second, or 0 if the file does not say.
    #[getter]
    fn frame_rate(&self) -> f64 {
        float(self.0.facts().frame_rate)
    }

    /// As ffmpeg names it.
    #[getter]
    fn codec(&self) -> &str {
        &self.0.facts().codec
    }

    /// Whether the file has a soundtrack.
    #[getter]
    fn has_sound(&self) -> bool {
        self.0.facts().has_sound
    }

    /// Whether the file is cut off or damaged, and was decoded as far as it goes.
    #[getter]
    fn partial(&self) -> bool {
        self.0.facts().partial
    }

    /// The size of the file.
    #[getter]
    fn size_bytes(&self) -> u64 {
        self.0.facts().size_bytes
    }

    /// Whether every frame is black or flat. Such a video matches nothing.
    #[getter]
    fn blank(&self) -> bool {
        self.0.is_blank()
    }

    /// Its points with their times, if the descriptor is one of colour.
    #[getter]
    fn histograms<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.0.histograms().map(|set| set.record(py)).transpose()
    }
}
