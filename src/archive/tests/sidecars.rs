use std::path::Path;

use super::*;
use crate::archive::{is_unfinished_download, read_sidecars, sidecar_paths};

fn described(sidecars: &[(&str, &str)]) -> String {
    let folder = tempfile::tempdir().unwrap();
    sidecars.iter().for_each(|(name, text)| fs::write(folder.path().join(name), text).unwrap());
    said(&read_sidecars(&sidecar_paths(&folder.path().join("v1.2 [id].mp4"))))
}

#[test]
fn yt_dlp_s_file_wins_over_a_caption() {
    let info = r#"{"title": "T", "url": "https://cdn.org/x", "webpage_url": "https://WWW.a.org/w", "channel": "C",
        "upload_date": "20160612", "timestamp": 1465767393, "epoch": 1707251366, "formats": [{"title": "no"}]}"#;
    assert_eq!(
        described(&[("v1.2 [id].info.json", info), ("v1.2 [id].txt", "Caption")]),
        "date=2024-02-06T20:29:26Z site=a.org title=T uploaded=2016-06-12T21:36:33Z uploader=C url=https://WWW.a.org/w"
    );
}

#[test]
fn video2dataset_s_file_can_hold_yt_dlp_s() {
    let text = r#"{"caption": "C", "timestamp": 12, "yt_meta_dict": {"info": {"uploader": "U", "upload_date": "20200102"}}}"#;
    assert_eq!(described(&[("v1.2 [id].json", text)]), "title=C uploaded=2020-01-02 uploader=U");
}

#[test]
fn a_bad_sidecar_says_nothing() {
    for text in
        ["", "[\"a\"]", "{\"title\": \"cut", "{\"title\": 7, \"upload_date\": \"soon\", \"epoch\": 1e300}"]
    {
        assert_eq!(described(&[("v1.2 [id].json", text)]), "", "{text}");
    }
}

#[test]
fn unfinished_downloads_are_known_by_their_names() {
    for name in [
        "a.mp4.part",
        "a.mp4.ytdl",
        "a.mp4.part-Frag12",
        "a.mp4.part-Frag3.part",
        "a.temp.mkv",
        "a.CRDOWNLOAD",
    ] {
        assert!(is_unfinished_download(Path::new(name)), "{name}");
    }
    for name in
        ["part", "temp.mp4", "a.part1.mp4", "a.part.mp4", "a.temp.rises.mp4", "x.part/a.mp4", "a.f137.mp4"]
    {
        assert!(!is_unfinished_download(Path::new(name)), "{name}");
    }
}
