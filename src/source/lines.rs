//! Lines of text from a stream that arrives in pieces.

/// The rest of a longer line is dropped, so that no output can fill memory.
const MAX_LINE_BYTES: usize = 4096;

/// Holds the beginning of a line until its end arrives.
#[derive(Default)]
pub(super) struct Lines {
    pending: Vec<u8>,
}

impl Lines {
    pub(super) fn accept(&mut self, bytes: &[u8], mut on_line: impl FnMut(&str)) {
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.pending.extend_from_slice(piece);
            self.pending.truncate(MAX_LINE_BYTES);
            if piece.ends_with(b"\n") {
                on_line(String::from_utf8_lossy(&self.pending).trim());
                self.pending.clear();
            }
        }
    }
}
