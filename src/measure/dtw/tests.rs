use crate::measure::pairwise::tests::{assert_close, distance, pairs, table};
use crate::{Comparer, Measure, Method, Metric, PointSet};

const BANDS: [usize; 4] = [0, 1, 20, usize::MAX];

fn twin(table: &[Vec<f64>], band: usize) -> f64 {
    let (rows, columns) = (table.len(), table[0].len());
    let mut sums = vec![vec![f64::INFINITY; columns + 1]; rows + 1];
    sums[0][0] = 0.0;
    for row in 0..rows {
        for column in 0..columns {
            let behind = row.saturating_sub(column + rows.saturating_sub(columns));
            let ahead = column.saturating_sub(row + columns.saturating_sub(rows));
            if behind.max(ahead) <= band {
                let before = sums[row][column].min(sums[row][column + 1]).min(sums[row + 1][column]);
                sums[row + 1][column + 1] = before + table[row][column].powi(2);
            }
        }
    }
    sums[rows][columns]
}

#[test]
fn it_agrees_with_a_plain_grid_in_any_band() {
    for ((a, b), band) in pairs(1).zip(BANDS.into_iter().cycle()) {
        assert_close(distance(&Method::new(Measure::Dtw).band(band), &a, &b), twin(&table(&a, &b), band));
    }
}

#[test]
fn the_links_are_a_path_whose_steps_add_up_to_the_distance() {
    for ((a, b), band) in pairs(2).zip(BANDS.into_iter().cycle()) {
        let comparer = Comparer::new(Method::new(Measure::Dtw).band(band), [&a, &b]).unwrap();
        let [first, second] = [&a, &b].map(|set| comparer.prepare(set).unwrap());
        let (links, table, len) = (comparer.links(&first, &second), table(&a, &b), a.point_count());
        assert_eq!((links[0], links[links.len() - 1]), ([0, len], [len - 1, len + b.point_count() - 1]));
        for pair in links.windows(2) {
            let step = [pair[1][0] - pair[0][0], pair[1][1] - pair[0][1]];
            assert!(matches!(step, [0, 1] | [1, 0] | [1, 1]), "{pair:?}");
        }
        let sum = links.iter().map(|&[row, column]| table[row][column - len].powi(2)).sum();
        assert_close(sum, comparer.distance(&first, &second));
    }
}

#[test]
fn a_step_is_the_square_of_the_distance_in_any_metric() {
    let [a, b] = [[3.0, 0.0], [0.0, 4.0]].map(|point| PointSet::from_rows(&[point]).unwrap());
    let found = |metric| distance(&Method::new(Measure::Dtw).metric(metric), &a, &b);
    assert_eq!([Metric::L1, Metric::L2, Metric::Cosine].map(found), [49.0, 25.0, 2.0]);
}

#[test]
fn a_limit_changes_no_bit_of_a_distance_within_it() {
    for ((a, b), band) in (3..9).flat_map(pairs).zip(BANDS.into_iter().cycle()) {
        let comparer = Comparer::new(Method::new(Measure::Dtw).band(band), [&a, &b]).unwrap();
        let [a, b] = [&a, &b].map(|set| comparer.prepare(set).unwrap());
        let distance = comparer.distance(&a, &b);
        for limit in [0.5, 0.999, 1.0, 1.1, 3.0].map(|share| share * distance) {
            let found = comparer.distance_within(&a, &b, limit);
            assert!(if distance <= limit { found == distance } else { found > limit }, "{found} {distance}");
        }
    }
}
