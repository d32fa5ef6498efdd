//! Spanning forest and edge density over weighted edges.
