use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::process::Command;

use super::{LISTED, Sandbox, assert_listing, assert_outcomes, assert_says, edit, footage, make, with_kept};

/// Changes a byte, and leaves size and time as they were.
fn decay(sandbox: &Sandbox, name: &str) {
    let path = sandbox.path(name);
    let (mut bytes, time) = (fs::read(&path).unwrap(), path.metadata().unwrap().modified().unwrap());
    bytes[2000] ^= 1;
    fs::write(&path, bytes).unwrap();
    File::open(path).unwrap().set_modified(time).unwrap();
}

#[test]
fn results_are_remembered_but_files_are_read_again() {
    let sandbox = with_kept();
    sandbox.copy("kept.mkv", "twin.mkv");
    edit(&sandbox, "a.mkv", "");
    edit(&sandbox, "b.mkv", "-vf hflip");
    assert_outcomes(&sandbox, "kept.mkv", &["twin.mkv", "a.mkv", "b.mkv"].map(|name| (name, LISTED)));
    sandbox.ffmpeg_starts();

    decay(&sandbox, "a.mkv");
    fs::remove_file(sandbox.path("twin.mkv")).unwrap();
    assert_listing(
        &sandbox,
        "",
        &[("twin.mkv", "gone or changed"), ("a.mkv", "gone or changed"), ("b.mkv", LISTED)],
    );
    decay(&sandbox, "kept.mkv");
    assert_listing(&sandbox, "", &[("twin.mkv", "gone"), ("a.mkv", "kept file"), ("b.mkv", "kept file")]);
    assert_eq!(sandbox.ffmpeg_starts(), 0);
}

#[test]
fn a_kept_file_that_goes_during_the_check_lists_nothing() {
    let sandbox = with_kept();
    sandbox.copy("kept.mkv", "a-twin.mkv");
    edit(&sandbox, "b.mkv", "");
    sandbox.ingest("kept.mkv a-twin.mkv b.mkv", 0);
    sandbox.write("spy.first", "touch kept.mkv");
    let expected = [("a-twin.mkv", "kept file is gone"), ("b.mkv", "kept file is gone")];
    assert_listing(&sandbox, "--protect kept.mkv --threads 1", &expected);
}

#[test]
fn another_path_to_the_kept_file_is_not_listed() {
    let sandbox = with_kept();
    sandbox.rename("kept.mkv", "real.mkv");
    sandbox.copy("real.mkv", "twin.mkv");
    fs::hard_link(sandbox.path("real.mkv"), sandbox.path("hard.mkv")).unwrap();
    sandbox.copy("real.mkv", "kept.mkv");
    let names = ["real.mkv", "hard.mkv", "twin.mkv"];
    assert_outcomes(&sandbox, "kept.mkv", &names.map(|name| (name, LISTED)));

    // As a tool that saves space would do it.
    let time = sandbox.path("kept.mkv").metadata().unwrap().modified().unwrap();
    fs::remove_file(sandbox.path("kept.mkv")).unwrap();
    symlink("real.mkv", sandbox.path("kept.mkv")).unwrap();
    File::open(sandbox.path("real.mkv")).unwrap().set_modified(time).unwrap();
    assert_outcomes(
        &sandbox,
        "kept.mkv",
        &[("real.mkv", "link"), ("hard.mkv", "link"), ("twin.mkv", LISTED)],
    );
}

#[test]
fn protected_files_are_not_listed_by_any_path() {
    let sandbox = with_kept();
    ["safe/a.mkv", "safe/b.mkv", "c.mkv"].iter().for_each(|name| sandbox.copy("kept.mkv", name));
    fs::hard_link(sandbox.path("safe/b.mkv"), sandbox.path("d.mkv")).unwrap();
    symlink("safe", sandbox.path("shortcut")).unwrap();
    sandbox.ingest("safe c.mkv d.mkv", 0);
    sandbox.ffmpeg_starts();
    let expected = [("safe/b.mkv", "protected"), ("c.mkv", LISTED), ("d.mkv", "protected")];
    assert_listing(&sandbox, "--protect shortcut", &expected);
    assert_eq!(sandbox.ffmpeg_starts(), 0, "identical files need no decoding");
}

#[test]
fn damage_on_either_side_withholds() {
    let sandbox = with_kept();
    let whole = fs::read(sandbox.path("kept.mkv")).unwrap();
    sandbox.write("cut.mkv", &whole[..whole.len() * 3 / 4]);
    assert_outcomes(&sandbox, "kept.mkv", &[("cut.mkv", "damaged, so")]);
    assert_outcomes(&sandbox, "cut.mkv", &[("kept.mkv", "kept file is damaged")]);
}

