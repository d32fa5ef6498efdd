//! The nearest point sets: for a query, and as the edges that cluster a store of them.

mod best;
mod edges;
mod nearest;
mod newest;
mod rack;
mod sample;
mod shelf;
mod signatures;
mod trees;

pub use self::signatures::RankedSignature;
pub(super) use self::{
    nearest::{Reach, Wanted},
    newest::NewestCache,
    sample::Sample,
    shelf::{Shelf, Shelves},
    signatures::{SeedCache, Sifting},
};
