//! The library's side of `tools/interface_speed.py`.
//!
//! It reads a job a line, as words between tabs, and answers with the seconds and the size of the result. Stores
//! stay open and files of sets stay read between jobs, as they do on Python's side.

use std::collections::HashMap;
use std::error::Error;
use std::time::Instant;

use simdb::{
    ClusterOptions, Content, Db, Distances, Export, Extractor, Filter, Ingest, ItemBytes, Measure,
    RedundancyCheck, SetReader, Space, Verdict,
};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

#[derive(Default)]
struct Held {
    stores: HashMap<String, Db>,
    sets: HashMap<String, Vec<Content>>,
}

fn main() -> Result<()> {
    let mut held = Held::default();
    for line in std::io::stdin().lines() {
        let line = line?;
        let start = Instant::now();
        let size = held.run(&Vec::from_iter(line.split('\t')))?;
        println!("{} {size}", start.elapsed().as_secs_f64());
    }
    Ok(())
}

impl Held {
    fn run(&mut self, job: &[&str]) -> Result<usize> {
        Ok(match *job {
            ["open", store] => {
                self.stores.insert(store.into(), Db::open(store)?);
                0
            }
            ["read", file] => {
                let sets = SetReader::new().read(file)?.into_iter().map(|named| named.set.into()).collect();
                self.sets.insert(file.into(), sets);
                0
            }
            ["ingest", store, path, "video"] => ingest(&Db::open_or_create(store, Space::video())?, path)?,
            ["ingest", store, path, dimension] => {
                ingest(&Db::create(store, Space::euclidean(dimension.parse()?))?, path)?
            }
            ["insert", store, file, dimension] => {
                let sets = &self.sets[file];
                let db = Db::create(store, Space::euclidean(dimension.parse()?))?;
                let mut batch = db.write()?;
                for (number, set) in sets.iter().enumerate() {
                    batch.insert(number.to_string(), set.clone())?;
                }
                batch.commit()?;
                sets.len()
            }
            ["compare videos", a, b] => {
                let videos = Extractor::new().from_paths(&[a.into(), b.into()]);
                let videos = videos.into_iter().collect::<std::result::Result<Vec<_>, _>>()?;
                videos[0].compare(&videos[1]).segments().len()
            }
            ["compare sets", file, measure] => {
                let [a, b] = [0, 1].map(|number| &self.sets[file][number]);
                usize::from(a.compare(b, measure.parse::<Measure>()?)?.distance.is_finite())
            }
            ["matrix", file, count, measure] => {
                Distances::new(measure.parse::<Measure>()?).among(&self.sets[file][..count.parse()?])?.len()
            }
            ["verify", store] => usize::from(Db::verify(store)?.is_sound()),
            ["repair", store] => Db::repair(store)?.items as usize,
            ["remove", store, name] => {
                let db = Db::open(store)?;
                let mut batch = db.write()?;
                batch.remove(name)?;
                batch.commit().map(|()| 1)?
            }
            ["relocate", store, old, new] => {
                Db::open(store)?.relocate(old, new, &Default::default())?.moved.len()
            }
            ["compact", store] => self.stores[store].compact().map(|_| 1)?,
            [name, store, ref rest @ ..] => self.ask(&self.stores[store], name, rest)?,
            _ => return Err("run tools/interface_speed.py, which starts this program".into()),
        })
    }

    fn ask(&self, db: &Db, job: &str, words: &[&str]) -> Result<usize> {
        let store = db.read()?;
        Ok(match (job, words) {
            ("rescan", &[path]) => ingest(db, path)?,
            ("search", &[path]) => store.search(&Extractor::new().from_path(path)?).run()?.len(),
            ("nearest", &[file, measure]) => {
                store.search(&self.sets[file][0]).measure(measure.parse::<Measure>()?).top(10).run()?.len()
            }
            ("clusters", &[top]) => {
                store.clusters_with(&ClusterOptions::new().top(top.parse::<usize>()?))?.len()
            }
            ("list", &[]) => store.items().collect::<simdb::Result<Vec<_>>>()?.len(),
            ("words", &[words]) => {
                store.items_where(&Filter::new().words(words)).collect::<simdb::Result<Vec<_>>>()?.len()
            }
            ("info", &[]) => store.info()?.items as usize,
            ("common", &[]) => store.common_footage()?.len(),
            ("redundant", &[]) => RedundancyCheck::new().run(db, &store.clusters()?)?.files.len(),
            ("mark", &[a, b]) => {
                let mut batch = db.write()?;
                batch.mark(a, b, Verdict::Same)?;
                batch.commit().map(|()| 1)?
            }
            ("compare stored", &[a, b]) => match (store.content(a)?, store.content(b)?) {
                (Content::Video(a), Content::Video(b)) => a.compare(&b).segments().len(),
                _ => return Err("these are no videos".into()),
            },
            ("extract", &[name, path]) => {
                let item = store.item(name)?.ok_or("there is no such item")?;
                ItemBytes::open(&item)?.save(path, || false).map(|()| 1)?
            }
            ("evaluate", &[file, count, group_size]) => {
                let group_size = group_size.parse::<usize>()?;
                let labels = (0..count.parse::<usize>()?).map(|it| (format!("{file}#{it}"), it / group_size));
                store.evaluate(Measure::Dtw, labels)?.ranking.queries
            }
            ("export", &[path]) => store.export(Export::Points, path)?,
            ("backup", &[path]) => usize::from(db.backup(path)?.is_sound()),
            ("merge", &[path]) => Db::create(path, store.space().clone())?.merge(&store)?.added as usize,
            _ => return Err(format!("{job} with {words:?} is no job").into()),
        })
    }
}

fn ingest(db: &Db, path: &str) -> Result<usize> {
    Ingest::new([path]).run(db)?;
    Ok(db.read()?.info()?.items as usize)
}
