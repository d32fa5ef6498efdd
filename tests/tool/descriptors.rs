//! Stores of colour histograms, from files to clusters.

use super::sandbox::{Sandbox, assert_says, column, footage};

#[test]
fn a_store_keeps_to_its_descriptor_and_finds_copies_by_their_colours() {
    let sandbox = Sandbox::new();
    let tinted = |seed, cb| format!("{},lutyuv=u={cb}", footage(seed, 3));
    sandbox.render("a.mp4", &tinted(1, 90));
    sandbox.copy("a.mp4", "original.mp4");
    sandbox.render("copy.avi", &format!("{},scale=144:108", tinted(1, 90)));
    sandbox.render("other.mp4", &tinted(2, 170));
    sandbox.render("black.mp4", "color=black:size=160x120:duration=3");

    sandbox.ingest("a.mp4 --descriptor hsv712", 0);
    assert_eq!(
        sandbox.ingest("a.mp4 copy.avi other.mp4 black.mp4", 0)[..2],
        ["a.mp4 unchanged", "copy.avi added"]
    );
    for command in ["ingest", "search"] {
        let refusal = sandbox.run(&format!("{command} store a.mp4 --descriptor rgb8")).ending(1);
        assert_says(&refusal.stderr, "the store holds hsv712/1");
    }
    assert_eq!(column(&sandbox.json("search store original.mp4"), "item"), ["a.mp4", "copy.avi"]);
    assert_says(&sandbox.run("search store black.mp4").ending(3).stderr, "the query is blank");
    assert_eq!(sandbox.clusters(""), [["a.mp4", "copy.avi"]]);
    assert_eq!(sandbox.run("clusters store --redundant").ending(1).stdout, "");

    for descriptor in ["hsv712", "rgb32"] {
        let is_match =
            |files| sandbox.json(&format!("compare {files} --descriptor {descriptor}"))[0]["match"].clone();
        assert_eq!(
            ["a.mp4 original.mp4", "a.mp4 other.mp4", "black.mp4 black.mp4"].map(is_match),
            [true, false, false]
        );
    }
}
