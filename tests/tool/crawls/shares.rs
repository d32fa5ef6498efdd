//! An ingest in shares, against a single run.

use std::fs;
use std::path::Path;

use simdb::{Db, Ingest, IngestError, Item, Status};

use super::{revisit, with_clips};
use crate::tool::sandbox::Sandbox;

type Lines = Vec<(String, Status, usize)>;

fn reported(sandbox: &Sandbox, run: impl FnOnce(Ingest) -> Result<simdb::Summary, IngestError>) -> Lines {
    let mut lines = Vec::new();
    let ingest = Ingest::new([sandbox.path("in")]).with("run", 1);
    run(ingest.on_report(|it| lines.push((it.name.to_string(), it.status, it.points)))).unwrap();
    lines.sort();
    lines
}

fn split(sandbox: &Sandbox) -> simdb::Split {
    // Among the inputs, where it must not be taken for some.
    Ingest::new([sandbox.path("in")]).split(sandbox.path("store"), sandbox.path("in/scratch"), 100).unwrap()
}

fn work(share: &Path) {
    Ingest::new([share]).with("run", 1).run_share(share).unwrap();
}

fn items(sandbox: &Sandbox, store: &str) -> Vec<Item> {
    Db::open(sandbox.path(store)).unwrap().read().unwrap().items().map(Result::unwrap).collect()
}

/// Runs both ways, and tells the number of shares.
#[track_caller]
fn agree(sandbox: &Sandbox) -> usize {
    let split = split(sandbox);
    let count = split.shares().map(work).count();
    let joined = reported(sandbox, |ingest| ingest.join(split));
    assert_eq!(joined, reported(sandbox, |ingest| ingest.run_at(sandbox.path("single"))));
    assert_eq!(items(sandbox, "store"), items(sandbox, "single"));
    assert_eq!(sandbox.json("clusters store"), sandbox.json("clusters single"));
    assert_eq!(fs::read_dir(sandbox.path("in/scratch")).unwrap().count(), 0);
    count
}

#[test]
fn shares_give_a_single_run_s_store_and_reports_as_the_inputs_change() {
    let sandbox = with_clips(4);
    sandbox.write("in/a.warc", [revisit("early", 1), sandbox.response("w", 2)].concat());
    sandbox.write("in/b.warc", sandbox.response("x", 1));
    sandbox.write("in/c.warc", [revisit("late", 1), revisit("later", 4), sandbox.response("y", 2)].concat());
    sandbox.copy("3.mp4", "in/deep/d.mp4");
    sandbox.write("in/deep/d.info.json", r#"{"title": "Third", "webpage_url": "http://b.test/3"}"#);
    sandbox.write("in/e.mp4", &fs::read(sandbox.path("3.mp4")).unwrap()[..900]);
    assert_eq!(agree(&sandbox), 5);
    assert_eq!(items(&sandbox, "store").len(), 6);
    assert_eq!(agree(&sandbox), 0);

    sandbox.write("in/f.warc", sandbox.response("z", 4));
    sandbox.append("in/b.warc", &sandbox.response("more", 3));
    sandbox.rename("in/deep", "in/moved");
    sandbox.copy("1.mp4", "in/e.mp4");
    let split = split(&sandbox);
    assert_eq!(split.shares().map(work).count(), 2);
    reported(&sandbox, |ingest| ingest.join(split));
    reported(&sandbox, |ingest| ingest.run_at(sandbox.path("single")));
    assert_eq!(items(&sandbox, "store"), items(&sandbox, "single"));
    assert_eq!(items(&sandbox, "store").len(), 10);
}

#[test]
fn tables_agree_on_their_space_and_the_order_of_their_columns() {
    let sandbox = Sandbox::new();
    sandbox.write("in/a.csv", "x,y\n1,2\n3,4\n");
    sandbox.write("in/b.csv", "y,x\n2,1\n4,3\n");
    sandbox.write("in/c.csv", "id,x,y\np,1,2\nq,5,6\n");
    sandbox.write("in/d.csv", "x,y,z\n1,2,3\n");
    assert_eq!((agree(&sandbox), agree(&sandbox)), (4, 1));
}

#[test]
fn an_interrupted_run_is_taken_up_and_a_lost_share_fails_by_its_files() {
    let sandbox = Sandbox::new();
    (1..=3).for_each(|number| sandbox.write(&format!("in/{number}.csv"), format!("x,y\n{number},2\n3,4\n")));
    let first = split(&sandbox);
    let done = first.shares().next().unwrap().to_owned();
    work(&done);
    let second =
        Ingest::new([sandbox.path("in")]).split(sandbox.path("store"), sandbox.path("in/scratch"), 1);
    assert!(matches!(second, Err(IngestError::SharesInUse(_))));
    let note = done.with_extension("simdb").join("mine.txt");
    fs::write(&note, "not simdb's").unwrap();
    drop(first);

    let mut split = split(&sandbox);
    let [kept, lost] = Vec::from_iter(split.shares().map(Path::to_owned)).try_into().unwrap();
    work(&kept);
    split.give_up(lost, "out of memory");
    let statuses = Vec::from_iter(reported(&sandbox, |ingest| ingest.join(split)).iter().map(|it| it.1));
    assert_eq!(statuses, [Status::Unchanged, Status::Added, Status::Failed]);
    assert_eq!(fs::read_dir(note.parent().unwrap()).unwrap().count(), 1);
}
