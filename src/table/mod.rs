//! Point sets in files: text tables, NumPy arrays, Parquet and UEA series. `export` writes them.
//!
//! `format` tells which of these a file is. Where there are columns, `roles` says what each is for. Every format
//! then hands its rows to a `collector`, which checks them and groups them into sets, and `doubts`
//! looks at whether they bear the roles out.

mod array;
mod collector;
mod doubts;
mod error;
mod export;
mod format;
mod legend;
mod limits;
mod npy;
mod npz;
mod parquet;
mod reader;
mod roles;
#[cfg(test)]
mod tests;
mod text;
mod uea;
mod vocabulary;

pub use self::{
    collector::NamedSet,
    error::TableError,
    export::{Export, ExportError},
    legend::Legend,
    reader::SetReader,
    text::DecimalMark,
};
