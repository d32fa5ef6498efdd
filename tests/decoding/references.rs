//! A file that refers to another, or to a server, gets neither.
//!
//! Each test first shows that an ffmpeg which is allowed to does follow the reference.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::{fs, thread};

use simdb::Extractor;

use crate::{Studio, decode, thumbnails};

/// Checks every way in: by path, from memory, as a range, and in a batch with the file that it is after.
fn assert_not_followed(studio: &Studio, path: &Path, other: &Path) {
    let (extractor, bytes) = (Extractor::new(), fs::read(path).unwrap());
    let archive = studio.write("archive", [&bytes[..], &fs::read(other).unwrap()].concat());
    let mut batch = extractor.from_paths(&[other.into(), path.into(), other.into()]);
    let results = [
        extractor.from_path(path),
        extractor.from_bytes(&bytes),
        extractor.from_range(archive, 0..bytes.len() as u64),
        batch.remove(1),
    ];
    assert!(
        results.iter().all(|it| it.as_ref().is_err_and(|error| !error.may_pass())),
        "{path:?}: {results:?}"
    );
    let alone = thumbnails(&decode(other));
    assert!(batch.iter().all(|video| thumbnails(video.as_ref().unwrap()) == alone));
}

/// Lists that lead to `target`. With a control character they do not pass for text, and reach ffmpeg.
fn lists(target: &str) -> [(&'static str, &'static str, String); 2] {
    [
        (
            "list.m3u8",
            "",
            format!("#EXTM3U\n#EXT-X-TARGETDURATION:2\n#\x01\n#EXTINF:2,\n{target}\n#EXT-X-ENDLIST\n"),
        ),
        ("list.mp4", " -safe 0", format!("ffconcat version 1.0\n#\x01\nfile {target}\n")),
    ]
}

#[test]
fn a_list_opens_no_other_file() {
    let studio = Studio::new();
    let other = studio.clip("other.ts");
    for target in ["other.ts", other.to_str().unwrap()] {
        for (name, options, list) in lists(target) {
            let path = studio.write(name, &list);
            studio.ffmpeg("followed.nut", &format!("-y{options} -i {name} -map 0:v -c copy"));
            assert_not_followed(&studio, &path, &other);
            assert_not_followed(&studio, &studio.write(name, list.replace('\x01', "")), &other);
        }
    }
}

#[test]
fn a_list_reaches_no_server() {
    let studio = Studio::new();
    let other = studio.clip("other.ts");
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = server.local_addr().unwrap();
    let body = fs::read(&other).unwrap();
    static VISITS: AtomicUsize = AtomicUsize::new(0);
    static IS_DONE: AtomicBool = AtomicBool::new(false);
    let serving = thread::spawn(move || {
        for mut client in server.incoming().flatten().take_while(|_| !IS_DONE.load(Ordering::SeqCst)) {
            VISITS.fetch_add(1, Ordering::SeqCst);
            let head = format!("HTTP/1.0 200 OK\r\nContent-Length: {}\r\n\r\n", body.len());
            let _ = client
                .read(&mut [0; 4096])
                .and_then(|_| client.write_all(&[head.as_bytes(), &body].concat()));
        }
    });
    for (name, options, list) in lists(&format!("http://{address}/other.ts")) {
        let path = studio.write(name, list);
        studio.ffmpeg(
            "followed.nut",
            &format!("-y -protocol_whitelist file,http,tcp{options} -i {name} -c copy"),
        );
        assert_ne!(VISITS.swap(0, Ordering::SeqCst), 0, "{name}");
        assert_not_followed(&studio, &path, &other);
        assert_eq!(VISITS.load(Ordering::SeqCst), 0, "{name}");
    }
    assert!(Extractor::new().from_path(format!("http://{address}/other.ts")).is_err());
    assert_eq!(VISITS.load(Ordering::SeqCst), 0);
    IS_DONE.store(true, Ordering::SeqCst);
    TcpStream::connect(address).unwrap();
    serving.join().unwrap();
}

/// The header of `movie` alone, with a track whose samples are in the file `other.mov` beside it.
fn reference_movie(movie: &[u8]) -> Vec<u8> {
    let start = |bytes: &[u8], name: &[u8]| bytes.windows(4).rposition(|it| it == name).unwrap() - 4;
    // An alias record: a volume, a name, the levels up and down to it, and then its path.
    let path = b"/other.mov";
    let record = [&[0; 130][..], &[0, 1, 0, 1], &[0; 16], &[0, 2, 0, 10], path, &[0xff, 0xff, 0, 0]].concat();
    let mut header = [&movie[..start(movie, b"wide")], &movie[start(movie, b"moov")..]].concat();
    let entry = start(&header, b"dref") + 16;
    header[entry + 4..entry + 12].copy_from_slice(b"alis\0\0\0\0");
    let outer = [b"moov", b"trak", b"mdia", b"minf", b"dinf", b"dref"].map(|name| start(&header, name));
    for place in outer.into_iter().chain([entry]) {
        let size = header[place..].first_chunk_mut().unwrap();
        *size = (u32::from_be_bytes(*size) + record.len() as u32).to_be_bytes();
    }
    [&header[..entry + 12], &record, &header[entry + 12..]].concat()
}

#[test]
fn a_reference_movie_opens_no_other_file() {
    let studio = Studio::new();
    let other = studio.clip("other.mov");
    let path = studio.write("reference.mov", reference_movie(&fs::read(&other).unwrap()));
    let followed = studio.ffmpeg("followed.mov", "-enable_drefs 1 -i reference.mov -c copy");
    assert_eq!(thumbnails(&decode(followed)), thumbnails(&decode(&other)));
    assert_not_followed(&studio, &path, &other);
}

#[test]
fn an_index_reaches_nothing_beyond_its_range() {
    let studio = Studio::new();
    let path = studio.generate("clip.mp4", "testsrc2=s=160x120:d=4 -c:v mpeg4 -movflags faststart");
    let bytes = fs::read(&path).unwrap();
    let half = &bytes[..bytes.len() / 2];
    let ranged = Extractor::new().from_range(&path, 0..half.len() as u64).unwrap();
    let copied = Extractor::new().from_bytes(half).unwrap();
    assert!(ranged.facts().partial && ranged.facts().seconds < 3.0, "{ranged:?}");
    assert_eq!((ranged.facts(), thumbnails(&ranged)), (copied.facts(), thumbnails(&copied)));
    assert!(Extractor::new().from_range(&path, 0..0).is_err());
}
