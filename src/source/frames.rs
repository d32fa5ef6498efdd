//! The frames that ffmpeg writes for one input, in YUV4MPEG format: a line of header, then each
//! frame after a marker.

use super::DecodeError;

const MARKER: &[u8] = b"FRAME\n";
const MAX_HEADER_BYTES: usize = 256;

/// Cuts a stream into frames, in whatever pieces it arrives.
#[derive(Default)]
pub(super) struct Frames {
    pending: Vec<u8>,
    /// Whether the upright picture is wider than tall; `None` until the header is in.
    pub(super) is_wide: Option<bool>,
    pub(super) count: u64,
}

impl Frames {
    pub(super) fn accept<const FRAME_BYTES: usize>(
        &mut self,
        bytes: &[u8],
        mut on_frame: impl FnMut(&[u8; FRAME_BYTES]),
    ) -> Result<(), DecodeError> {
        self.pending.extend_from_slice(bytes);
        if self.is_wide.is_none() {
            match self.pending.iter().position(|&byte| byte == b'\n') {
                Some(end) => {
                    self.is_wide = Some(is_wide(&self.pending[..end]).ok_or_else(malformed)?);
                    self.pending.drain(..=end);
                }
                None if self.pending.len() > MAX_HEADER_BYTES => return Err(malformed()),
                None => return Ok(()),
            }
        }
        let mut records = self.pending.chunks_exact(MARKER.len() + FRAME_BYTES);
        for record in &mut records {
            on_frame(record.strip_prefix(MARKER).and_then(<[u8]>::first_chunk).ok_or_else(malformed)?);
            self.count += 1;
        }
        let used = self.pending.len() - records.remainder().len();
        self.pending.drain(..used);
        Ok(())
    }
}

fn is_wide(header: &[u8]) -> Option<bool> {
    let mut fields = str::from_utf8(header).ok()?.strip_prefix("YUV4MPEG2 ")?.split(' ');
    let (width, height) = fields.find_map(|field| field.strip_prefix('A'))?.split_once(':')?;
    Some(width.parse::<u64>().ok()? > height.parse().ok()?)
}

fn malformed() -> DecodeError {
    DecodeError::Undecodable("ffmpeg wrote something other than frames".into())
}

#[cfg(test)]
mod tests {
    use super::*;

    const FRAME_BYTES: usize = 128 * 128;
    const HEADER: &[u8] = b"YUV4MPEG2 W128 H128 F6:1 Ip A9:16 Cmono XCOLORRANGE=FULL\n";

    #[test]
    fn frames_do_not_depend_on_how_the_stream_is_cut() {
        let stream =
            [HEADER, MARKER, &[1; FRAME_BYTES], MARKER, &[b'\n'; FRAME_BYTES], MARKER, &[3; 9]].concat();
        for piece_bytes in [1, 7, FRAME_BYTES, stream.len()] {
            let (mut frames, mut seen) = (Frames::default(), Vec::new());
            for piece in stream.chunks(piece_bytes) {
                frames.accept(piece, |frame| seen.push(*frame)).unwrap();
            }
            assert!(seen == [[1; FRAME_BYTES], [b'\n'; FRAME_BYTES]]);
            assert_eq!((frames.count, frames.is_wide), (2, Some(false)));
        }
    }

    #[test]
    fn refuses_other_data() {
        for stream in [b"hello\n".to_vec(), vec![0; 1000], [HEADER, &[0; 2 * FRAME_BYTES]].concat()] {
            assert!(Frames::default().accept::<FRAME_BYTES>(&stream, |_| ()).is_err());
        }
    }
}
