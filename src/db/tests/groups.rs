//! Groups for splitting a data set.

use std::collections::BTreeMap;

use super::{Scratch, sorted};
use crate::picture::synthetic::Clip;
use crate::{ContentHash, GroupedItem, Verdict};

fn partition(store: &Scratch, key: fn(&GroupedItem) -> ContentHash) -> Vec<String> {
    let mut parts: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for row in store.read().unwrap().groups(None).unwrap() {
        parts.entry(key(&row)).or_default().push(row.item.name.to_string());
    }
    sorted(parts.values().map(|names| names.join(" ")))
}

#[test]
fn overlaps_are_one_group_and_an_intro_joins_nothing() {
    let (film, intro) = (Clip::moving(1, 12.0), Clip::moving(2, 3.0));
    let [a, b, c] = [3, 4, 5].map(|seed| intro.then(&Clip::moving(seed, 4.0)).video());
    let (early, late) = (film.excerpt(0.0, 8.0), film.excerpt(4.0, 8.0).video());
    let (copy, early) = (early.copy(1).video(), early.video());
    let store = Scratch::with(&[
        ("a", &a),
        ("b", &b),
        ("c", &c),
        ("copy", &copy),
        ("early", &early),
        ("late", &late),
    ]);
    assert_eq!(partition(&store, |row| row.cluster), ["a", "b", "c", "copy early", "late"]);
    assert_eq!(partition(&store, |row| row.group), ["a", "b", "c", "copy early late"]);

    store.change(|batch| {
        batch.mark("a", "b", Verdict::Same)?;
        ["copy", "early"].into_iter().try_for_each(|name| batch.mark(name, "late", Verdict::Different))
    });
    assert_eq!(partition(&store, |row| row.group), ["a b", "c", "copy early", "late"]);
}
