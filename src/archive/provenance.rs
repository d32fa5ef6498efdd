//! Turns what crawlers and downloaders say into metadata.

use jiff::Timestamp;
use url::Url;

use super::limits::MAX_TEXT_BYTES;
use crate::db::{Metadata, Provenance};

/// Sets a key, unless the text is blank.
pub(super) fn set_text(metadata: &mut Metadata, key: &str, text: &str) {
    let text = text.trim();
    let end = (0..=text.len().min(MAX_TEXT_BYTES)).rfind(|&end| text.is_char_boundary(end));
    if let Some(end @ 1..) = end {
        metadata.insert(key.into(), text[..end].into());
    }
}

/// Sets the address, and its site if it has one.
pub(super) fn set_url(metadata: &mut Metadata, url: &str) {
    set_text(metadata, Provenance::URL, url);
    if let Some(host) = Url::parse(url).ok().as_ref().and_then(Url::host_str) {
        set_text(metadata, Provenance::SITE, &Provenance::site_of(host));
    }
}

pub(super) fn set_time(metadata: &mut Metadata, key: &str, time: Option<Timestamp>) {
    metadata.extend(time.map(|time| (key.into(), format!("{time:.0}").into())));
}
