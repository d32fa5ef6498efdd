//! The database: snapshots, batches, search and maintenance.
