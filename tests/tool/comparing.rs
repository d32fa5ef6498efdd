//! `compare` on point sets.

use std::fs;

use simdb::Measure;

use super::sandbox::{Sandbox, assert_says, footage};

/// Points that wind through three dimensions, with no two distances equal.
fn spiral(len: usize, turn: f64) -> String {
    let row = |at: f64| format!("{:.4},{:.4},{:.4}\n", (at * turn).sin() * 3.0, (at * at).cos(), at / 10.0);
    (0..len).map(|at| row(at as f64 + turn)).collect()
}

fn with_spirals() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.csv", spiral(30, 0.7));
    sandbox.write("b.csv", spiral(41, 1.9));
    sandbox
}

#[test]
fn every_measure_gives_a_distance_and_every_test_a_p_value() {
    let sandbox = with_spirals();
    for measure in Measure::ALL.iter().filter(|&&it| it != Measure::Copy).map(|it| it.name()) {
        let line =
            sandbox.json(&format!("compare a.csv b.csv --measure {measure} --plot plot.svg")).remove(0);
        let is_test = ["fr", "hp", "ww", "cross-match", "mmd"].contains(&measure);
        assert!(line["measure"] == measure && line["distance"].is_f64(), "{line}");
        assert_eq!([line["statistic"].is_f64(), line["p_value"].is_f64()], [is_test; 2], "{line}");
    }
    assert_eq!(sandbox.json("compare a.csv a.csv")[0]["distance"], 0.0);
    let printed = sandbox.run("compare a.csv b.csv --measure fr --sample 35").ending(0).stdout;
    assert_says(&printed, "B  b.csv  (35 of 41 points of 3 numbers)");
    assert_says(&printed, "do not differ significantly");
}

#[test]
fn values_are_those_of_numpy_and_scipy() {
    let sandbox = with_spirals();
    for (measure, field, expected) in [("fr", "statistic", 1.063979), ("bcs", "distance", 1.078688)] {
        let found =
            sandbox.json(&format!("compare a.csv b.csv --measure {measure}"))[0][field].as_f64().unwrap();
        assert!((found - expected).abs() < 1e-5, "{measure}: {found}");
    }
}

#[test]
fn one_set_of_many_is_named_by_its_id() {
    let sandbox = Sandbox::new();
    sandbox.write("all#1.csv", "id,x\nup#2,0\nup#2,2\ndown,7\n");
    let line = sandbox.json("compare all#1.csv#up#2 all#1.csv#down --measure bcs").remove(0);
    assert!(line["query"] == "all#1.csv#up#2" && line["item_points"] == 1, "{line}");
    assert_says(&sandbox.run("compare all#1.csv all#1.csv#down").ending(1).stderr, "as in all#1.csv#up#2");
    assert_says(&sandbox.run("compare all#1.csv#up all#1.csv#down").ending(1).stderr, "no set with the id");
}

#[test]
fn mistakes_name_the_way_out() {
    let sandbox = with_spirals();
    sandbox.write("large.csv", spiral(2001, 0.3));
    sandbox.write("narrow.csv", "1,2\n3,4\n");
    for (line, code, words) in [
        ("a.csv b.csv --measure fr --band 3", 2, "--band is only for the measure dtw"),
        (
            "a.csv b.csv --measure bcs --metric l1",
            2,
            "--metric is of no use to the measure bcs; leave it out",
        ),
        ("a.csv b.csv --sample 3 --every 2", 2, "cannot be used with"),
        ("a.csv large.csv --measure cross-match", 1, "--sample 2000"),
        ("a.csv narrow.csv", 1, "points of 3 numbers cannot be compared with points of 2"),
        ("a.csv missing", 1, "missing: cannot read it"),
    ] {
        assert_says(&sandbox.run(&format!("compare {line}")).ending(code).stderr, words);
    }
}

#[test]
fn a_plot_has_the_tree_keeps_names_as_text_and_replaces_only_plots() {
    let sandbox = with_spirals();
    sandbox.copy("b.csv", "<b>&.csv");
    sandbox.run("compare a.csv <b>&.csv --measure fr --plot plot.svg").ending(0);
    let svg = fs::read_to_string(sandbox.path("plot.svg")).unwrap();
    assert_says(&svg, "&lt;b&gt;&amp;.csv");
    assert!(svg.matches("<circle").count() == 71 + 2 && svg.matches("<polyline").count() > 70);

    sandbox.write("drawing.svg", "<svg xmlns='http://www.w3.org/2000/svg'></svg>");
    for name in ["a.csv", "drawing.svg"] {
        let before = fs::read(sandbox.path(name)).unwrap();
        assert_says(
            &sandbox.run(&format!("compare a.csv b.csv --plot {name}")).ending(1).stderr,
            "another name",
        );
        assert_eq!(fs::read(sandbox.path(name)).unwrap(), before);
    }
}

#[test]
fn a_measure_of_sets_compares_the_colours_of_videos() {
    let sandbox = with_spirals();
    sandbox.render("a.mp4", &footage(1, 2));
    for (measure, descriptor) in [("chamfer", "rgb32"), ("signature", "hsv712")] {
        let line = sandbox.json(&format!("compare a.mp4 a.mp4 --measure {measure}")).remove(0);
        assert!(line["descriptor"] == descriptor && line["distance"] == 0.0, "{line}");
    }
    assert_says(&sandbox.run("compare a.mp4 a.csv").ending(1).stderr, "two of one kind");
    assert_says(&sandbox.run("compare a.mp4 a.mp4 --plot plot.svg").ending(2).stderr, "--measure fr");
}
