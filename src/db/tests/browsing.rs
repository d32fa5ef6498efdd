//! Pages, filters and counts from what an open store keeps in memory, against reading everything.

use std::collections::BTreeSet;
use std::fs;

use super::fixtures::{set, video};
use super::{Scratch, remuxed};
use crate::db::{
    Batch, BranchKind, ClusterOptions, ClusterOrder, Cursor, Db, Error, Filter, Occurrence, PageOptions,
    Place, Preview, Snapshot, Stamp, Thumbnail, Verdict,
};
use crate::picture::synthetic::Clip;
use crate::points::{Random, Space};

const TITLES: [&str; 4] = ["Café au lait", "black CAT", "東京の猫", "cat and café"];

/// The rows of all pages, with each cursor taken through its text.
pub(super) fn all_pages(snapshot: &Snapshot, options: &ClusterOptions, limit: usize) -> Vec<Preview> {
    let mut page = PageOptions { limit, members: usize::MAX, lone_items: true, after: None };
    let mut rows = Vec::new();
    loop {
        let found = snapshot.cluster_page(options, &page).unwrap();
        assert!(found.previews.len() == limit || (found.next.is_none() && found.previews.len() < limit));
        rows.extend(found.previews);
        let Some(next) = found.next else { return rows };
        page.after = Some(next.to_string().parse().unwrap());
    }
}

fn filters() -> [Filter; 6] {
    let words = |text| Filter::new().words(text);
    let since = Filter::new().since("2003".parse().unwrap());
    [
        Filter::new(),
        words("item"),
        words("CAFE"),
        words("item 7"),
        since.site("s1.org"),
        words("猫").with("site", "s2.org"),
    ]
}

/// Inserts, replaces, relabels or removes one of a few hundred items, many of which are identical.
fn change_anything(batch: &mut Batch, random: &mut Random) {
    let (name, title) = (format!("item {}", random.below(300)), TITLES[random.below(4)]);
    let labelled =
        Occurrence::new(&name).with("title", title).with("site", format!("s{}.org", random.below(5)));
    let labelled = labelled.with("date", format!("200{}", random.below(6)));
    match (batch.item(&name).unwrap().is_some(), random.below(4)) {
        (true, 0) => batch.remove(name),
        (true, 1) => batch.set_metadata(name, labelled.metadata),
        _ => batch.replace(labelled, set(random.below(150), 1)),
    }
    .unwrap();
}

fn check(snapshot: &Snapshot, limit: usize) {
    for filter in filters() {
        let admitted: Vec<_> = snapshot.items_where(&filter).map(Result::unwrap).collect();
        let census = snapshot.census(&filter).unwrap();
        assert_eq!(census.items, admitted.len() as u64, "{filter:?}");
        let of_site =
            admitted.iter().filter(|item| item.provenance().site.as_ref() == Some(&census.sites[0].0));
        assert_eq!(of_site.count() as u64, census.sites.first().map_or(0, |site| site.1));
        assert_eq!(census.years.values().sum::<u64>(), census.items);

        let options = ClusterOptions { filter, threshold: Some(0.0), ..Default::default() };
        let (rows, whole) = (all_pages(snapshot, &options, limit), snapshot.clusters_with(&options).unwrap());
        assert!(
            rows.iter()
                .take_while(|row| row.size > 1)
                .map(|row| row.cluster.id)
                .eq(whole.iter().map(|it| it.id))
        );
        let members = rows.into_iter().flat_map(|row| row.cluster.members);
        let mut listed: Vec<_> = members.filter(|it| it.is_selected).map(|it| it.item).collect();
        listed.sort_by(|a, b| a.name.cmp(&b.name));
        assert_eq!(listed, admitted);
        if let Some(first) = admitted.first() {
            assert!(
                snapshot
                    .items_after(&first.name, &options.filter)
                    .map(Result::unwrap)
                    .eq(admitted[1..].to_vec())
            );
        }
    }
}

#[test]
fn pages_and_counts_hold_for_every_snapshot_whatever_changes() {
    let (folder, mut random) = (tempfile::tempdir().unwrap(), Random::new(1));
    let db = Db::create(folder.path(), Space::euclidean(2)).unwrap();
    let mut earlier = db.read().unwrap();
    for round in 0..5 {
        let mut batch = db.write().unwrap();
        (0..if round == 0 { 400 } else { 60 }).for_each(|_| change_anything(&mut batch, &mut random));
        batch.commit_deferred().unwrap();
        if round == 3 {
            db.compact().unwrap();
        }
        let snapshot = db.read().unwrap();
        check(&snapshot, [7, 32, 1000][round % 3]);
        check(&std::mem::replace(&mut earlier, snapshot), 50);
    }
    assert!(earlier.cluster_statistics(0).unwrap().clusters() > 0);
    assert!(["", "-1", "1-2-3", "a.b.c"].iter().all(|wrong| wrong.parse::<Cursor>().is_err()));
}

