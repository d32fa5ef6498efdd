//! The library's errors as the exceptions of `simdb.errors`.

use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyMemoryError, PyRuntimeError};
use pyo3::prelude::*;
use simdb::{
    DecodeError as Decoding, ExportError, ExtractError, IngestError, Name, RedundancyError, StoreError,
};

macro_rules! exceptions {
    ($($class:ident),*) => { $(pyo3::import_exception!(simdb.errors, $class);)* };
}

exceptions!(AccessError, BlankQueryError, BusyError, DamagedError, DecodeError, ExistsError, FfmpegError);
exceptions!(FileError, InputError, MeasureError, MissingError, NameTakenError, SpaceError, StateError);
exceptions!(UnknownNameError);

pub type Result<T> = std::result::Result<T, Error>;

/// Why a call ended early. It can be made without the GIL.
pub enum Error {
    Raised(PyErr),
    /// See [`Call::takes_long_if`](crate::call::Call::takes_long_if).
    TakesLong,
}

pub fn invalid(message: impl Display) -> Error {
    InputError::new_err(message.to_string()).into()
}

pub fn of_io(cause: &io::Error, message: String) -> PyErr {
    let class = |new_err: fn((i32, String)) -> PyErr| match cause.raw_os_error() {
        Some(errno) => new_err((errno, message)),
        None => FileError::new_err(message),
    };
    class(match cause.kind() {
        io::ErrorKind::NotFound => MissingError::new_err,
        io::ErrorKind::AlreadyExists => ExistsError::new_err,
        io::ErrorKind::PermissionDenied => AccessError::new_err,
        _ => FileError::new_err,
    })
}

/// The library's message leaves out which file it is about.
pub fn of_decoding(error: &Decoding, file: Option<&std::path::Path>) -> PyErr {
    let message = file.map_or_else(|| error.to_string(), |file| format!("{}: {error}", file.display()));
    match error {
        Decoding::NoFfmpeg { .. } => FfmpegError::new_err(error.to_string()),
        Decoding::Io(cause) => of_io(cause, message),
        _ => DecodeError::new_err(message),
    }
}

/// The library's message leaves out which item it is about.
pub fn of_extraction(error: &ExtractError, name: &Name) -> PyErr {
    let message = format!("{name}: {error}");
    match error {
        ExtractError::NoFile => InputError::new_err(message),
        ExtractError::Gone(_) | ExtractError::Elsewhere => MissingError::new_err(message),
        ExtractError::Io(_, cause) => of_io(cause, message),
        _ => FileError::new_err(message),
    }
}

fn of_db(error: &simdb::Error, message: String) -> PyErr {
    use simdb::Error::*;
    match error {
        AfterCommit(cause) => of_db(cause, message),
        Store(StoreError::Io { cause, .. }) => of_io(cause, message),
        Store(StoreError::Missing(_)) => MissingError::new_err(message),
        Store(StoreError::Exists(_)) => ExistsError::new_err(message),
        Store(StoreError::Busy { .. }) => BusyError::new_err(message),
        Store(StoreError::TooLarge { .. }) => InputError::new_err(message),
        Store(StoreError::Damaged { .. } | StoreError::DamagedCatalog { .. })
        | MalformedIndex(_)
        | Unsound { .. }
        | BadCopy { .. }
        | BeyondRepair(_) => DamagedError::new_err(message),
        Store(_) | Root(_) | NoRoom { .. } | Full => FileError::new_err(message),
        Measure(simdb::MeasureError::Dimension { .. } | simdb::MeasureError::Unlike { .. })
        | WrongSpace { .. }
        | MixedSpaces { .. }
        | UnsupportedSpace(_)
        | OtherDescriptor { .. }
        | VideoOnly(_) => SpaceError::new_err(message),
        Measure(_) => MeasureError::new_err(message),
        NameTaken(_) => NameTakenError::new_err(message),
        UnknownName(_) => UnknownNameError::new_err(message),
        BlankQuery => BlankQueryError::new_err(message),
        NoMemory { .. } => PyMemoryError::new_err(message),
        Threads(_) | Cancelled => StateError::new_err(message),
        _ => InputError::new_err(message),
    }
}

macro_rules! error_from {
    ($($source:ty => |$error:ident| $raised:expr,)*) => {$(
        impl From<$source> for Error {
            fn from($error: $source) -> Error {
                Error::Raised($raised)
            }
        }
    )*};
}

error_from! {
    PyErr => |error| error,
    simdb::Error => |error| of_db(&error, error.to_string()),
    simdb::PointsError => |error| InputError::new_err(error.to_string()),
    simdb::UnknownChoice => |error| InputError::new_err(error.to_string()),
    simdb::MeasureError => |error| MeasureError::new_err(error.to_string()),
    IngestError => |error| match &error {
        IngestError::Db(cause) => of_db(cause, error.to_string()),
        IngestError::Decoder(cause) => of_decoding(cause, None),
        IngestError::SharesInUse { .. } => BusyError::new_err(error.to_string()),
        IngestError::Share { .. } => FileError::new_err(error.to_string()),
        IngestError::NoInput { cause, .. } => of_io(cause, error.to_string()),
        _ => InputError::new_err(error.to_string()),
    },
    ExportError => |error| match &error {
        ExportError::Db(cause) => of_db(cause, error.to_string()),
        ExportError::Exists(_) => ExistsError::new_err(error.to_string()),
        ExportError::Write(_, cause) => of_io(cause, error.to_string()),
        _ => InputError::new_err(error.to_string()),
    },
    RedundancyError => |error| match &error {
        RedundancyError::Db(cause) => of_db(cause, error.to_string()),
        _ => FfmpegError::new_err(error.to_string()),
    },
}

impl From<Error> for PyErr {
    fn from(error: Error) -> PyErr {
        match error {
            Error::Raised(error) => error,
            Error::TakesLong => PyRuntimeError::new_err("a long call was not moved off the main thread"),
        }
    }
}
