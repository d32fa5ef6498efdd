//! The formats that hold other files.

mod bundle;
mod descriptions;
mod gzip;
mod record;
mod tar;
mod warc;
mod zip;

pub(super) use self::tar::is_tar_header;
pub(super) use self::zip::{ZIP_MAGIC, is_array_file};
