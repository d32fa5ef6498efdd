//! Real file systems that take turns at one mount point, in a mount namespace that only the test sees.

use std::process::Command;
use std::{env, fs, thread};

use super::sandbox::{Sandbox, assert_says, column, footage};

const IS_INSIDE: &str = "SIMDB_TEST_IN_NAMESPACE";

/// Runs the calling test again in a namespace of its own. True within that run.
fn is_in_namespace() -> bool {
    if env::var_os(IS_INSIDE).is_some() {
        return true;
    }
    let is_permitted = |flags: &&str| {
        Command::new("unshare").args([flags, "true"]).output().is_ok_and(|it| it.status.success())
    };
    let Some(flags) = ["-m", "-rm"].into_iter().find(is_permitted) else {
        eprintln!("skipped: no mount namespace is permitted here");
        return false;
    };
    let mut again = Command::new("unshare");
    again.arg(flags).arg(env::current_exe().unwrap()).env(IS_INSIDE, "1");
    let run = again.args(["--exact", "--nocapture", thread::current().name().unwrap()]).output().unwrap();
    eprint!("{}", String::from_utf8_lossy(&run.stderr));
    assert_says(&String::from_utf8_lossy(&run.stdout), "1 passed");
    false
}

fn succeeds(sandbox: &Sandbox, script: &str) -> bool {
    Command::new("sh")
        .args(["-ec", script])
        .current_dir(sandbox.path("spy").parent().unwrap())
        .status()
        .unwrap()
        .success()
}

/// `prepare` makes the drives `a` and `b`, and `plug` mounts the drive `$D` at `$AT`.
fn take_turns(prepare: &str, plug: &str) {
    let sandbox = Sandbox::new();
    let shell = |script: &str| assert!(succeeds(&sandbox, script), "{script}");
    let plug = |drive: &str, at: &str| format!("D={drive} AT={at}; mkdir -p $AT; {plug}");
    if !succeeds(&sandbox, &format!("{prepare}; {}", plug("a", "mnt/usb"))) {
        return eprintln!("skipped: this file system cannot be mounted here");
    }
    let states = || column(&sandbox.json("list store --roots --under mnt/usb"), "state");
    let presences = || {
        let mut presences =
            column(sandbox.json("clusters store")[0]["items"].as_array().unwrap(), "presence");
        presences.sort();
        presences
    };
    sandbox.render("mnt/home.mp4", &footage(1, 2));
    sandbox.copy("mnt/home.mp4", "mnt/usb/x.mp4");
    assert_eq!(sandbox.ingest("mnt", 0), ["mnt/home.mp4 added", "mnt/usb/x.mp4 added"]);

    shell("umount mnt/usb");
    assert_eq!(sandbox.ingest("mnt", 0), ["mnt/home.mp4 unchanged"]);
    assert_eq!([states(), presences()].concat(), ["empty", "offline", "present"]);
    sandbox.run("remove store --missing --yes").ending(1);

    // The second drive has another video under the same name, and the first one's under another.
    shell(&plug("b", "mnt/usb"));
    sandbox.render("mnt/usb/x.mp4", &footage(2, 2));
    sandbox.copy("mnt/home.mp4", "mnt/usb/y.mp4");
    assert_says(&sandbox.run("remove store --missing --yes").ending(1).stderr, "another drive");
    assert!(sandbox.ingest("mnt/usb", 0).iter().all(|line| line.ends_with(" added")));
    let stored = sandbox.stored();
    assert!(stored.len() == 4 && stored[2].starts_with("mnt/usb/x.mp4@"), "{stored:?}");
    assert_eq!(presences(), ["offline", "present", "present"]);
    assert_eq!(column(&sandbox.json("clusters store --redundant"), "name"), ["mnt/usb/y.mp4"]);

    // The first comes back while the second has its device number.
    shell(&format!("umount mnt/usb; {}; {}", plug("b", "second"), plug("a", "mnt/usb")));
    assert_eq!(sandbox.ingest("mnt/usb", 0), ["mnt/usb/x.mp4 unchanged"]);
    assert_eq!(sandbox.stored(), stored);
    sandbox.json("relocate store mnt/usb second");
    assert_eq!(sandbox.ingest("second", 0), ["second/x.mp4 unchanged", "second/y.mp4 unchanged"]);
    assert_eq!(states(), ["here"]);
    assert_eq!(fs::read_dir(sandbox.path("mnt/usb")).unwrap().count(), 1, "nothing is written to a drive");
    shell("umount mnt/usb second; umount -q a b || true");
}

#[test]
fn drives_in_memory_take_turns_at_one_mount_point() {
    if is_in_namespace() {
        take_turns("for D in a b; do mkdir $D; mount -t tmpfs drive $D; done", "mount --bind $D $AT");
    }
}

#[test]
fn ext4_drives_take_turns_at_one_mount_point() {
    if is_in_namespace() {
        take_turns(
            "for D in a b; do mkfs.ext4 -q $D 4M; done",
            "mount -o loop $D $AT; rm -rf $AT/lost+found",
        );
    }
}
