//! Files that real crawlers wrote, if they are at hand.

use std::env;
use std::path::PathBuf;

use super::*;
use crate::archive::read_sidecars;

#[test]
fn real_crawls_hold_what_their_manifest_says() {
    let shared =
        env::var_os("SIMDB_SHARED").unwrap_or(concat!(env!("CARGO_MANIFEST_DIR"), "/../shared").into());
    let folder = PathBuf::from(shared).join("data/crawl");
    let Ok(manifest) = fs::read_to_string(folder.join("manifest.tsv")) else {
        return eprintln!("skipped: there is no {}", folder.display());
    };
    for row in manifest.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let (name, records, video) = (row[0], row[5], row[6]);
        if name.ends_with(".json") {
            let metadata = read_sidecars(&[folder.join(name)]);
            assert!(
                ["title", "url", "site", "uploader", "uploaded"]
                    .iter()
                    .all(|key| metadata.contains_key(*key)),
                "{name}"
            );
            continue;
        }
        let events = audit_archive(&folder.join(name)).unwrap();
        let (revisits, others): (Vec<_>, Vec<_>) = events.into_iter().partition(|it| it.what == "revisit");
        assert_eq!(!revisits.is_empty(), records.contains("revisit"), "{name}");
        let found: Vec<_> =
            others.iter().map(|it| (it.what.split(':').next().unwrap(), it.bytes.len())).collect();
        match video {
            "none" if name == "truncated.warc.gz" => assert_eq!(found, [("the archive is damaged", 0)]),
            "none" => assert_eq!(found, [], "{name}"),
            _ => assert_eq!(found, [("video", 61_476 + 68_056)], "{name}"),
        }
    }
}
