//! Column files and the catalog, with one commit point.
