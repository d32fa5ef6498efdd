//! The core of an upload service, which refuses a video that the same tenant has already.
//!
//! ```sh
//! cargo run --release --example uploads -- uploads.simdb north=a.mp4 north=a-cropped.mp4 south=a.mp4
//! ```

use std::error::Error;
use std::{env, fs};

use simdb::{Db, Extractor, Hit, Occurrence, Space};

/// Any number of threads can share one.
struct Uploads {
    db: Db,
    extractor: Extractor,
}

impl Uploads {
    /// Stores an upload, or else gives the best match among the tenant's own.
    fn accept(&self, tenant: &str, key: &str, bytes: &[u8]) -> Result<Option<Hit>, Box<dyn Error>> {
        // Decoding is the slow part, so it comes before the turn to write.
        let video = self.extractor.from_bytes(bytes)?;

        // Within one batch, no other writer can store a copy between the check and the insertion.
        let mut batch = self.db.write()?;
        let known = batch.search(&video).filter("tenant", tenant).top(1).run()?.pop();
        if known.is_none() {
            batch.insert(Occurrence::new(format!("{tenant}/{key}")).with("tenant", tenant), video)?;
            batch.commit()?;
        }
        Ok(known)
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    const USAGE: &str = "usage: uploads STORE TENANT=FILE...";
    let mut arguments = env::args().skip(1);
    let db = Db::open_or_create(arguments.next().ok_or(USAGE)?, Space::video())?;
    let uploads = Uploads { db, extractor: Extractor::new() };

    for argument in arguments {
        let (tenant, file) = argument.split_once('=').ok_or(USAGE)?;
        match uploads.accept(tenant, file, &fs::read(file)?) {
            Ok(None) => println!("{argument}: stored"),
            Ok(Some(hit)) => match hit.comparison.as_ref().and_then(|it| it.segments().first()) {
                Some(shared) => println!("{argument}: in {} from {:.0} s", hit.name, shared.item.start_s),
                None => println!("{argument}: a copy of {}", hit.name),
            },
            // A bad upload is no reason to stop serving.
            Err(error) => println!("{argument}: refused: {error}"),
        }
    }
    Ok(())
}
