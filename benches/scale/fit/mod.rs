//! `scale fit LIST [SETS.ts...]`: the same statistics of real data and of as much generated data.

mod footage;
mod sample;
mod sets;
mod survey;

use simdb::Descriptor;

use crate::Result;
use crate::generator::{Archive, seed};
use crate::plot::Plot;

/// A few hundred clips are a noisy sample, so generated ones are drawn this many times.
const DRAWS: u64 = 5;

/// Statistics by name.
type Figures = Vec<(String, f64)>;

pub fn run(arguments: &[String]) -> Result<()> {
    let [list, tables @ ..] = arguments else {
        return Err("give a list of clips, then any UEA files".into());
    };
    for descriptor in [Descriptor::Structure, Descriptor::Hsv712] {
        let mut plot = Plot::default();
        footage::compare(list, descriptor, &mut plot)?;
        plot.save(&format!("fit-{descriptor}"))?;
    }
    print_groups();
    if tables.is_empty() { Ok(()) } else { sets::compare(tables) }
}

fn print_groups() {
    println!("| Items | Groups of 2 or more | Of 10 or more | The largest |\n| --- | --- | --- | --- |");
    for count in [5_000, 50_000, 1_000_000] {
        let (archive, mut sizes) = (Archive::new(seed(), count), vec![0; count]);
        (0..count).for_each(|item| sizes[archive.group(item)] += 1);
        let [pairs, tens] = [2, 10].map(|least| sizes.iter().filter(|&&size| size >= least).count());
        println!("| {count} | {pairs} | {tens} | {} |", sizes.iter().max().unwrap_or(&0));
    }
    println!();
}

fn print_table(title: &str, real: &Figures, draws: &[Figures]) {
    println!("| {title} | Real | Generated | Range of {DRAWS} draws |\n| --- | --- | --- | --- |");
    for (row, (name, real)) in real.iter().enumerate() {
        let drawn = sample::Sample::new(draws.iter().map(|figures| figures[row].1));
        let [least, most] = [0.0, 1.0].map(|share| drawn.quantile(share));
        println!("| {name} | {real:.2} | {:.2} | {least:.2} to {most:.2} |", drawn.mean());
    }
    println!();
}
