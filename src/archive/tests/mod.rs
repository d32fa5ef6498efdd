//! Archives are built in code. Their videos are noise behind the right first bytes, since nothing here decodes.

pub(crate) mod build;
mod bundles;
mod damage;
mod dash;
mod hls;
mod limits;
mod ranges;
mod records;
mod samples;
mod sidecars;

use std::fs;

use super::audit::{Audited, audit_archive};

/// The audited events of a file.
fn events_of(name: &str, archive: &[u8]) -> Vec<Audited> {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(name), archive).unwrap();
    audit_archive(&folder.path().join(name)).unwrap()
}

fn events(archive: &[u8]) -> Vec<Audited> {
    events_of("archive", archive)
}

/// The events of some records, which must not depend on how they are packed.
fn crawl(records: &[Vec<u8>]) -> Vec<Audited> {
    let (plain, members) =
        (records.concat(), records.iter().flat_map(|it| build::gzip(it)).collect::<Vec<_>>());
    let expected = events(&plain);
    let wacz = build::zip(&[("archive/data.warc.gz", &members)], false);
    let without_ids = |events: &[Audited]| -> Vec<_> {
        let id = |it: &Audited| if it.what == "revisit" { Vec::new() } else { it.id.clone() };
        events.iter().map(|it| Audited { id: id(it), ..it.clone() }).collect()
    };
    for (packing, archive) in [("members", members), ("one member", build::gzip(&plain)), ("wacz", wacz)] {
        assert!(
            without_ids(&events(&archive)) == without_ids(&expected),
            "{packing} differs from {:?}",
            outline(&expected)
        );
    }
    expected
}

/// `WHAT ID` for each event, without the usual site.
fn outline(events: &[Audited]) -> Vec<String> {
    let line =
        |it: &Audited| format!("{} {}", it.what, String::from_utf8_lossy(&it.id).replace(build::SITE, ""));
    events.iter().map(line).collect()
}

/// Holds events to their outlines and bytes.
#[track_caller]
fn assert_found(events: &[Audited], expected: &[(&str, &[u8])]) {
    assert_eq!(outline(events), expected.iter().map(|it| it.0).collect::<Vec<_>>());
    for (event, (line, bytes)) in events.iter().zip(expected) {
        assert!(event.bytes == *bytes, "{line} has {} bytes, not these {}", event.bytes.len(), bytes.len());
    }
}

/// `KEY=VALUE` for each key.
fn said(metadata: &crate::db::Metadata) -> String {
    metadata.iter().map(|(key, value)| format!("{key}={value}")).collect::<Vec<_>>().join(" ")
}
