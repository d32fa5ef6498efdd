//! The distance between two point sets.
