//! Random operations, against maps in memory.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use simdb::{
    Batch, Content, ContentHash, Db, Metadata, Occurrence, Snapshot, Space, Verdict, VideoBuilder, VideoFacts,
};

use crate::stores::{Outcome, names, set, store};

const CONTENTS: u32 = 5;

static SETS: LazyLock<Vec<Content>> =
    LazyLock::new(|| (0..CONTENTS).map(|number| set(number).into()).collect());

/// Two seconds of drifting waves. The even ones are copies of each other, and so are the odd ones.
static VIDEOS: LazyLock<Vec<Content>> = LazyLock::new(|| {
    let video = |number: u32| {
        let (mut builder, [a, b]) = (VideoBuilder::new(), [[0.11, 0.07], [0.05, -0.13]][number as usize % 2]);
        for time in (0..2 * VideoBuilder::FRAMES_PER_SECOND).map(|frame| frame as f32 / 3.0) {
            builder.push(&std::array::from_fn(|at| {
                let (x, y) = ((at % VideoBuilder::FRAME_SIDE) as f32, (at / VideoBuilder::FRAME_SIDE) as f32);
                (120.0
                    + number as f32
                    + 50.0 * ((a * x + b * y + time).sin() + (x * y * b / 50.0 - time).cos()))
                    as u8
            }));
        }
        builder.finish(VideoFacts::new(ContentHash::of(&number.to_le_bytes()), 2.0)).map(Content::from)
    };
    (0..CONTENTS).filter_map(video).collect()
});

/// Contents are known by their numbers.
#[derive(Clone, Default)]
struct Model {
    /// Each name's content and tag.
    items: BTreeMap<String, (u32, u32)>,
    /// Each pair in both orders.
    verdicts: BTreeMap<(u32, u32), Verdict>,
    retired: BTreeSet<u32>,
}

#[derive(Clone, Copy, Debug)]
enum Change {
    Insert,
    Replace,
    InsertKnown,
    SetTag,
    Remove,
    Mark,
    Retire,
    Keep,
}

/// All but the first commit the batch. After a backup or a merge, the new store is the one to go on with.
#[derive(Clone, Copy, Debug)]
enum Ending {
    Abandon,
    Commit,
    Reopen,
    Compact,
    Backup,
    Merge,
    LoseCatalog,
}

/// Each change has a name, a content or another name, and a tag or a yes or no.
type Step = (Change, u32, u32, u32);

fn batches() -> impl Strategy<Value = Vec<(Vec<Step>, Ending)>> {
    use {Change::*, Ending::*};
    let change =
        &[Insert, Insert, Replace, Replace, InsertKnown, SetTag, Remove, Mark, Mark, Retire, Keep][..];
    let step = (prop::sample::select(change), 0..6u32, 0..CONTENTS, 0..2u32);
    let ending = prop::sample::select(&[Abandon, Commit, Reopen, Compact, Backup, Merge, LoseCatalog][..]);
    prop::collection::vec((prop::collection::vec(step, 0..10), ending), 1..10)
}

impl Model {
    fn contents(&self) -> BTreeSet<u32> {
        self.items.values().map(|&(number, _)| number).collect()
    }

    /// Makes one change to both. `known` has the contents that were live at any time in the batch.
    fn change(&mut self, batch: &mut Batch, step: Step, contents: &[Content], known: &BTreeSet<u32>) {
        let (change, name, number, tag) = step;
        let (name, other_name, content) = (name.to_string(), number.to_string(), &contents[number as usize]);
        let tagged = Occurrence::new(&name).with("tag", tag);
        let [own, other] = [&name, &other_name].map(|name| self.items.get(name).map(|&(number, _)| number));
        let verdict = [Verdict::Same, Verdict::Different][tag as usize];
        let (outcome, is_valid) = match change {
            Change::Insert => (batch.insert(tagged, content.clone()), own.is_none()),
            Change::Replace => (batch.replace(tagged, content.clone()), true),
            Change::InsertKnown => {
                (batch.insert_known(tagged, content.hash()), own.is_none() && known.contains(&number))
            }
            Change::SetTag => {
                (batch.set_metadata(&name, Metadata::from([("tag".into(), tag.into())])), own.is_some())
            }
            Change::Remove => (batch.remove(&name), own.is_some()),
            Change::Mark => {
                (batch.mark(&name, &other_name, verdict), own.zip(other).is_some_and(|(a, b)| a != b))
            }
            Change::Retire => (batch.set_retired(&name, tag == 1), own.is_some()),
            Change::Keep => (batch.keep(&name), own.is_some()),
        };
        assert_eq!(outcome.is_ok(), is_valid, "{step:?}: {outcome:?}");
        let (own, other) = (own.unwrap_or_default(), other.unwrap_or_default());
        match change {
            _ if !is_valid => {}
            Change::Insert | Change::Replace | Change::InsertKnown => {
                _ = self.items.insert(name, (number, tag))
            }
            Change::SetTag => _ = self.items.insert(name, (own, tag)),
            Change::Remove => _ = self.items.remove(&name),
            Change::Mark => self.verdicts.extend([((own, other), verdict), ((other, own), verdict)]),
            Change::Retire if tag == 1 => _ = self.retired.insert(own),
            Change::Retire => _ = self.retired.remove(&own),
            Change::Keep => {}
        }
    }

