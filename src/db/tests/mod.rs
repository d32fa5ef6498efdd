//! Stores of videos, made of synthetic footage.

pub(super) mod answers;
mod browsing;
mod care;
mod clustering;
mod colours;
mod crashes;
mod crowds;
mod distances;
pub(super) mod embeddings;
mod fixtures;
mod flips;
mod format;
#[cfg(all(feature = "archives", feature = "tables", unix))]
mod frozen;
mod groups;
mod index;
mod keeping;
mod media;
pub(super) mod ordeal;
mod reader;
mod recordings;
#[cfg(unix)]
mod roots;
mod searching;
mod seating;
mod set_edges;
mod sets;
mod several;
mod upkeep;

use std::ops::Deref;

use tempfile::TempDir;

use super::{Batch, Cluster, Db, Hit, Result};
use crate::picture::{Video, VideoFacts};
use crate::points::{ContentHash, Space};

/// A store of videos that is deleted with the value.
struct Scratch {
    db: Db,
    folder: TempDir,
}

impl Scratch {
    fn new() -> Scratch {
        let folder = tempfile::tempdir().unwrap();
        Scratch { db: Db::create(folder.path().join("store"), Space::video()).unwrap(), folder }
    }

    fn with(videos: &[(&str, &Video)]) -> Scratch {
        let scratch = Scratch::new();
        scratch.add(videos);
        scratch
    }

    fn add(&self, videos: &[(&str, &Video)]) {
        self.change(|batch| videos.iter().try_for_each(|&(name, video)| batch.insert(name, video.clone())));
    }

    fn change(&self, changes: impl FnOnce(&mut Batch) -> Result<()>) {
        let mut batch = self.write().unwrap();
        changes(&mut batch).unwrap();
        batch.commit().unwrap();
    }

    fn clusters(&self) -> Vec<String> {
        listed(&self.read().unwrap().clusters().unwrap())
    }
}

impl Deref for Scratch {
    type Target = Db;

    fn deref(&self) -> &Db {
        &self.db
    }
}

/// Each cluster as its names with spaces between them, all in order.
fn listed(clusters: &[Cluster]) -> Vec<String> {
    let names = |cluster: &Cluster| sorted(cluster.members.iter().map(|member| member.item.name.to_string()));
    sorted(clusters.iter().map(|cluster| names(cluster).join(" ")))
}

/// The names of the hits that match, in order.
fn matching(hits: &[Hit]) -> Vec<String> {
    sorted(hits.iter().filter(|hit| hit.is_match).map(|hit| hit.name.to_string()))
}

fn sorted(names: impl Iterator<Item = String>) -> Vec<String> {
    let mut names: Vec<_> = names.collect();
    names.sort();
    names
}

/// The same pictures in another file, without the cost of making them again.
fn remuxed(video: &Video, number: u32, edit: impl FnOnce(&mut VideoFacts)) -> Video {
    let mut facts = video.facts().clone();
    facts.hash = ContentHash::of(&[facts.hash.as_bytes(), &number.to_le_bytes()[..]].concat());
    edit(&mut facts);
    Video::new(facts, video.thumbnails().to_vec()).unwrap()
}
