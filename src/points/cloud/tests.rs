use super::*;
use crate::points::{Random, fixtures::noise, kernel::levels};

const METRICS: [Metric; 3] = [Metric::L1, Metric::L2, Metric::Cosine];

fn cloud(random: &mut Random, metric: Metric, len: usize, dimension: usize) -> Cloud {
    Cloud::new(metric, Floats::new(noise(random, len * dimension), dimension))
}

fn twin(entry: Entry, a: &Cloud, row: usize, b: &Cloud, column: usize) -> f32 {
    let distance = a.metric.distance(a.points.rows().row(row), b.points.rows().row(column));
    let pairs = a.coordinates().point(row).iter().zip(b.coordinates().point(column));
    match entry {
        Entry::Distance => distance,
        Entry::Squared => distance * distance,
        Entry::Product => pairs.map(|(a, b)| a * b).sum(),
    }
}

#[test]
fn any_part_of_a_table_agrees_with_its_twin_at_every_level() {
    let mut random = Random::new(1);
    for (dimension, metric) in [1, 3, 16, 37, 1100].into_iter().flat_map(|it| METRICS.map(|m| (it, m))) {
        for entry in [Entry::Distance, Entry::Squared, Entry::Product] {
            let lens = [1 + random.below(15), 1 + random.below(130)];
            let [a, b] = lens.map(|len| cloud(&mut random, metric, len, dimension));
            for level in levels() {
                let mut table = Table::default();
                table.reshape(random.below(a.len())..a.len(), random.below(b.len())..b.len());
                a.fill_at(level, entry, &b, &mut table);
                for row in table.rows() {
                    for (column, found) in table.columns().zip(table.row(row)) {
                        let expected = twin(entry, &a, row, &b, column);
                        // The twin's cosine of parallel points is the less exact of the two.
                        let is_close = (found - expected).abs() < 1e-3 + 1e-5 * expected.abs();
                        assert!(is_close, "{metric} {entry:?} {dimension} {level:?}: {found} {expected}");
                    }
                }
            }
        }
    }
}

#[test]
fn a_pair_has_the_same_bits_either_way_round_and_in_half_a_table() {
    for metric in METRICS {
        let points = cloud(&mut Random::new(2), metric, 101, 19);
        let table = points.distances(&points);
        points.for_each_half_row(Entry::Distance, |row, entries| {
            assert_eq!((entries, table[row * 102]), (&table[row * 101..][..row], 0.0));
            assert!(entries.iter().enumerate().all(|(column, &entry)| entry == table[column * 101 + row]));
        });
    }
}

#[test]
fn an_offset_costs_no_precision() {
    let points = Cloud::new(Metric::L2, Floats::new(vec![1e6, -4e6, 1e6 + 0.75, -4e6 + 1.0], 2));
    assert_eq!(points.distances(&points), [0.0, 1.25, 1.25, 0.0]);
}

#[test]
fn under_cosine_zeros_are_at_a_right_angle_and_small_angles_survive() {
    let points = Cloud::new(Metric::Cosine, Floats::new(vec![0.0, 0.0, 2.0, 0.0, 1.0, 1e-6], 2));
    let (table, right) = (points.distances(&points), 2f32.sqrt());
    assert_eq!(table[..6], [0.0, right, right, right, 0.0, 1e-6]);
}
