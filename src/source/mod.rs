//! Turns files and folders into videos.
