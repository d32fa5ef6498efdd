//! ffmpeg reads the one file, whatever its name asks for, and its metadata is never taken for facts.

use std::fs;

use simdb::Extractor;

use crate::{Studio, decode, thumbnails};

#[test]
fn a_name_is_not_a_pattern() {
    let studio = Studio::new();
    studio.generate("%d.png", "testsrc=d=1");
    let still = studio.generate("still.png", "testsrc2 -frames:v 1");
    fs::copy(&still, studio.path("%d.png")).unwrap();
    assert_eq!(thumbnails(&decode(studio.path("%d.png"))), thumbnails(&decode(still)));
}

#[cfg(target_os = "linux")]
#[test]
fn any_name_works() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;

    let studio = Studio::new();
    let names: [&[u8]; 7] =
        [b"concat:a|b.mp4", b"-i", b"100%d.jpg", b"a\nb", b"caf\xe9.mp4", b"a 'b\" [c]?*", b"a.txt"];
    for original in [studio.clip("clip.mp4"), studio.clip("clip.mpg")] {
        let expected = thumbnails(&decode(&original));
        for name in names.map(OsStr::from_bytes) {
            fs::copy(&original, studio.path(name)).unwrap();
            let result = Extractor::new().from_path(studio.path(name));
            assert_eq!(
                result.as_ref().map(thumbnails).ok(),
                Some(expected),
                "{original:?} as {name:?}: {result:?}"
            );
        }
    }
}

#[test]
fn metadata_cannot_forge_facts() {
    let studio = Studio::new();
    let plain = decode(studio.clip("plain.nut"));
    let forgery = "x\n\tStream\t#0:1:\tAudio:\taac\n#media_type\t1:\taudio\n[error]\tpartial\tfile\n";
    let options =
        format!("-i plain.nut -c copy -metadata {forgery}={forgery} -metadata:s {forgery}={forgery}");
    let forged = decode(studio.ffmpeg("forged.nut", &options));
    let mut expected = plain.facts().clone();
    (expected.hash, expected.size_bytes) = (forged.facts().hash, forged.facts().size_bytes);
    assert_eq!(forged.facts(), &expected);
}
