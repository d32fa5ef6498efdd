//! Folders that move, and files that are deleted.

use std::fs;

use super::sandbox::{Sandbox, assert_says, column, footage};

#[test]
fn after_relocate_the_next_ingest_reads_nothing() {
    let sandbox = Sandbox::new();
    sandbox.render("old/a.mp4", &footage(1, 2));
    sandbox.copy("old/a.mp4", "old/sub/b.mp4");
    sandbox.write("old/broken.mp4", &fs::read(sandbox.path("old/a.mp4")).unwrap()[..100]);
    sandbox.write("elsewhere/a.mp4", "another file");
    sandbox.ingest("old --set batch=7", 3);
    sandbox.json("mark store old/sub/b.mp4 --keep");
    sandbox.rename("old", "new");
    sandbox.ffmpeg_starts();
    assert_says(&sandbox.run("clusters store").ending(0).stdout, "offline");

    assert_says(
        &sandbox.run("relocate store old elsewhere").ending(1).stderr,
        "elsewhere/a.mp4 has another size",
    );
    assert_says(&sandbox.run("relocate store old new --dry-run").ending(0).stdout, "old/a.mp4 -> new/a.mp4");
    assert_eq!(column(&sandbox.json("relocate store old new"), "name"), ["new/a.mp4", "new/sub/b.mp4"]);
    assert_eq!(sandbox.clusters("--where batch=7"), [["new/sub/b.mp4", "new/a.mp4"]]);
    sandbox.run("compact store").ending(0);
    assert_eq!(
        sandbox.ingest("new", 3),
        ["new/a.mp4 unchanged", "new/broken.mp4 failed", "new/sub/b.mp4 unchanged"]
    );
    assert_eq!(sandbox.ffmpeg_starts(), 0);
}

#[test]
fn missing_files_and_whole_roots_go_only_when_confirmed() {
    let sandbox = Sandbox::new();
    sandbox.render("home/a.mp4", &footage(1, 2));
    ["home/b.mp4", "usb/c.mp4"].iter().for_each(|copy| sandbox.copy("home/a.mp4", copy));
    sandbox.ingest("home usb", 0);
    fs::remove_file(sandbox.path("home/b.mp4")).unwrap();
    sandbox.rename("usb", "drawer");

    assert_eq!(column(&sandbox.json("list store --roots"), "state"), ["here", "gone"]);
    assert_says(&sandbox.run("remove store --missing --yes").ending(1).stderr, "usb is offline");
    let preview = sandbox.run("remove store --missing --under home").ending(0);
    assert_eq!(
        (&*preview.stdout, &*preview.stderr),
        ("home/b.mp4\n", "Would remove 1 item. Add --yes to do so.\n")
    );
    assert_eq!(column(&sandbox.json("remove store --root usb"), "status"), ["would-remove"]);
    assert_eq!(sandbox.stored().len(), 3);

    sandbox.json("remove store --root usb --yes");
    sandbox.json("remove store --missing --yes");
    assert_eq!(sandbox.stored(), ["home/a.mp4"]);
}

#[test]
fn an_archive_moves_and_goes_as_a_whole_and_is_never_redundant() {
    let sandbox = Sandbox::new();
    sandbox.render("old/a.mp4", &footage(1, 2));
    let mut archive = tar::Builder::new(fs::File::create(sandbox.path("old/z.tar")).unwrap());
    for member in ["b.mp4", "sub/c.mp4"] {
        archive.append_path_with_name(sandbox.path("old/a.mp4"), member).unwrap();
    }
    archive.into_inner().unwrap();
    sandbox.ingest("old", 0);
    let presences = || column(sandbox.json("clusters store")[0]["items"].as_array().unwrap(), "presence");
    for filters in ["", "--under old/z.tar"] {
        assert_eq!(sandbox.run(&format!("clusters store --redundant {filters}")).ending(0).stdout, "");
    }

    sandbox.rename("old/z.tar", "new/y.tar");
    assert_eq!(presences(), ["present", "missing", "missing"]);
    sandbox.json("relocate store old/z.tar new/y.tar");
    assert_eq!(presences(), ["present"; 3]);
    assert_eq!(sandbox.stored(), ["new/y.tar#b.mp4", "new/y.tar#sub/c.mp4", "old/a.mp4"]);

    // Other bytes of the same size and time would show if the archive were read again.
    let file = fs::File::options().write(true).open(sandbox.path("new/y.tar")).unwrap();
    let before = file.metadata().unwrap();
    [0, before.len()].into_iter().for_each(|len| file.set_len(len).unwrap());
    file.set_modified(before.modified().unwrap()).unwrap();
    assert_eq!(sandbox.ingest("new", 0), ["new/y.tar#b.mp4 unchanged", "new/y.tar#sub/c.mp4 unchanged"]);
}

#[test]
fn the_choice_of_a_copy_follows_its_renaming() {
    let sandbox = Sandbox::new();
    sandbox.render("v/a.mp4", &footage(1, 2));
    sandbox.copy("v/a.mp4", "v/b.mp4");
    sandbox.ingest("v", 0);
    sandbox.json("mark store v/b.mp4 --keep");
    sandbox.rename("v/b.mp4", "v/c.mp4");
    assert_eq!(sandbox.ingest("v", 0), ["v/a.mp4 unchanged", "v/c.mp4 moved"]);
    assert_eq!(sandbox.clusters(""), [["v/c.mp4", "v/a.mp4"]]);
}
