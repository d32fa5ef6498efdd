//! The shape of short sets, and how well their classes stand apart.

use std::fs;

use simdb::{Comparer, Measure, PointSet};

use super::sample::{Sample, spectrum};
use super::{DRAWS, Figures, print_table};
use crate::Result;
use crate::generator::ShortSets;

/// A set and its class.
type Labelled = (PointSet, usize);

pub fn compare(tables: &[String]) -> Result<()> {
    let real = read(tables)?;
    let class_count = real.iter().map(|set| set.1 + 1).max().ok_or("the UEA files hold no sets")?;
    let draw = |seed| {
        let sets = ShortSets::new(seed, 0);
        let of_class =
            |class| (0..).filter(move |&item| sets.class(item) == class && sets.group(item) == item);
        let items = (0..class_count).flat_map(|class| of_class(class).take(real.len() / class_count));
        figures(&Vec::from_iter(items.map(|item| (sets.set(item), sets.class(item)))))
    };
    print_table("Short sets", &figures(&real)?, &(1..=DRAWS).map(draw).collect::<Result<Vec<_>>>()?);
    Ok(())
}

/// Only the plainest UEA files, so that the benchmarks need not compile the library's readers of tables.
fn read(tables: &[String]) -> Result<Vec<Labelled>> {
    let (mut sets, mut labels) = (Vec::new(), Vec::<String>::new());
    for table in tables {
        let text = fs::read_to_string(table).map_err(|cause| format!("cannot read {table}: {cause}"))?;
        let lines = text.lines().filter(|line| !line.starts_with(['#', '@']));
        for (columns, label) in lines.filter_map(|line| line.rsplit_once(':')) {
            let numbers =
                columns.split([':', ',']).map(|number| Ok(number.parse()?)).collect::<Result<Vec<f32>>>()?;
            let count = numbers.len() / columns.split(':').count();
            let rows = (0..count).map(|row| Vec::from_iter(numbers[row..].iter().copied().step_by(count)));
            let class = labels.iter().position(|known| known == label).unwrap_or_else(|| {
                labels.push(label.into());
                labels.len() - 1
            });
            sets.push((PointSet::from_rows(&Vec::from_iter(rows))?, class));
        }
    }
    Ok(sets)
}

fn figures(sets: &[Labelled]) -> Result<Figures> {
    let floats = Vec::from_iter(sets.iter().map(|set| set.0.floats()));
    let all = Vec::from_iter(floats.iter().flat_map(|set| set.points()));
    let each = Vec::from_iter(floats.iter().map(|set| Vec::from_iter(set.points())));
    let first = |points: &[&[f32]], count| spectrum(points).iter().take(count).sum::<f64>();
    let own = |count| Sample::new(each.iter().map(|points| first(points, count))).mean();
    let within = Sample::new(each.iter().map(|points| variance(points))).mean() / variance(&all);

    let comparer = Comparer::new(Measure::Sliced, sets.iter().map(|set| &set.0))?;
    let prepared = sets.iter().map(|set| Ok(comparer.prepare(&set.0)?)).collect::<Result<Vec<_>>>()?;
    let neighbour = |at: usize| {
        let others = (0..sets.len()).filter(|&other| other != at);
        let mut others =
            Vec::from_iter(others.map(|it| (comparer.distance(&prepared[at], &prepared[it]), sets[it].1)));
        others.sort_by(|a, b| a.0.total_cmp(&b.0));
        (others[0].0 / others[others.len() / 2].0, f64::from(u8::from(others[0].1 == sets[at].1)))
    };
    let (ratios, agreements): (Vec<_>, Vec<_>) = (0..sets.len()).map(neighbour).unzip();
    let figures = [
        ("Variance on the first 2 axes, share", first(&all, 2)),
        ("Variance on the first 6, share", first(&all, 6)),
        ("Variance within sets, share", within),
        ("A set's variance on its own first axis, share", own(1)),
        ("On its first 2, share", own(2)),
        ("Distance to the nearest set over that to the median one", Sample::new(ratios).quantile(0.5)),
        ("The nearest set is of the same class, share", Sample::new(agreements).mean()),
    ];
    Ok(figures.map(|(name, value)| (name.into(), value)).into())
}

fn variance(points: &[&[f32]]) -> f64 {
    simdb::internals::principal_axes(points).iter().map(|axis| axis.0).sum()
}
