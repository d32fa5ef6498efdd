//! Lists the copies in a folder of videos. A second run reads only what is new or has changed.
//!
//! ```sh
//! cargo run --release --example folder -- videos.simdb ~/Videos
//! ```

use std::env;
use std::error::Error;
use std::path::PathBuf;

use simdb::{Db, Ingest, Space, Status};

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<PathBuf> = env::args_os().skip(1).map(PathBuf::from).collect();
    let [store, folder] = &arguments[..] else {
        return Err("usage: folder STORE FOLDER".into());
    };
    let db = Db::open_or_create(store, Space::video())?;

    // A file that cannot be read is reported, and does not stop the others.
    let summary = Ingest::new([folder])
        .on_report(|report| {
            if let (Status::Failed, Some(reason)) = (report.status, &report.reason) {
                eprintln!("{}: {reason}", report.name);
            }
        })
        .run(&db)?;
    println!("{} added, {} unchanged", summary.count(Status::Added), summary.count(Status::Unchanged));

    for cluster in db.read()?.clusters()? {
        println!("keep {} ({})", cluster.keep().item.name, cluster.reason);
        for member in &cluster.members[1..] {
            println!("  {:?}: {}", member.relation, member.item.name);
        }
    }
    Ok(())
}
