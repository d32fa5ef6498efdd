//! All that a store says, as text that two stores can be compared by.

use super::fixtures::{set, video};
use crate::db::tables::{CHOSEN, RETIRED, VERDICTS};
use crate::db::{Content, Db, Result};
use crate::points::ContentHash;

/// The primary data: the items, their contents, and what a person has decided.
pub(in crate::db) fn items(db: &Db) -> Result<String> {
    let snapshot = db.read()?;
    let mut text = String::new();
    for item in snapshot.items() {
        let item = item?;
        let stored = match snapshot.content(&item.name)? {
            Content::Video(video) => ContentHash::of(video.thumbnails()),
            set => set.hash(),
        };
        text += &format!("{item:?} {stored}\n");
    }
    let view = &snapshot.view;
    let names = |choices: Vec<_>| Vec::from_iter(choices.into_iter().map(|(_, name)| name));
    let chosen: Vec<_> = view.scan(CHOSEN, &())?.into_iter().map(|(hash, all)| (hash, names(all))).collect();
    Ok(text + &format!("{:?} {:?} {chosen:?}", view.scan(VERDICTS, &())?, view.scan(RETIRED, &())?))
}

/// That, and what is derived from it: the totals, and the clusters of videos.
pub(super) fn derived(db: &Db) -> Result<String> {
    let snapshot = db.read()?;
    let info = snapshot.info()?;
    let clusters = snapshot.holds_video().then(|| snapshot.clusters()).transpose()?;
    Ok(items(db)? + &format!("{:?} {clusters:?}", (info.items, info.contents, info.points, info.pending)))
}

/// That, and a search for the first item.
pub(in crate::db) fn answers(db: &Db) -> Result<String> {
    let snapshot = db.read()?;
    let hits = snapshot.items().next().map(|first| snapshot.search_item(first?.name).run()).transpose()?;
    Ok(derived(db)? + &format!("{hits:?}"))
}

/// What is derived, with the clusters of sets too, and searches for an item and for what is not stored.
pub(super) fn every_answer(db: &Db) -> Result<String> {
    let snapshot = db.read()?;
    let hits = match snapshot.holds_video() {
        true => [snapshot.search_item("3").run()?, snapshot.search(&video(4)).near_misses(true).run()?],
        false => [snapshot.search_item("3").run()?, snapshot.search(&set(7, 2)).top(1000).run()?],
    };
    Ok(derived(db)? + &format!("{hits:?} {:?}", snapshot.clusters()?))
}
