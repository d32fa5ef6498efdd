//! `clusters --html`. The browser tests look at the page itself.

use std::fs;

use super::crawls::with_clips;
use super::sandbox::assert_says;

#[test]
fn a_report_keeps_names_as_text_and_replaces_only_reports() {
    let sandbox = with_clips(1);
    sandbox.copy("1.mp4", "<b>&.mp4");
    sandbox.ingest("1.mp4 <b>&.mp4 --set site=example.org --set url=javascript:alert(1)", 0);
    let read = |name| fs::read_to_string(sandbox.path(name)).unwrap();

    assert_eq!(sandbox.json("clusters store --html report.html")[0]["clusters"], 1);
    assert_says(&read("report.html"), "&lt;b&gt;&amp;.mp4");
    assert!(!read("report.html").contains("href"));
    assert_eq!(read("report.html").matches("data:image/jpeg").count(), 2);

    ["1.mp4", "<b>&.mp4"].into_iter().for_each(|name| fs::remove_file(sandbox.path(name)).unwrap());
    sandbox.run("clusters store --html report.html").ending(0);
    assert_eq!(read("report.html").matches("data:image/png").count(), 2);

    sandbox.write("mine.html", "<!DOCTYPE html><p>My own page, which is longer than the mark.");
    assert_says(&sandbox.run("clusters store --html mine.html").ending(1).stderr, "no report of simdb's");
    assert_says(&read("mine.html"), "My own page");
    sandbox.run("clusters store --html report.html --redundant").ending(2);
}
