//! The nearest point sets: for a query, and as the edges that cluster a store of them.

mod edges;
mod nearest;
mod shelf;
mod trees;

pub(super) use self::{
    nearest::{Reach, Wanted},
    shelf::{Shelf, Shelves},
};
