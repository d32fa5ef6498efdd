//! An archive. The first byte picks how the rest is packed, so that changes reach what lies under compression.

#![no_main]

use std::fs;
use std::io::{Cursor, Write};

use flate2::write::GzEncoder;
use libfuzzer_sys::fuzz_target;
use simdb::internals::audit_archive;
use simdb_fuzz::{MP4, record, scratch, start};
use zip::write::{SimpleFileOptions, ZipWriter};

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let chunks = [format!("{:x}\r\n", gzip(MP4).len()).as_bytes(), &gzip(MP4), b"\r\n0\r\n\r\n"].concat();
    let records = [
        record("a", "200 OK\r\nTransfer-Encoding: chunked\r\nContent-Encoding: gzip", &chunks),
        record("b", "206 Part\r\nETag: 1\r\nContent-Range: bytes 10-19/20", &MP4[10..]),
        record("b", "206 Part\r\nETag: 1\r\nContent-Range: bytes 0-11/20", &MP4[..12]),
        record("c", "200 OK\r\nContent-Encoding: br", &[b"\x30\x01\x10", MP4, b"\x03"].concat()),
        b"WARC/1.0\r\nWARC-Type: revisit\r\nWARC-Refers-To: <a>\r\nContent-Length: 0\r\n\r\n\r\n\r\n"
            .to_vec(),
    ];
    let members =
        [("a.mp4", MP4), ("a.json", br#"{"url": "http://a/", "upload_date": "20200101", "epoch": 5}"#)];
    let (mut tar, mut zip) = (tar::Builder::new(Vec::new()), ZipWriter::new(Cursor::new(Vec::new())));
    for (name, bytes) in members {
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        tar.append_pax_extensions([("path", name.as_bytes()), ("size", bytes.len().to_string().as_bytes())])
            .unwrap();
        tar.append_data(&mut header, name, bytes).unwrap();
        zip.start_file(name, SimpleFileOptions::default().large_file(true)).unwrap();
        zip.write_all(bytes).unwrap();
    }
    let members = records.iter().flat_map(|record| gzip(record)).collect();
    let files = [records.concat(), members, tar.into_inner().unwrap(), zip.finish().unwrap().into_inner()];
    files.into_iter().flat_map(|file| (0..3).map(move |packing| [&[packing], &file[..]].concat()))
}

fuzz_target!(init: start(seeds()), |bytes: &[u8]| {
    let Some((packing, file)) = bytes.split_first() else { return };
    let file = match packing % 3 {
        0 => file.to_vec(),
        1 => gzip(file),
        _ => record("download", "200 OK", file),
    };
    let folder = scratch();
    let path = folder.path().join("a.warc");
    fs::write(&path, file).unwrap();
    audit_archive(&path).ok();
});
