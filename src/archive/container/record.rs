//! What one WARC record holds.

use super::warc::Ending;
use crate::archive::checkpoint::fingerprint;
use crate::archive::coding::decoded;
use crate::archive::event::{ArchiveEvent, ArchiveRefusal, RecordKey, Revisit};
use crate::archive::http::{Head, HeadError, true_coding};
use crate::archive::join::{Crawl, Part};
use crate::archive::kind::{Format, Kind};
use crate::archive::limits::{MAX_HEAD_BYTES, MAX_PLAYLIST_BYTES};
use crate::archive::scan::{Capture, Scan, Scope};
use crate::archive::stream::Stream;
use crate::archive::watch::Flow;
use crate::db::{Coding, Inside};
use crate::source::HEAD_BYTES;

const PARTIAL_CONTENT: u16 = 206;
const NOT_MODIFIED: u16 = 304;

/// Revisits are mostly of these, and say nothing else about their bytes.
const PAGE_TYPES: [&str; 9] = ["html", "css", "script", "json", "font", "svg", "png", "jpeg", "icon"];

/// A body that is a video or part of one, before it is known how its record ends.
pub(super) struct Finding {
    part: Part,
    /// If it is a video by itself.
    capture: Option<Capture>,
    /// The length that the response promised, if that is of the bytes as they are now.
    promised_bytes: Option<u64>,
}

/// A body, with what its heads say.
struct Body<'h> {
    record: &'h Head,
    response: Option<Head>,
    scope: &'h Scope,
    is_encoded: bool,
}

impl Scan<'_> {
    pub(super) fn record(
        &mut self,
        record: &Head,
        block: &mut Stream,
        offset_bytes: u64,
        scope: &Scope,
    ) -> Flow<Option<Finding>> {
        let is = |kind: &str| record.text("warc-type").is_some_and(|it| it.eq_ignore_ascii_case(kind));
        if !(is("response") || is("resource") || is("revisit")) {
            return Ok(None);
        }
        let has_response = !is("resource") && block.peek(5) == b"HTTP/";
        let response = match has_response.then(|| Head::read(block, |_| false)).transpose() {
            Err(HeadError::TooLarge) => {
                let limit =
                    format!("its HTTP head has over {} KiB, or too many fields", MAX_HEAD_BYTES >> 10);
                return self.refuse(target(record), ArchiveRefusal::Limit(limit)).map(|()| None);
            }
            Err(HeadError::Malformed) if !is("revisit") => return Ok(None),
            response => response.ok().flatten(),
        };
        let mut body = Body { record, response, scope, is_encoded: false };
        match body.response.as_ref().map_or(Some(200), Head::status) {
            Some(200..300 | NOT_MODIFIED) if is("revisit") => {
                self.revisit(&body, offset_bytes).map(|()| None)
            }
            Some(200..300) => {
                let codings = body.response.as_ref().map(Head::codings).unwrap_or_default();
                body.is_encoded = !codings.is_empty();
                self.decode(&body, block, &codings)
            }
            _ => Ok(None),
        }
    }

    fn decode(&mut self, body: &Body, stream: &mut Stream, codings: &[String]) -> Flow<Option<Finding>> {
        let Some((name, inner)) = codings.split_last() else { return self.body(body, stream) };
        let head = stream.peek(HEAD_BYTES);
        match true_coding(name, head) {
            // A range is of the encoded bytes, so it cannot be decoded alone.
            Some(coding) if coding == Coding::Chunked || body.range().is_none() => {
                self.decode(body, &mut decoded(stream, coding), inner)
            }
            None if name == "zstd" && head.starts_with(b"\x28\xb5\x2f\xfd") && body.is_declared_video() => {
                self.refuse(target(body.record), ArchiveRefusal::Unsupported(name.clone())).map(|()| None)
            }
            _ => self.decode(body, stream, inner),
        }
    }

    fn body(&mut self, body: &Body, stream: &mut Stream) -> Flow<Option<Finding>> {
        let (range, head) = (body.range(), stream.peek(HEAD_BYTES));
        let kind = Kind::of(head).filter(|_| range.is_none());
        if range.is_none() && kind.is_none() {
            let Some(format) = Format::of(head) else { return Ok(None) };
            let crawl = body.crawl();
            let url = Scope { is_download: true, metadata: crawl.metadata(), ..Scope::default() }
                .member(&crawl.url);
            // An archive counts its positions from its own start, not from that of the HTTP head.
            let left_bytes = stream.len_bytes().map_or(u64::MAX, |len| len - stream.position());
            return self.container(format, &mut stream.part(left_bytes), &url).map(|()| None);
        }
        let capture = (kind == Some(Kind::Video)).then(|| self.capture(stream)).transpose()?;
        let piece = match &capture {
            Some(capture) => capture.piece.clone(),
            None if kind == Some(Kind::Playlist) => stream.part(MAX_PLAYLIST_BYTES + 1).pass_rest(),
            None => stream.pass_rest(),
        };
        let response = body.response.as_ref();
        let content_range =
            response.filter(|it| it.status() == Some(PARTIAL_CONTENT)).and_then(Head::content_range);
        let promised_bytes = match &content_range {
            Some((bytes, _)) if range.is_some() || !body.is_encoded => Some(bytes.end - bytes.start),
            _ => response.and_then(Head::content_length).filter(|_| !body.is_encoded),
        };
        let validator = response.map(Head::validator).unwrap_or_default();
        let part = Part {
            crawl: body.crawl(),
            kind,
            start_bytes: range.map_or(0, |(start, _)| start),
            total_bytes: range.map_or(promised_bytes, |(_, total)| total),
            validator: validator.map(|it| it.map(fingerprint)),
            is_cut: stream.is_broken() || body.record.bytes("warc-truncated").is_some(),
            is_corrupt: false,
            is_declared_video: body.is_declared_video(),
            keys: body.keys(["warc-payload-digest", "warc-record-id", "warc-target-uri", "warc-date"]),
            piece,
        };
        Ok(Some(Finding { part, capture, promised_bytes }))
    }

    /// Tells a whole video now, and shelves what may yet be joined.
    pub(super) fn settle(&mut self, finding: Finding, ending: Ending) -> Flow {
        let Finding { mut part, capture, promised_bytes } = finding;
        let len_bytes = part.piece.len_bytes;
        part.is_corrupt = ending == Ending::Corrupt;
        match promised_bytes {
            Some(promised) if len_bytes < promised => part.is_cut = true,
            // Here the length is the surer of the two, and it tells the body from what else the block took in.
            Some(promised) if part.kind.is_none() => part.piece.len_bytes = promised,
            Some(promised) if len_bytes == promised => part.is_cut = false,
            _ => part.is_cut |= ending == Ending::Misplaced,
        }
        if part.kind.is_some() && !part.is_cut {
            part.total_bytes = Some(len_bytes);
        }
        let can_be_completed = part.is_cut && part.total_bytes.is_some_and(|total| len_bytes < total);
        match capture {
            Some(mut capture) if !can_be_completed => {
                capture.is_partial = part.is_cut || part.is_corrupt;
                if !capture.is_partial {
                    self.trail.see(&part.version_name());
                }
                let scope =
                    Scope { metadata: part.crawl.metadata(), name: part.crawl.url, ..Scope::default() };
                let keys = if capture.is_partial { Vec::new() } else { part.keys };
                self.tell_video(capture, scope, keys)
            }
            _ => {
                self.shelf.add(part);
                Ok(())
            }
        }
    }

    fn revisit(&mut self, body: &Body, offset_bytes: u64) -> Flow {
        let fields =
            ["warc-payload-digest", "warc-refers-to", "warc-refers-to-target-uri", "warc-refers-to-date"];
        let (keys, crawl) = (body.keys(fields), body.crawl());
        if keys.is_empty() || self.shelf.add_revisit(&keys, &crawl) || body.range().is_some() {
            return Ok(());
        }
        let may_be_video = !PAGE_TYPES.iter().any(|page| body.media_type().contains(page));
        // There can be millions of the others, so their ids are told apart without being remembered.
        let id = match may_be_video {
            true => self.trail.unique_id(&crawl.url),
            false => {
                let record = fingerprint(body.record.bytes("warc-record-id").unwrap_or_default());
                [&crawl.url, format!(" (revisit {:016x})", record ^ offset_bytes).as_bytes()].concat().into()
            }
        };
        let inside = Inside { offset_bytes, pieces: Vec::new(), sound: None };
        self.tell(ArchiveEvent::Revisit(Revisit {
            id,
            metadata: crawl.metadata(),
            inside,
            keys,
            may_be_video,
        }))
    }
}