#[test]
fn what_rides_along_in_a_file_must_be_kept_too() {
    let sandbox = with_kept();
    sandbox.write("notes", ";FFMETADATA1\n[CHAPTER]\nTIMEBASE=1/1\nSTART=0\nEND=3\n");
    edit(&sandbox, "chapters.mkv", "-i notes -map_chapters 1");
    edit(&sandbox, "attached.mkv", "-attach notes -metadata:s:t mimetype=text/plain");
    edit(&sandbox, "located.mp4", "-metadata location=+48.85+002.29/");
    edit(&sandbox, "timecode.mov", "-r 25 -timecode 01:00:00:00");
    make(&sandbox, "again.mkv", "-i attached.mkv -map 0 -c copy -metadata title=again");
    let extras = "chapters, a location or attached data";
    let mut expected =
        ["attached.mkv", "again.mkv", "chapters.mkv", "located.mp4"].map(|name| (name, extras)).to_vec();
    expected.push(("timecode.mov", LISTED));
    assert_outcomes(&sandbox, "kept.mkv", &expected);
    expected.splice(..2, [("kept.mkv", LISTED), ("again.mkv", LISTED)]);
    assert_outcomes(&sandbox, "attached.mkv", &expected);
}

#[test]
fn a_verdict_is_not_a_comparison() {
    let sandbox = with_kept();
    sandbox.render("other.mkv", &footage(2, 6));
    sandbox.ingest("kept.mkv other.mkv", 0);
    sandbox.run("mark store kept.mkv other.mkv --same").ending(0);
    assert_outcomes(&sandbox, "kept.mkv", &[("other.mkv", "does not match")]);
}

#[test]
fn a_failed_check_is_withheld_and_tried_again() {
    let sandbox = with_kept();
    edit(&sandbox, "copy.mkv", "");
    sandbox.ingest("kept.mkv copy.mkv", 0);
    for (fault, code) in [("exit 1", 3), ("exit 0", 3), ("exec sleep 600", 3), ("exit 127", 1)] {
        sandbox.write("spy.first", fault);
        let timeout_s = if fault.contains("sleep") { 1 } else { 60 };
        let run = sandbox
            .run(&format!("clusters store --redundant --protect kept.mkv --timeout {timeout_s}"))
            .ending(code);
        assert_eq!(run.stdout, "");
        assert_says(&run.stderr, if code == 3 { "could not be checked" } else { "cannot run" });
    }
    sandbox.write("spy.first", "");
    assert_listing(&sandbox, "--protect kept.mkv", &[("copy.mkv", LISTED)]);
}

#[test]
fn a_name_is_listed_only_where_it_cannot_be_misread() {
    let sandbox = with_kept();
    sandbox.copy("kept.mkv", "in/a b.mkv");
    sandbox.copy("kept.mkv", "in/x\nkept.mkv");
    sandbox.ingest("kept.mkv in", 0);
    let line = "clusters store --redundant --protect kept.mkv";
    let run = sandbox.run(line).ending(0);
    assert_eq!(run.stdout, "in/a b.mkv\n");
    assert_says(&run.stderr, "Withheld 1 file");
    assert_says(&run.stderr, "only be listed with -0");
    assert_eq!(sandbox.run(&format!("{line} -0")).ending(0).stdout, "in/a b.mkv\0in/x\nkept.mkv\0");

    let lines = sandbox.json(line);
    assert_eq!(
        (lines.len(), &lines[1]["name"], &lines[1]["keep"]),
        (2, &"in/x\nkept.mkv".into(), &"kept.mkv".into())
    );
    sandbox.run("clusters store -0").ending(2);
    sandbox.run("clusters store --redundant -0 --json").ending(2);
}

#[test]
fn a_member_of_an_archive_is_never_listed_and_makes_no_file_needless() {
    let sandbox = with_kept();
    let tar =
        Command::new("tar").args(["cf", "shard.tar", "kept.mkv"]).current_dir(sandbox.path(".")).status();
    assert!(tar.unwrap().success());
    sandbox.ingest("kept.mkv shard.tar", 0);
    sandbox.run("mark store kept.mkv --keep").ending(0);
    assert_listing(&sandbox, "", &[("shard.tar#kept.mkv", "not a loose file")]);

    sandbox.run("mark store shard.tar#kept.mkv --keep").ending(0);
    assert_listing(&sandbox, "", &[("kept.mkv", "inside an archive")]);

    edit(&sandbox, "a.mkv", "");
    sandbox.ingest("a.mkv", 0);
    assert_listing(&sandbox, "", &[("kept.mkv", "inside an archive"), ("a.mkv", LISTED)]);
    fs::remove_file(sandbox.path("kept.mkv")).unwrap();
    assert_listing(&sandbox, "", &[("kept.mkv", "gone"), ("a.mkv", "inside an archive")]);
}
