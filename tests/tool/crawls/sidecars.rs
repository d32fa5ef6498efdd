//! A folder that a downloader fills.

use std::fs;

use serde_json::json;

use super::with_clips;
use crate::tool::sandbox::assert_says;

#[test]
fn a_video_gets_its_sidecar_whenever_that_comes() {
    let sandbox = with_clips(1);
    let metadata = || sandbox.json("list store")[0]["metadata"].clone();
    sandbox.copy("1.mp4", "dl/a.b [c].mp4");
    sandbox.copy("1.mp4", "dl/next.mp4.part");
    assert_eq!(sandbox.ingest("dl --set owner=ann", 0), ["dl/a.b [c].mp4 added", "dl/next.mp4.part skipped"]);
    sandbox.ffmpeg_starts();

    sandbox.write("dl/a.b [c].info.json", r#"{"title": "Cat", "uploader": "Bo"}"#);
    let run = sandbox.run("ingest store dl").ending(0);
    assert_says(&run.stdout, "2 skipped (1 sidecar, 1 unfinished download)");
    assert_says(&run.stdout, "1 updated");
    assert_eq!(
        (run.stderr.as_str(), metadata()),
        ("", json!({"owner": "ann", "title": "Cat", "uploader": "Bo"}))
    );
    assert_says(&sandbox.run("ingest store dl").ending(0).stdout, "1 unchanged");

    sandbox.write("dl/a.b [c].info.json", r#"{"title": "Dog"}"#);
    let named = sandbox.command(["ingest", "store", "dl/a.b [c].mp4", "dl/a.b [c].info.json"]).output();
    sandbox.finished(named.unwrap()).ending(0);
    assert_eq!(metadata(), json!({"owner": "ann", "title": "Dog"}));
    assert_eq!(sandbox.ffmpeg_starts(), 0);
}

#[test]
fn the_provenance_of_two_urls_is_never_mixed() {
    let sandbox = with_clips(1);
    let descriptions = [
        ("a", r#"{"url": "http://old.test/", "title": "Old", "upload_date": "20100101"}"#),
        ("b", r#"{"url": "http://new.test/"}"#),
    ];
    for (stem, description) in descriptions {
        fs::remove_dir_all(sandbox.path("dl")).ok();
        sandbox.copy("1.mp4", format!("dl/{stem}.mp4"));
        sandbox.write(&format!("dl/{stem}.json"), description);
        sandbox.write("1.json", description);
        sandbox.tar("shard.tar", "1.mp4 1.json");
        sandbox.ingest(&format!("dl shard.tar --set {stem}=1"), 0);
    }
    let expected = json!({"a": 1, "b": 1, "site": "new.test", "url": "http://new.test/"});
    let items = sandbox.json("list store");
    assert_eq!(Vec::from_iter(items.iter().map(|item| &item["metadata"])), [&expected; 2]);
}

#[test]
fn a_whole_track_is_left_alone_while_its_download_goes_on() {
    let sandbox = with_clips(1);
    sandbox.copy("1.mp4", "dl/a.b.f137.mp4");
    sandbox.copy("1.mp4", "dl/a.f137.mp4");
    sandbox.write("dl/a.b.f140.m4a.part", "");
    assert_eq!(
        sandbox.ingest("dl", 0),
        ["dl/a.b.f137.mp4 skipped", "dl/a.b.f140.m4a.part skipped", "dl/a.f137.mp4 added"]
    );
    sandbox.rename("dl/a.b.f140.m4a.part", "dl/a.b.temp.mp4");
    assert_eq!(sandbox.ingest("dl", 0)[0], "dl/a.b.f137.mp4 skipped");
    sandbox.rename("dl/a.b.temp.mp4", "elsewhere");
    assert_eq!(sandbox.ingest("dl", 0)[0], "dl/a.b.f137.mp4 added");
}