    fn check_items(&self, snapshot: &Snapshot, contents: &[Content]) -> Outcome {
        assert!(names(snapshot)?.iter().eq(self.items.keys()));
        for (name, &(number, tag)) in &self.items {
            assert_eq!(snapshot.content(name)?.hash(), contents[number as usize].hash());
            assert_eq!(snapshot.item(name)?.map(|item| item.metadata["tag"].clone()), Some(tag.into()));
        }
        if *snapshot.space() != Space::video() {
            let mut nearest: Vec<_> = self.items.iter().filter(|(_, (_, tag))| *tag == 1).collect();
            nearest.sort_by_key(|&(name, &(number, _))| (number, name));
            let hits = snapshot.search(&set(0)).filter("tag", 1).top(2).run()?;
            assert!(
                hits.iter().map(|hit| hit.name.to_string()).eq(nearest.iter().take(2).map(|it| it.0.clone()))
            );
        }
        Ok(())
    }

    fn check_commit(&self, db: &Db, contents: &[Content]) -> Outcome {
        let snapshot = db.read()?;
        self.check_items(&snapshot, contents)?;
        let info = snapshot.info()?;
        assert_eq!((info.items, info.contents), (self.items.len() as u64, self.contents().len() as u64));
        assert_eq!(Db::verify(db.path())?.damage, []);

        let content = |name: &simdb::Name| self.items[&name.to_string()].0;
        for (name, &(own, _)) in &self.items {
            for hit in snapshot.search_item(name).near_misses(true).run()? {
                assert_eq!(hit.verdict, self.verdicts.get(&(own, content(&hit.name))).copied());
            }
        }
        let mut clusters = Vec::new();
        for cluster in snapshot.clusters()? {
            let members: BTreeSet<_> = cluster.members.iter().map(|it| content(&it.item.name)).collect();
            assert!(
                !self.retired.contains(&content(&cluster.keep().item.name))
                    || members.is_subset(&self.retired)
            );
            clusters.push(members);
        }
        for (&(a, b), _) in self.verdicts.iter().filter(|(_, verdict)| **verdict == Verdict::Same) {
            let pair = BTreeSet::from([a, b]);
            assert!(
                !pair.is_subset(&self.contents()) || clusters.iter().any(|members| pair.is_subset(members))
            );
        }
        Ok(())
    }
}

/// What follows a commit changes no cluster, nor the copy to keep.
fn go_on(db: Db, ending: Ending, spare: &Path) -> Outcome<Db> {
    let before = db.read()?.clusters()?;
    let db = match ending {
        Ending::Abandon | Ending::Commit => db,
        Ending::Reopen => Db::open(db.path())?,
        Ending::Compact => db.compact().map(|_| db)?,
        Ending::Backup => db.backup(spare).and_then(|_| Db::open(spare))?,
        Ending::Merge => {
            let merged = Db::create(spare, db.space().clone())?;
            merged.merge(&db.read()?).and_then(|_| merged.merge(&db.read()?)).map(|_| merged)?
        }
        Ending::LoseCatalog => {
            fs::remove_file(db.path().join("catalog.redb"))?;
            assert_eq!(Db::repair(db.path())?.losses, []);
            db
        }
    };
    assert_eq!(db.read()?.clusters()?, before, "{ending:?}");
    Ok(db)
}

fn run(holds_video: bool, batches: Vec<(Vec<Step>, Ending)>) -> Outcome {
    let folder = tempfile::tempdir()?;
    let (mut db, contents) = match holds_video {
        true => (Db::create(folder.path().join("store"), Space::video())?, &*VIDEOS),
        false => (store(&folder.path().join("store"), &[])?, &*SETS),
    };
    let mut committed = Model::default();
    for (number, (steps, ending)) in batches.into_iter().enumerate() {
        let (mut batch, mut model, mut known) = (db.write()?, committed.clone(), committed.contents());
        for step in steps {
            model.change(&mut batch, step, contents, &known);
            known.extend(model.contents());
            model.check_items(&batch, contents)?;
        }
        if let Ending::Abandon = ending {
            drop(batch);
        } else {
            batch.commit()?;
            committed = model;
        }
        db = go_on(db, ending, &folder.path().join(number.to_string()))?;
        committed.check_commit(&db, contents)?;
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        // `tools/torture` asks for more.
        cases: 24 * std::env::var("SIMDB_TORTURE").ok().and_then(|rounds| rounds.parse().ok()).unwrap_or(1),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_store_behaves_as_its_model(holds_video in prop::bool::weighted(0.3), batches in batches()) {
        run(holds_video, batches).map_err(|error| TestCaseError::fail(error.to_string()))?;
    }
}
