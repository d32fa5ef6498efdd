//! Stores that are matched in full, of a hundredth and a tenth of the sets: ingest, clusters and compaction. And a crowd.

use simdb::{Db, PointSet};

use super::{commit, named_sets, print_heading, print_row, sets};
use crate::Result;
use crate::clock::{each_us, timed};
use crate::generator::{Items, folder};

const BATCH_SETS: usize = 2000;
/// As many others come before the crowd, for it to stand apart from.
const CROWD: usize = 5000;

pub fn run(count: usize) -> Result<()> {
    let counts = [count / 100, count / 10];
    let [small, large] = counts.map(|count| measure(&[], &named_sets(0..count)));
    let (small, large) = (small?, large?);
    print_heading(counts.map(|count| format!("{count} sets")));
    print_row("Insertion with its edges, µs a set", [small.inserting_us, large.inserting_us]);
    print_row("Listing all clusters, µs a set", [small.listing_us, large.listing_us]);
    print_row("Compaction, µs a set", [small.compacting_us, large.compacting_us]);

    println!();
    let (before, different) = (named_sets(0..CROWD), named_sets(CROWD..2 * CROWD));
    let copy = |((name, _), salt): (&(String, _), u64)| (name.clone(), sets(1).copy_of(4 * CROWD, salt));
    let copies = Vec::from_iter(different.iter().zip(0..).map(copy));
    let (different, copies) = (measure(&before, &different)?, measure(&before, &copies)?);
    print_heading([format!("{CROWD} different sets"), format!("{CROWD} near-copies")]);
    print_row(
        "Insertion and listing, µs a set",
        [&different, &copies].map(|it| it.inserting_us + it.listing_us),
    );
    println!("| The largest cluster | {} | {} | |", different.largest, copies.largest);
    Ok(())
}

struct Figures {
    inserting_us: f64,
    listing_us: f64,
    compacting_us: f64,
    largest: usize,
}

fn measure(before: &[(String, PointSet)], added: &[(String, PointSet)]) -> Result<Figures> {
    let scratch = tempfile::tempdir_in(folder()?)?;
    let db = Db::create(scratch.path(), sets(0).space())?;
    commit(&db, before)?;
    let (inserted, inserting) = timed(|| {
        added.chunks(BATCH_SETS).try_for_each(|some| commit(&db, some)).and_then(|()| Ok(db.maintain()?))
    });
    inserted?;
    let (clusters, listing) = timed(|| db.read()?.clusters());
    let largest = clusters?.iter().map(|cluster| cluster.members.len()).max().unwrap_or_default();
    let (compacted, compacting) = timed(|| db.compact());
    compacted?;
    let [inserting_us, listing_us, compacting_us] =
        [inserting, listing, compacting].map(|time| each_us(time, added.len()));
    Ok(Figures { inserting_us, listing_us, compacting_us, largest })
}
