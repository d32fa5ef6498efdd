use std::fs;

use super::read_with;
use crate::points::Random;
use crate::{Db, Element, Export, ExportError, Metric, Occurrence, PointSet, SetReader, Space};

const FILES: [&str; 2] = ["out.npz", "out.parquet"];

fn sets(element: Element) -> [PointSet; 2] {
    let timed = PointSet::from_rows(&[[1.0, -2.0], [3.0, 4.0]]).unwrap().with_times([0.5, 0.25]).unwrap();
    [timed, PointSet::from_rows(&[[5.0, 6.0]]).unwrap()]
        .map(|set| set.into_element(element, Metric::L2).unwrap())
}

fn store(element: Element) -> (Db, tempfile::TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let db = Db::create(folder.path().join("store"), Space { element, ..Space::euclidean(2) }).unwrap();
    let ([first, second], mut batch) = (sets(element), db.write().unwrap());
    batch.insert(Occurrence::new("é").with("label", "up"), first).unwrap();
    batch.insert(&b"\xff"[..], second).unwrap();
    batch.commit().unwrap();
    (db, folder)
}

#[test]
fn points_come_back_with_their_element_times_and_labels() {
    for element in [Element::F32, Element::F16, Element::I8] {
        let (db, folder) = store(element);
        for path in FILES.map(|file| folder.path().join(file)) {
            assert_eq!(db.read().unwrap().export(Export::Points, &path).unwrap(), 3);
            let read = SetReader::new().read(&path).unwrap();
            assert_eq!(Vec::from_iter(read.iter().map(|it| it.set.clone())), sets(element));
            assert_eq!(Vec::from_iter(read.iter().filter_map(|it| it.member.as_deref())), ["é", r"\xff"]);
            assert_eq!((&read[0].metadata["label"], read[1].metadata.len()), (&"up".into(), 0));
        }
    }
}

#[test]
fn no_file_is_overwritten() {
    let (db, folder) = store(Element::F32);
    let path = folder.path().join(FILES[0]);
    fs::write(&path, "mine").unwrap();
    assert!(matches!(db.read().unwrap().export(Export::Edges, &path), Err(ExportError::Exists(_))));
    assert_eq!(fs::read(&path).unwrap(), b"mine");
}

#[test]
fn no_damage_to_a_binary_file_makes_its_reader_panic() {
    let ((db, folder), mut random) = (store(Element::F32), Random::new(1));
    for path in FILES.map(|file| folder.path().join(file)) {
        db.read().unwrap().export(Export::Points, &path).unwrap();
        let sound = fs::read(path).unwrap();
        assert!(read_with(&SetReader::new(), &sound[..sound.len() / 2]).unwrap_err().contains("cut off"));
        for _ in 0..300 {
            let mut bytes = sound.clone();
            bytes[random.below(sound.len())] = random.below(256) as u8;
            assert!(read_with(&SetReader::new(), bytes).map_or(true, |sets| !sets.is_empty()));
        }
    }
}
