//! Gzip around a WARC, a tar file or a video.

use super::warc::BOUNDARY_BYTES;
use crate::archive::coding::{GZIP_MAGIC, gunzip_head, gunzipped};
use crate::archive::event::ArchiveRefusal::Damaged;
use crate::archive::kind::{Format, is_video};
use crate::archive::scan::{Scan, Scope};
use crate::archive::stream::Stream;
use crate::archive::watch::Flow;
use crate::source::HEAD_BYTES;

const RECORD_MAGIC: &[u8] = b"WARC/";

impl Scan<'_> {
    /// A member that starts a WARC record is read apart from those before it. So a record can be reached
    /// without them, and neither damage nor a wrong length in one costs another.
    pub(in crate::archive) fn gzip(&mut self, stream: &mut Stream, start: u64, scope: &Scope) -> Flow {
        stream.go_to(start);
        // Tapes and some crawlers pad with zeros.
        while stream.pass(|byte| byte == 0) {
            let position = stream.position();
            self.begin_member(position)?;
            let holds_records = position > 0 || starts_record(stream);
            let mut content = gunzipped(stream, if holds_records { stands_apart } else { |_| false });
            let head = content.peek(HEAD_BYTES);
            match Format::of(head) {
                Some(format) => self.container(format, &mut content, scope)?,
                None if is_video(head) => {
                    let capture = self.capture(&mut content)?;
                    return self.tell_video(capture, scope.clone(), Vec::new());
                }
                // Only the file itself is known to be an archive, whatever its first bytes.
                None if !holds_records && self.trail.depth() > 1 => return Ok(()),
                None => self.container(Format::Warc, &mut content, scope)?,
            }
            content.pass_rest();
            let is_broken = content.is_broken();
            drop(content);
            let end = stream.position();
            if is_broken {
                self.damage(scope, position, Damaged("a gzip member is corrupt or cut off"))?;
                // Decoding a member that was cut off runs on into the next ones.
                stream.go_to(position + 1);
            } else if stream.pass(|byte| byte == 0) && stream.peek(GZIP_MAGIC.len()) != GZIP_MAGIC {
                self.damage(scope, end, Damaged("something else follows a gzip member"))?;
            } else {
                continue;
            }
            // A stream that cannot go back may not have moved at all.
            stream.go_to(stream.position().max(position + 1));
            stream.find(GZIP_MAGIC, starts_record);
        }
        Ok(())
    }
}

fn starts_record(stream: &mut Stream) -> bool {
    gunzip_head(stream.peek(HEAD_BYTES), RECORD_MAGIC.len()).0 == RECORD_MAGIC
}

/// Whether a member is no sequel to the last. One that is broken from its start must not cast doubt on that.
fn stands_apart(stream: &mut Stream) -> bool {
    let (head, is_sound) = gunzip_head(stream.peek(HEAD_BYTES), BOUNDARY_BYTES);
    !is_sound || head.starts_with(RECORD_MAGIC)
}
