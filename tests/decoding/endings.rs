//! A file that is cut off is stored and marked, and a whole one is not marked.

use std::fs;

use simdb::Extractor;

use crate::{Studio, decode};

const MPEG4: &str = "-c:v mpeg4 -bf 2 -q:v 4";

#[test]
fn every_common_container_shows_a_cut() {
    let studio = Studio::new();
    let containers = [
        ("fast.mp4", MPEG4, " -movflags faststart"),
        ("fast.mov", MPEG4, " -movflags faststart"),
        ("fragments.mp4", MPEG4, " -movflags empty_moov -frag_duration 300000"),
        ("a.mkv", MPEG4, " -c:a mp2"),
        ("live.mkv", MPEG4, " -c:a mp2 -live 1"),
        ("a.avi", MPEG4, " -c:a mp2"),
        ("a.ts", MPEG4, ""),
        ("a.m2ts", "-bf 2", ""),
        ("a.mpg", "-bf 2", ""),
        ("a.flv", "-c:a aac", ""),
        ("a.wmv", "-q:v 4", ""),
        ("a.ogv", "-q:v 4", ""),
        ("a.mxf", "-an", ""),
        ("a.gif", "-r 10", ""),
    ];
    let (mut wholes, mut paths) = (Vec::new(), Vec::new());
    for (name, codec, options) in containers {
        let whole =
            studio.generate(name, &format!("testsrc2=s=96x64:d=4 -f lavfi -i sine=d=4 {codec}{options}"));
        let bytes = fs::read(&whole).unwrap();
        // An odd length never ends on a packet of a transport stream, where nothing would show the cut.
        let cut =
            |percent| studio.write(&format!("{percent}-{name}"), &bytes[..(bytes.len() * percent / 100) | 1]);
        paths.extend([47, 81].map(cut));
        wholes.push(whole);
    }
    for (path, video) in wholes.iter().zip(Extractor::new().from_paths(&wholes)) {
        let facts = video.unwrap().facts().clone();
        assert!(!facts.partial && (facts.seconds - 4.0).abs() < 0.34, "{path:?}: {facts:?}");
    }
    for path in paths {
        let facts = decode(&path).facts().clone();
        assert!(facts.partial && (0.4..4.1).contains(&facts.seconds), "{path:?}: {facts:?}");
    }
}

#[test]
fn a_cut_in_or_after_the_header_of_a_fragment_keeps_the_earlier_ones() {
    let studio = Studio::new();
    let options = format!("testsrc2=s=96x64:d=3 {MPEG4} -movflags empty_moov -frag_duration 1000000");
    let bytes = fs::read(studio.generate("fragments.mp4", &options)).unwrap();
    let find = |name: &[u8]| (0..bytes.len()).filter(|&n| bytes[n..].starts_with(name)).nth(2).unwrap();
    let (header, samples) = (find(b"moof"), find(b"mdat"));
    for end in [header - 2, header + 10, header + 70, samples - 4, samples + 4] {
        let facts = Extractor::new().from_bytes(&bytes[..end]).unwrap().facts().clone();
        assert!(facts.partial && (facts.seconds - 2.0).abs() < 0.34, "{end}: {facts:?}");
    }
}

#[test]
fn an_unknown_length_or_padding_is_no_cut() {
    let studio = Studio::new();
    for (name, options) in [("piped.avi", " -seekable 0"), ("piped.wmv", " -seekable 0"), ("a.ts", "")] {
        let mut bytes = fs::read(studio.generate(name, &format!("testsrc2=s=96x64:d=1{options}"))).unwrap();
        if options.is_empty() {
            bytes.extend([0; 37]);
        }
        assert!(!Extractor::new().from_bytes(&bytes).unwrap().facts().partial, "{name}");
    }
}
