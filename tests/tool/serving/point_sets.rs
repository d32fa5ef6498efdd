//! The routes in a store of point sets.

use serde_json::{Value, json};

use super::server::{Server, list, names};
use super::with_sets;
use crate::tool::sandbox::column;

#[test]
fn neighbours_and_clusters_are_those_of_the_command_line() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let info = server.get("/api/info").json();
    assert_eq!([&info["kind"], &info["measure"]], ["points", "sliced"]);
    let distances =
        |hits: &[Value]| Vec::from_iter(hits.iter().map(|hit| json!([hit["item"], hit["distance"]])));
    for measure in ["sliced", "dtw", "fr"] {
        let answer = server.get(&format!("/api/search?item=$/sets.csv#a1&top=3&measure={measure}")).json();
        let printed = sandbox.json(&format!("search store --item sets.csv#a1 --top 3 --measure {measure}"));
        assert_eq!(distances(list(&answer["hits"])), distances(&printed));
    }
    let page = server.get("/api/clusters?threshold=1").json();
    assert_eq!(list(&page["clusters"]), sandbox.json("clusters store --threshold 1"));
    let id = &column(list(&page["clusters"]), "id")[0];
    assert_eq!(list(&server.get(&format!("/api/clusters/{id}?threshold=1")).json()["tree"]).len(), 2);
    assert_eq!(list(&server.get("/api/review?threshold=1").json()["pairs"]).len(), 4);
}

#[test]
fn an_uploaded_table_is_read_in_the_stores_order_of_columns() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let nearest = |query, table| server.post(&format!("/api/search?top=1&{query}"), table);
    assert_eq!(nearest("", "y,x\n3,905\n").json()["hits"][0]["item"], "sets.csv#c");
    let two = "id,x,y\nnear,1,3\nfar,905,3\n";
    assert_eq!(nearest("id=far", two).json()["hits"][0]["item"], "sets.csv#c");
    nearest("", two).assert_fails(422, "2 sets; name one with `id`");
    nearest("", "1,2,3\n4,5,6\n").assert_fails(422, "the upload");
    nearest("measure=copy", "x,y\n1,2\n").assert_fails(422, "no times");
}

#[test]
fn sets_are_laid_on_their_principal_axes() {
    let sandbox = with_sets();
    let server = Server::start(&sandbox, "");
    let pair = server.get("/api/pair?query=$/sets.csv#a1&item=$/sets.csv#b1&measure=fr").json();
    let printed = &sandbox.json("compare sets.csv#a1 sets.csv#b1 --measure fr")[0];
    ["distance", "statistic", "p_value"].iter().for_each(|key| assert_eq!(pair[key], printed[key]));
    let plane = &pair["plane"];
    assert_eq!(["query", "item", "links"].map(|key| list(&plane[key]).len()), [10, 10, 19]);
    let apart = |a: &Value, b: &Value| (a.as_f64().unwrap() - b.as_f64().unwrap()).abs().round();
    assert_eq!(apart(&plane["query"][0][0], &plane["item"][0][0]), 50.0);

    let plane = server.get("/api/plane").json();
    assert_eq!(names(&plane), sandbox.stored());
    assert_eq!(apart(&plane["items"][0]["x"], &plane["items"][6]["x"]), 900.0);
    assert_eq!(names(&server.get("/api/plane?limit=1").json()), ["sets.csv#a1"]);
}
