//! What a file says about its footage, read from ffmpeg's `ffmetadata` format.

use super::lines::Lines;

/// The tags that a person would miss. Others, such as the encoder's name, differ in every copy.
#[derive(Default)]
pub(crate) struct Tags {
    lines: Lines,
    chapter_count: usize,
    has_location: bool,
}

impl Tags {
    pub(super) fn accept(&mut self, bytes: &[u8]) {
        self.lines.accept(bytes, |line| {
            self.chapter_count += usize::from(line == "[CHAPTER]");
            // Each container and maker has its own spelling of the key.
            self.has_location |=
                line.split_once('=').is_some_and(|(key, _)| key.to_lowercase().contains("location"));
        });
    }

    pub(crate) fn are_within(&self, other: &Tags) -> bool {
        self.chapter_count <= other.chapter_count && (other.has_location || !self.has_location)
    }
}
