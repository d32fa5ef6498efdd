//! A file of point sets. The first byte picks its extension.

#![no_main]

use std::fs;
use std::io::{Cursor, Write};
use std::sync::Arc;

use libfuzzer_sys::fuzz_target;
use parquet::data_type::{DoubleType, Int64Type};
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::parser::parse_message_type;
use simdb::SetReader;
use simdb_fuzz::{scratch, start};
use zip::write::{SimpleFileOptions, ZipWriter};

const EXTENSIONS: [&str; 6] = ["csv", "tsv", "ts", "npy", "npz", "parquet"];

fn npy() -> Vec<u8> {
    let header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 3, 2), }\n";
    let numbers = (0..12).flat_map(|number| (number as f32).to_le_bytes()).collect::<Vec<_>>();
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), &numbers].concat()
}

fn npz() -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, method) in [("a.npy", zip::CompressionMethod::Stored), ("b.npy", Default::default())] {
        archive.start_file(name, SimpleFileOptions::default().compression_method(method)).unwrap();
        archive.write_all(&npy()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn parquet() -> Vec<u8> {
    let schema = parse_message_type("message sets { required int64 id; optional double x; }").unwrap();
    let mut file = SerializedFileWriter::new(Vec::new(), Arc::new(schema), Default::default()).unwrap();
    let mut group = file.next_row_group().unwrap();
    let mut ids = group.next_column().unwrap().unwrap();
    ids.typed::<Int64Type>().write_batch(&[1, 1, 2], None, None).unwrap();
    ids.close().unwrap();
    let mut values = group.next_column().unwrap().unwrap();
    values.typed::<DoubleType>().write_batch(&[0.5, 1.5, 2.5], Some(&[1, 1, 1]), None).unwrap();
    values.close().unwrap();
    group.close().unwrap();
    file.into_inner().unwrap()
}

fn seeds() -> impl Iterator<Item = Vec<u8>> {
    let files = [
        b"id,time,x,y,label\na,0.5,1,2,\"p q\"\na,1,3,4e2,\"p q\"\nb,0,5,6,r\n".to_vec(),
        b"1,5\t2\r\n3\t4,25\r\n".to_vec(),
        b"@problemName p\n@timeStamps false\n@classLabel true a b\n@data\n1,2:3,4:a\n5:6:b\n".to_vec(),
        npy(),
        npz(),
        parquet(),
    ];
    (0..).zip(files).map(|(extension, file)| [vec![extension], file].concat())
}

fuzz_target!(init: start(seeds()), |bytes: &[u8]| {
    let Some((&extension, file)) = bytes.split_first() else { return };
    let folder = scratch();
    let path = folder.path().join("sets").with_extension(EXTENSIONS[usize::from(extension) % EXTENSIONS.len()]);
    fs::write(&path, file).unwrap();
    SetReader::recognizes(&path);
    SetReader::new().read(&path).ok();
});
