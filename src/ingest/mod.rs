//! The parallel, resumable pipeline from sources into a database.
