//! Thumbnails, tracks, descriptors, views and the spatial fit.
