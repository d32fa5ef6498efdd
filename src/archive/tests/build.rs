//! Makes archives, and what goes in them.

use std::io::{Cursor, Write};

use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use zip::CompressionMethod::{Deflated, Stored};
use zip::write::{SimpleFileOptions, ZipWriter};

pub const SITE: &str = "https://www.example.org/";

pub fn noise(seed: u8, len: usize) -> Vec<u8> {
    let mut bytes = vec![0; len];
    blake3::Hasher::new().update(&[seed]).finalize_xof().fill(&mut bytes);
    bytes
}

pub fn mp4(seed: u8) -> Vec<u8> {
    [&b"\0\0\0\x18ftypisom"[..], &noise(seed, 20_000)].concat()
}

/// A segment of a transport stream.
pub fn ts(seed: u8) -> Vec<u8> {
    noise(seed, 187 * 10).chunks(187).flat_map(|packet| [b"G", packet].concat()).collect()
}

pub fn init(seed: u8) -> Vec<u8> {
    [&b"\0\0\0\x18ftypiso5 moov mvex"[..], &noise(seed, 300)].concat()
}

pub fn fragment(seed: u8) -> Vec<u8> {
    [&b"\0\0\0\x18moof"[..], &noise(seed, 5000)].concat()
}

pub fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

pub fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// One block that is stored as it is, and an empty last one.
pub fn brotli(bytes: &[u8]) -> Vec<u8> {
    [&((bytes.len() as u32 - 1) << 4 | 1 << 20).to_le_bytes()[..3], bytes, &[3]].concat()
}

pub fn chunked(bytes: &[u8]) -> Vec<u8> {
    let chunk = |it: &[u8]| [format!("{:x};a=b\r\n", it.len()).as_bytes(), it, b"\r\n"].concat();
    bytes.chunks(3000).chain([&[][..]]).flat_map(chunk).collect()
}

/// `fields` are whole lines.
pub fn record(kind: &str, path: &str, fields: &str, block: &[u8]) -> Vec<u8> {
    let head = format!(
        "WARC/1.1\r\nWARC-Type: {kind}\r\nWARC-Target-URI: {SITE}{path}\r\n{fields}\
         WARC-Date: 2021-03-04T05:06:07.89Z\r\nContent-Length: {}\r\n\r\n",
        block.len()
    );
    [head.as_bytes(), block, b"\r\n\r\n"].concat()
}

pub fn response(path: &str, status: u16, fields: &str, body: &[u8]) -> Vec<u8> {
    record(
        "response",
        path,
        "",
        &[format!("HTTP/1.1 {status} Said\r\n{fields}\r\n").as_bytes(), body].concat(),
    )
}

pub fn ok(path: &str, body: impl AsRef<[u8]>) -> Vec<u8> {
    response(path, 200, &format!("Content-Length: {}\r\n", body.as_ref().len()), body.as_ref())
}

pub fn ranged(path: &str, fields: &str, whole: &[u8], start: usize, end: usize) -> Vec<u8> {
    let fields = format!("{fields}Content-Range: bytes {start}-{}/{}\r\n", end - 1, whole.len());
    response(path, 206, &fields, &whole[start..end])
}

pub fn tar(members: &[(impl AsRef<[u8]>, &[u8])]) -> Vec<u8> {
    let mut builder = tar::Builder::new(Vec::new());
    for (name, bytes) in members {
        // The crate would refuse to write the names that matter most here.
        builder.append_pax_extensions([("path", name.as_ref())]).unwrap();
        let mut header = tar::Header::new_ustar();
        header.set_size(bytes.len() as u64);
        builder.append_data(&mut header, "short", *bytes).unwrap();
    }
    builder.into_inner().unwrap()
}

pub fn zip(members: &[(&str, &[u8])], is_deflated: bool) -> Vec<u8> {
    let options =
        SimpleFileOptions::default().compression_method(if is_deflated { Deflated } else { Stored });
    zip_with(members, options, ZipWriter::new(Cursor::new(Vec::new()))).into_inner()
}

pub fn zip_with<W: Write + std::io::Seek>(
    members: &[(&str, &[u8])],
    options: SimpleFileOptions,
    mut zip: ZipWriter<W>,
) -> W {
    for (name, bytes) in members {
        zip.start_file(*name, options).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap()
}
