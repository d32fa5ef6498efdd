use std::io::{Cursor, Write};

use half::f16;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{assert_refused, read_with, shown, shown_with};
use crate::{Element, SetReader};

fn npy(kind: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let (shape, fortran) = shape.strip_suffix('F').map_or((shape, "False"), |shape| (shape, "True"));
    let header = format!("{{'descr': '{kind}', 'fortran_order': {fortran}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

fn npz(arrays: &[(&str, &[u8])]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in arrays {
        zip.start_file(format!("{name}.npy"), SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

#[test]
fn arrays_of_any_type_order_and_shape_are_read() {
    let doubles = [1.5f64, -2.0].map(f64::to_be_bytes).concat();
    assert_eq!(shown(npy(">f8", "(1, 2)", &doubles)), "1.5 -2");
    assert_eq!(shown(npy("<i2", "(2,)", &[1, 1, 0xff, 0xff])), "257, -1");
    assert_eq!(shown(npy("|u1", "(2, 3)", &[1, 2, 3, 4, 5, 200])), "1 2 3, 4 5 200");
    assert_eq!(shown(npy("|u1", "(2, 3)F", &[1, 2, 3, 4, 5, 6])), "1 3 5, 2 4 6");
    assert_eq!(shown(npy("|u1", "(2, 2, 2)F", &[1, 2, 3, 4, 5, 6, 7, 8])), "0: 1 5, 3 7 | 1: 2 6, 4 8");
    let reader = SetReader::new().id_column("1").time_column("2");
    assert_eq!(shown_with(&reader, npy("|u1", "(2, 3)", &[1, 2, 3, 4, 5, 6])), "1: 3 at 2 | 4: 6 at 5");

    let element = |bytes| read_with(&SetReader::new(), bytes).unwrap()[0].set.element();
    assert_eq!(element(npy("<f2", "(1,)", &f16::PI.to_le_bytes())), Element::F16);
    assert_eq!(element(npy("|i1", "(1,)", &[200])), Element::I8);
}

#[test]
fn flawed_arrays_are_refused_before_any_claimed_size_is_believed() {
    assert_refused(
        npy("<f4", "(2, 1)", &[0f32, f32::NAN].map(f32::to_le_bytes).concat()),
        "row [1]: number [0] is NaN",
    );
    assert_refused(npy("<f4", "(0, 3)", &[]), "empty");
    assert_refused(npy("<f4", "(1000000000000, 3)", &[0; 12]), "cut off");
    assert_refused(npy("<f4", "(99999999999, 99999999999)", &[]), "absurd");
    assert_refused(b"\x93NUMPY\x02\0\xff\xff\xff\xff{", "header is too long");
    assert_refused(npy("<c8", "(1,)", &[0; 8]), "`<c8` holds no plain numbers");
    assert_refused(npy("|u1", "(1, 1, 1, 1)", &[0]), "the shape is [1, 1, 1, 1]");
}

#[test]
fn archives_group_their_rows_by_id() {
    let features = npy("|u1", "(3, 2)", &[1, 2, 3, 4, 5, 6]);
    let names = npy("<U2", "(3,)", bytemuck::cast_slice(&['é', '\0', 'é', '\0', 'a', 'b'].map(u32::from)));
    let spans = npy("|u1", "(3, 2)", &[0, 1, 1, 2, 7, 8]);
    let vsc = npz(&[("video_ids", &names), ("features", &features), ("timestamps", &spans)]);
    assert_eq!(shown(vsc), "é: 1 2, 3 4 at 0 1 | ab: 5 6 at 7");
    let numbers = npy("|i1", "(3,)", &[9, 0xff, 9]);
    assert_eq!(shown(npz(&[("video_ids", &numbers), ("features", &features)])), "9: 1 2, 5 6 | -1: 3 4");
    assert_eq!(shown(npz(&[("arr_0", &features)])), "1 2, 3 4, 5 6");

    assert_refused(npz(&[("a", &features), ("b", &features)]), "none of the arrays `a, b`");
    let with_ids = |ids: &[u8]| npz(&[("video_ids", ids), ("features", &features)]);
    assert_refused(with_ids(&npy("|O", "(3,)", b"...")), "array `video_ids`: holds pickled");
    assert_refused(with_ids(&npy("|u1", "(2,)", &[1, 2])), "the video_ids have the shape [2]");
}
