//! Random operations, against a map in memory.

mod support;

use std::collections::{BTreeMap, BTreeSet};

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use simdb::{Content, Db, Metadata, Occurrence, Snapshot};
use support::{Outcome, names, set, store};

/// Each name's set and tag.
type Model = BTreeMap<String, (u32, u32)>;

#[derive(Clone, Copy, Debug)]
enum Change {
    Insert,
    Replace,
    InsertKnown,
    SetTag,
    Remove,
}

#[derive(Clone, Copy, Debug)]
enum Ending {
    Commit,
    Abandon,
    CommitAndReopen,
}

/// Each change has a name, a set and a tag.
type Batch = (Vec<(Change, u32, u32, u32)>, Ending);

fn batches() -> impl Strategy<Value = Vec<Batch>> {
    use {Change::*, Ending::*};
    let change = prop::sample::select(&[Insert, Replace, InsertKnown, SetTag, Remove][..]);
    let ending = prop::sample::select(&[Commit, Abandon, CommitAndReopen][..]);
    prop::collection::vec((prop::collection::vec((change, 0..6u32, 0..5u32, 0..2u32), 0..8), ending), 1..10)
}

fn check(snapshot: &Snapshot, model: &Model) -> Outcome {
    assert!(names(snapshot)?.iter().eq(model.keys()));
    for (name, &(number, tag)) in model {
        assert!(matches!(snapshot.content(name)?, Content::Points(stored) if stored == set(number)));
        assert_eq!(snapshot.item(name)?.map(|item| item.metadata["tag"].clone()), Some(tag.into()));
    }
    let mut nearest: Vec<_> = model.iter().filter(|(_, (_, tag))| *tag == 1).collect();
    nearest.sort_by_key(|&(name, &(number, _))| (number, name));
    let hits = snapshot.search(&set(0)).filter("tag", 1).top(2).run()?;
    assert!(hits.iter().map(|hit| hit.name.to_string()).eq(nearest.iter().take(2).map(|it| it.0.clone())));
    Ok(())
}

fn run(batches: Vec<Batch>) -> Outcome {
    let folder = tempfile::tempdir()?;
    let (mut db, mut committed) = (store(folder.path(), &[])?, Model::new());
    for (changes, ending) in batches {
        let (mut batch, mut model) = (db.write()?, committed.clone());
        // Content stays known until the batch in which it lost its last name has ended.
        let mut known: BTreeSet<u32> = model.values().map(|&(number, _)| number).collect();
        for (change, name, number, tag) in changes {
            let name = name.to_string();
            let (tagged, former) = (Occurrence::new(&name).with("tag", tag), model.get(&name).copied());
            let (outcome, is_valid, after) = match change {
                Change::Insert => (batch.insert(tagged, set(number)), former.is_none(), Some(number)),
                Change::Replace => (batch.replace(tagged, set(number)), true, Some(number)),
                Change::InsertKnown => {
                    let outcome = batch.insert_known(tagged, Content::from(set(number)).hash());
                    (outcome, former.is_none() && known.contains(&number), Some(number))
                }
                Change::SetTag => {
                    let outcome = batch.set_metadata(&name, Metadata::from([("tag".into(), tag.into())]));
                    (outcome, former.is_some(), former.map(|(number, _)| number))
                }
                Change::Remove => (batch.remove(&name), former.is_some(), None),
            };
            assert_eq!(outcome.is_ok(), is_valid, "{change:?} {name}: {outcome:?}");
            if is_valid {
                model.remove(&name);
                model.extend(after.map(|number| (name, (number, tag))));
                known.extend(after);
            }
            check(&batch, &model)?;
        }
        match ending {
            Ending::Abandon => drop(batch),
            Ending::Commit | Ending::CommitAndReopen => {
                batch.commit()?;
                committed = model;
            }
        }
        if let Ending::CommitAndReopen = ending {
            drop(db);
            db = Db::open(folder.path())?;
        }
        check(&db.read()?, &committed)?;
        let contents = committed.values().map(|(number, _)| number).collect::<BTreeSet<_>>().len() as u64;
        let info = db.read()?.info()?;
        assert_eq!(
            (info.items, info.contents, info.points),
            (committed.len() as u64, contents, 3 * contents)
        );
    }
    Ok(())
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    })]

    #[test]
    fn a_store_behaves_as_a_map(batches in batches()) {
        run(batches).map_err(|error| TestCaseError::fail(error.to_string()))?;
    }
}
