//! Odd names, and many paths to one file.

use std::os::unix::fs::symlink;

use super::sandbox::{Sandbox, assert_says, footage};

#[test]
fn odd_names_are_stored_and_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    let names = ["-dash", "concat:a|b %d.mp4", "line\nbreak", "red\u{1b}[31m\u{9b}", "日本語.mp4"];
    names.iter().for_each(|name| sandbox.copy("a.mp4", format!("videos/{name}")));
    sandbox.ingest("videos --set title=\u{1b}]0;x\u{7}", 0);
    assert_eq!(sandbox.stored(), names.map(|name| format!("videos/{name}")));

    for command in
        ["list store", "list store --json", "clusters store", "search store a.mp4", "ingest store videos -v"]
    {
        let run = sandbox.run(command).ending(0);
        let printed = run.stdout + &run.stderr;
        assert_says(&printed, r"line\nbreak");
        assert!(
            !printed.contains(|character: char| character.is_control() && character != '\n'),
            "{printed:?}"
        );
    }
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn a_name_need_not_be_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let sandbox = Sandbox::new();
    sandbox.render("a.mp4", &footage(1, 2));
    let name = OsStr::from_bytes(b"videos/caf\xe9.mp4");
    sandbox.copy("a.mp4", name);
    sandbox.ingest("videos", 0);
    assert_says(&sandbox.run("list store").ending(0).stdout, r"videos/caf\xe9.mp4");
    assert!(sandbox.command(["mark", "store", "--keep"]).arg(name).output().unwrap().status.success());
}

#[test]
fn many_paths_to_one_file_are_one_item() {
    let sandbox = Sandbox::new();
    sandbox.render("videos/real/a.mp4", &footage(1, 2));
    symlink("real", sandbox.path("videos/linked")).unwrap();
    symlink("..", sandbox.path("videos/real/loop")).unwrap();
    let paths = "videos videos/linked/a.mp4 ./videos/real/../real/a.mp4 videos/";
    assert_eq!(sandbox.ingest(paths, 0), ["videos/real/a.mp4 added"]);
    assert_eq!(sandbox.ingest("videos/linked", 0), ["videos/real/a.mp4 unchanged"]);
}

#[test]
fn the_store_is_never_ingested() {
    let sandbox = Sandbox::new();
    sandbox.render("videos/a.mp4", &footage(1, 2));
    sandbox.json("ingest videos/store videos");
    let own_file = sandbox.path("videos/store").read_dir().unwrap().next().unwrap().unwrap().file_name();
    let again =
        sandbox.json(&format!("ingest videos/store videos videos/store videos/store/{}", own_file.display()));
    assert_eq!(again.len(), 1);
}
