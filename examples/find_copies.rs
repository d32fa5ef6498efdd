//! Finds the copies in a folder of videos, then checks an upload against them.
//!
//! ```sh
//! cargo run --release --example find_copies -- videos.simdb ~/Videos clip.mp4
//! ```

use std::error::Error;
use std::path::PathBuf;
use std::{env, fs};

use simdb::{Db, Extractor, Ingest, Occurrence, Space, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [store, folder, clip] = &arguments[..] else {
        return Err("usage: find_copies STORE FOLDER CLIP".into());
    };
    let db = Db::open_or_create(store, Space::video())?;

    // From files. A second run reads only what is new or has changed.
    let summary = Ingest::new([folder])
        .on_report(|report| {
            if let (Status::Failed, Some(reason)) = (report.status, &report.reason) {
                eprintln!("{}: {reason}", report.name);
            }
        })
        .run(&db)?;
    println!("{} added, {} unchanged", summary.count(Status::Added), summary.count(Status::Unchanged));

    for cluster in db.read()?.clusters()? {
        println!(
            "keep {} ({}) to gain {} bytes",
            cluster.keep().item.name,
            cluster.reason,
            cluster.gain_bytes()
        );
        for member in &cluster.members[1..] {
            println!("  {:?}: {}", member.relation, member.item.name);
        }
    }

    // From bytes, as a service would get them. Decoding is the slow part, so it comes before the turn to write.
    let upload = Extractor::new().from_bytes(&fs::read(clip)?)?;

    // Inside one batch, no other writer can store a copy between the check and the insertion.
    let mut batch = db.write()?;
    let hits = batch.search(&upload).run()?;
    for hit in &hits {
        if let Some(segment) = hit.comparison.as_ref().and_then(|comparison| comparison.segments().first()) {
            println!(
                "the upload is in {} from {:.1} s (score {:.2})",
                hit.name, segment.item.start_s, hit.score
            );
        }
    }
    if hits.is_empty() {
        let name = format!("upload-{}", upload.facts().hash);
        batch.insert(Occurrence::new(&name).with("source", "upload"), upload)?;
        batch.commit()?;
        println!("the upload is new, and is stored as {name}");
    }
    Ok(())
}
