//! Stores on a real disk, through the public API. One program holds all scenarios, so that it is linked once.

mod batches;
mod concurrency;
mod creation;
mod damage;
mod model;
mod point_sets;
mod stores;
