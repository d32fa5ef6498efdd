//! `scale generate videos|crawl|colours|sets COUNT [indexed|matched]`: makes a store ahead of the benchmarks that use it.

use simdb::Db;

use crate::Result;
use crate::clock::timed;
use crate::generator::{Archive, Colours, Crawl, Items, ShortSets, Upkeep, seed, store};

const USAGE: &str = "give videos, crawl, colours or sets, then a count, then nothing, indexed or matched";

pub fn run(arguments: &[String]) -> Result<()> {
    let [kind, count, rest @ ..] = arguments else { return Err(USAGE.into()) };
    let upkeep = match rest.first().map(String::as_str) {
        None => Upkeep::Deferred,
        Some("indexed") => Upkeep::Indexed,
        Some("matched") => Upkeep::Matched,
        Some(_) => return Err(USAGE.into()),
    };
    let count = count.parse()?;
    let (db, time) = timed(|| match kind.as_str() {
        "videos" => store(&Archive::new(seed(), count), upkeep),
        "crawl" => store(&Crawl::new(seed(), count), upkeep),
        "colours" => store(&Colours(Archive::new(seed(), count)), upkeep),
        "sets" => store(&ShortSets::new(seed(), count), upkeep),
        _ => Err(USAGE.into()),
    });
    let db = db?;
    let (seconds, info) = (time.as_secs_f64(), db.read()?.info()?);
    println!("| Store | Items | Points | MB | Seconds |\n| --- | --- | --- | --- | --- |");
    let megabytes = info.total_bytes() as f64 / 1e6;
    println!(
        "| {} | {} | {} | {megabytes:.0} | {seconds:.1} |",
        db.path().display(),
        info.items,
        info.points
    );
    if kind == "videos" && matches!(upkeep, Upkeep::Matched) {
        print_clusters(&db, &Archive::new(seed(), count))?;
    }
    Ok(())
}

/// Whether the planted groups are the truth that they are meant to be.
fn print_clusters(db: &Db, archive: &Archive) -> Result<()> {
    let (clusters, mut found, mut mixed) = (db.read()?.clusters()?, 0, 0);
    for cluster in &clusters {
        let items =
            Vec::from_iter(cluster.members.iter().filter_map(|member| archive.number(&member.item.name)));
        found += items
            .iter()
            .filter(|&&item| archive.group(item) != item && items.contains(&archive.group(item)))
            .count();
        mixed += usize::from(items.iter().any(|&item| archive.group(item) != archive.group(items[0])));
    }
    let planted = (0..archive.item_count()).filter(|&item| archive.group(item) != item).count();
    println!("\n{found} of {planted} copies and excerpts are in their original's cluster.");
    println!("{mixed} of {} clusters mix groups.", clusters.len());
    Ok(())
}
