//! Mistakes on the command line, and readers that go away.

use std::io;

use super::sandbox::{Sandbox, assert_says, footage};

#[test]
fn wrong_usage_ends_with_2() {
    let sandbox = Sandbox::new();
    for line in [
        "",
        "ingest store",
        "ingest store videos --set novalue",
        "ingest store videos --timeout 0",
        "list store --threads 0",
        "search store",
        "search store a --measure nonsense",
        "search store a --within NaN",
        "clusters store --keep newest",
        "mark store a b",
        "mark store a --same",
        "mark store a b --keep",
        "mark store a b --same --different",
    ] {
        assert_eq!(sandbox.run(line).code, Some(2), "{line}");
    }
}

#[test]
fn a_mistyped_path_ends_with_1_and_leaves_nothing_behind() {
    let sandbox = Sandbox::new();
    assert_says(&sandbox.run("ingest store vidoes").ending(1).stderr, "cannot read vidoes");
    for line in [
        "search store a",
        "clusters store",
        "common store",
        "list store",
        "info store",
        "mark store a --keep",
    ] {
        assert_says(&sandbox.run(line).ending(1).stderr, "there is no store at store");
    }
    assert!(!sandbox.path("store").exists());
}

#[test]
fn a_folder_that_is_no_store_is_refused_before_any_decoding() {
    let sandbox = Sandbox::new();
    sandbox.render("videos/a.mp4", &footage(1, 1));
    assert_says(&sandbox.run("ingest videos videos").ending(1).stderr, "is not a simdb store");
    assert_eq!((sandbox.ffmpeg_starts(), sandbox.path("videos").read_dir().unwrap().count()), (0, 1));
}

#[test]
fn an_unknown_item_ends_with_1() {
    let sandbox = Sandbox::new();
    sandbox.write("videos/notes.txt", "not a video\n");
    sandbox.ingest("videos", 0);
    assert_says(&sandbox.run("search store --item a.mp4").ending(1).stderr, "no item is named a.mp4");
}

#[test]
fn a_closed_pipe_is_no_error_and_neither_stops_work_nor_hides_a_failure() {
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    sandbox.render("b.mp4", &footage(2, 2));
    let unread = |line: &str| {
        let (reader, writer) = io::pipe().unwrap();
        drop(reader);
        let mut command = sandbox.command(line.split(' '));
        command.stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap().code()
    };
    for line in [
        "ingest store a.mp4 b.mp4 --json",
        "list store",
        "search store a.mp4",
        "info store --json",
        "extract store a.mp4 b.mp4 -o out/",
    ] {
        assert_eq!(unread(line), Some(0), "{line}");
    }
    assert_eq!(sandbox.stored(), ["a.mp4", "b.mp4"]);
    assert_eq!(std::fs::read_dir(sandbox.path("out")).unwrap().count(), 2);

    let column = sandbox.path("store/thumbnails-0001.col");
    let mut bytes = std::fs::read(&column).unwrap();
    bytes[100] ^= 1;
    std::fs::write(column, bytes).unwrap();
    assert_eq!(["verify store --json", "repair store --json"].map(unread), [Some(1), Some(3)]);
}

#[test]
fn completions_and_the_manual_know_the_commands_and_their_options() {
    let sandbox = Sandbox::new();
    for line in ["completions bash", "completions zsh", "completions fish", "man"] {
        let printed = sandbox.run(line).ending(0).stdout.replace("\\-", "-");
        ["relocate", "size-only", "min-length"].iter().for_each(|word| assert_says(&printed, word));
    }
}
