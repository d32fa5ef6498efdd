use super::Shelf;
use crate::db::{ClusterOptions, Filter, Keep, Occurrence, Provenance};
use crate::points::PointSet;

/// Four copies of one set, and a set that is nearer to 0.
fn crawl() -> Shelf {
    let shelf = Shelf::new();
    let copy = |name, site: &str, date: &str| {
        Occurrence::new(name).with(Provenance::SITE, site).with(Provenance::DATE, date)
    };
    let mut batch = shelf.db.write().unwrap();
    for occurrence in [
        copy("/x/a", "example.org", "2021-03-04T05:06:07Z"),
        copy("/x/b", "cdn.example.org", "2022-01-01").with(Provenance::UPLOADED, "2019-05-31"),
        copy("/xy/c", "badexample.org", "2020-12-31T23:59:59Z").with("tenant", 7),
        Occurrence::new("/y/d").with(Provenance::DATE, "long ago"),
    ] {
        batch.insert(occurrence, PointSet::from_rows(&[[9.0]]).unwrap()).unwrap();
    }
    batch.insert("/y/near", PointSet::from_rows(&[[1.0]]).unwrap()).unwrap();
    batch.commit().unwrap();
    shelf
}

#[test]
fn a_listing_and_a_search_admit_the_same_items() {
    let (shelf, date) = (crawl(), |text: &str| text.parse().unwrap());
    let (store, query) = (shelf.db.read().unwrap(), PointSet::from_rows(&[[0.0]]).unwrap());
    for (filter, expected) in [
        (Filter::new().site("WWW.example.org"), "/x/a /x/b"),
        (Filter::new().site("cdn.example.org").site("badexample.org"), "/x/b /xy/c"),
        (Filter::new().since(date("2020")), "/x/a /xy/c"),
        (Filter::new().since(date("2019-05")).until(date("2020")), "/x/b /xy/c"),
        (Filter::new().under("/x/"), "/x/a /x/b"),
        (Filter::new().under("/x").under("/xy").with("tenant", 7), "/xy/c"),
        (Filter::new().under(""), ""),
        (Filter::new().max_length(60.0), ""),
    ] {
        let listed: Vec<_> = store.items_where(&filter).map(|item| item.unwrap().name.to_string()).collect();
        assert_eq!(listed.join(" "), expected, "{filter:?}");
        let hits = store.search(&query).only(filter).top(listed.len().max(1)).run().unwrap();
        assert!(hits.iter().map(|hit| hit.name.to_string()).eq(listed));
    }
}

#[test]
fn a_cluster_tells_its_origin_and_stays_whole_under_a_filter() {
    let store = crawl();
    let clusters = |filter| {
        let options =
            ClusterOptions { keep: Keep::Earliest, threshold: Some(0.0), filter, ..Default::default() };
        store.db.read().unwrap().clusters_with(&options).unwrap()
    };
    let cluster = clusters(Filter::new().site("badexample.org")).remove(0);
    assert_eq!(cluster.earliest(), Some(cluster.keep()));
    assert_eq!(cluster.keep().item.name, "/x/b");
    assert_eq!(cluster.sites(), ["cdn.example.org", "badexample.org", "example.org"]);
    assert!(cluster.members.iter().map(|member| member.is_selected).eq([false, false, true, false]));
    assert_eq!(clusters(Filter::new().site("example.com")), []);
}