#[test]
fn a_cursor_outlasts_a_compaction_and_its_own_item() {
    let folder = tempfile::tempdir().unwrap();
    let db = Db::create(folder.path(), Space::euclidean(2)).unwrap();
    let mut batch = db.write().unwrap();
    (0..4).for_each(|number| batch.insert(number.to_string(), set(number, 1)).unwrap());
    batch.remove("0").unwrap();
    batch.commit().unwrap();
    let options = ClusterOptions { threshold: Some(0.0), ..Default::default() };
    let page = |after| {
        let page = PageOptions { after, limit: 1, lone_items: true, ..Default::default() };
        db.read().unwrap().cluster_page(&options, &page).unwrap()
    };
    let next = page(None).next;
    db.compact().unwrap();
    assert_eq!(page(next).previews[0].cluster.keep().item.name, "2");

    let next = page(None).next;
    let mut batch = db.write().unwrap();
    batch.remove("2").and_then(|()| batch.commit()).unwrap();
    let mut batch = db.write().unwrap();
    batch.insert("2", set(2, 1)).and_then(|()| batch.commit()).unwrap();
    assert_eq!(page(next).previews[0].cluster.keep().item.name, "3");
}

#[test]
fn the_row_of_a_large_cluster_follows_choices_names_and_files() {
    let store = Scratch::new();
    let path = |name: &str| store.folder.path().join(name);
    store.change(|batch| {
        "a b c d e f g h i j k l m n".split(' ').try_for_each(|name| {
            fs::write(path(name), name).unwrap();
            let stamp = Stamp::of(&fs::metadata(path(name)).unwrap());
            batch.insert(Occurrence::new(name).at(Place::new(store.folder.path(), name), stamp), video(0))
        })
    });
    let row = || {
        let page = PageOptions { members: 2, ..Default::default() };
        let row =
            store.read().unwrap().cluster_page(&ClusterOptions::default(), &page).unwrap().previews.remove(0);
        assert_eq!(row.cluster.members.len(), 2);
        (
            row.cluster.keep().item.name.to_string(),
            row.size,
            row.gain_bytes / video(0).facts().size_bytes,
            row.sites,
        )
    };
    assert_eq!([row(), row()], [0; 2].map(|_| ("a".into(), 14, 13, vec![])));
    store.change(|batch| batch.keep("c"));
    assert_eq!(row().0, "c");
    store.change(|batch| batch.set_metadata("d", Occurrence::new("").with("site", "d.org").metadata));
    assert_eq!(row().3, ["d.org"]);
    fs::remove_file(path("c")).unwrap();
    assert_eq!(row(), ("a".into(), 14, 12, vec!["d.org".into()]));
    store.change(|batch| batch.remove("d"));
    assert_eq!(row(), ("a".into(), 13, 11, vec![]));
    let wider = store.read().unwrap().cluster_page(&ClusterOptions::new(), &PageOptions::new().members(13));
    assert_eq!(wider.unwrap().previews[0].cluster.members.len(), 13);
}

#[test]
fn a_cluster_is_reviewed_along_its_tree_and_found_by_any_earlier_id() {
    let film = Clip::moving(1, 12.0);
    let (whole, part) = (film.video(), film.excerpt(2.0, 5.0).video());
    let copy = remuxed(&whole, 1, |_| ());
    let store =
        Scratch::with(&[("a", &whole), ("twin", &whole), ("b", &copy), ("part", &part), ("x", &video(0))]);
    let options = ClusterOptions { order: ClusterOrder::Size, ..Default::default() };
    let id = store.read().unwrap().cluster_id_of("part").unwrap().unwrap();
    let kinds = || {
        let snapshot = store.read().unwrap();
        let cluster = snapshot.cluster_with(id, &options).unwrap().unwrap();
        let (tree, mut reached) = (snapshot.spanning_tree(&cluster).unwrap(), BTreeSet::from([0]));
        assert!(tree.iter().all(|branch| reached.contains(&branch.parent) && reached.insert(branch.child)));
        assert_eq!(reached.len(), cluster.members.len());
        let mut kinds = Vec::from_iter(tree.iter().map(|branch| branch.kind));
        kinds.sort();
        (kinds, snapshot.unjudged_pairs(&cluster).unwrap().len())
    };
    use BranchKind::{Copy, Excerpt, Identical, Judged};
    assert_eq!(kinds(), (vec![Identical, Copy, Excerpt], 2));
    assert_eq!(store.read().unwrap().cluster_id_of("x").unwrap(), None);
    store.change(|batch| ["b", "x"].into_iter().try_for_each(|name| batch.mark("twin", name, Verdict::Same)));
    assert_eq!(kinds(), (vec![Identical, Judged, Judged, Excerpt], 1));

    let snapshot = store.read().unwrap();
    assert_eq!(snapshot.compare("a", "part").unwrap(), snapshot.compare("part", "a").unwrap().flipped());
    assert!(
        snapshot.compare("a", "part").unwrap().is_match() && !snapshot.compare("a", "x").unwrap().is_match()
    );
}

#[test]
fn thumbnails_are_those_of_their_times() {
    let video = Clip::black(1.0).then(&Clip::moving(1, 9.0)).video();
    let snapshot = Scratch::with(&[("a", &video)]).read().unwrap();
    let (footage, count) = (video.footage(), video.footage().sample_count());
    let all =
        snapshot.thumbnails("a", (0..count).map(|sample| sample as f32 / Thumbnail::PER_SECOND)).unwrap();
    for (sample, thumbnail) in all.iter().enumerate() {
        assert_eq!(
            thumbnail.pixels.map(f32::from),
            footage.thumbnail(footage.track(0), sample).0.as_flattened()
        );
    }
    assert!(all[0].is_blank && !all[count - 1].is_blank);
    let ends = snapshot.thumbnails("a", [-5.0, f32::NAN, f32::INFINITY]).unwrap();
    assert_eq!(ends, [0, 0, count - 1].map(|sample| all[sample].clone()));
    assert!(matches!(snapshot.thumbnails("b", [0.0]), Err(Error::UnknownName(_))));
}