impl Body<'_> {
    fn crawl(&self) -> Crawl {
        let date = self.record.text("warc-date").and_then(|date| date.parse().ok());
        let url = Some(target(self.record)).filter(|url| !url.is_empty()).unwrap_or(&self.scope.name);
        Crawl { url: url.into(), date }
    }

    /// Where it starts in the whole and the size of that, if it is only a range.
    fn range(&self) -> Option<(u64, Option<u64>)> {
        let (bytes, total) =
            self.response.as_ref().filter(|it| it.status() == Some(PARTIAL_CONTENT))?.content_range()?;
        (bytes.start > 0 || total != Some(bytes.end)).then_some((bytes.start, total))
    }

    fn media_type(&self) -> String {
        self.response.as_ref().unwrap_or(self.record).media_type()
    }

    fn is_declared_video(&self) -> bool {
        self.media_type().starts_with("video/")
    }

    /// The keys from the fields with these names.
    fn keys(&self, [digest, id, url, date]: [&str; 4]) -> Vec<RecordKey> {
        let field = |name| self.record.bytes(name).map(unbracketed).filter(|value| !value.is_empty());
        let crawl = field(url).zip(field(date)).map(|(url, date)| [url, b" ", date].concat());
        let texts = [field(digest).map(<[u8]>::to_ascii_lowercase), field(id).map(Vec::from), crawl];
        let key = |text: Vec<u8>| bytemuck::cast::<_, [[u8; 16]; 2]>(*blake3::hash(&text).as_bytes())[0];
        texts.into_iter().flatten().map(|text| RecordKey(u128::from_le_bytes(key(text)))).collect()
    }
}

fn target(record: &Head) -> &[u8] {
    unbracketed(record.bytes("warc-target-uri").unwrap_or_default())
}

/// WARC 1.0's grammar has URLs in angle brackets, and wget follows it.
fn unbracketed(value: &[u8]) -> &[u8] {
    value.strip_prefix(b"<").and_then(|inner| inner.strip_suffix(b">")).unwrap_or(value)
}
