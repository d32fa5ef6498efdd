//! The stored clusters against those made afresh, after any changes to made-up links.

use std::collections::BTreeSet;

use super::browsing::all_pages;
use super::{Scratch, remuxed};
use crate::cluster::CROWD_NODES;
use crate::copy::{Inclusion, Link};
use crate::db::content::ContentId;
use crate::db::tables::{CONTENTS, ContentEntry, LINKS, MATCHES};
use crate::db::{Batch, Cluster, ClusterOptions, ClusterOrder, Verdict};
use crate::picture::Video;
use crate::picture::synthetic::Clip;
use crate::points::Random;

const SEEDS: u64 = 8;

/// A batch whose videos are blank, and have whatever lengths and links it likes. Each is named by its id.
struct Stage<'a> {
    batch: Batch<'a>,
    blank: Video,
    random: Random,
    live: Vec<ContentId>,
}

fn name(id: ContentId) -> String {
    id.0.to_string()
}

impl<'a> Stage<'a> {
    fn new(store: &'a Scratch, seed: u64) -> Stage<'a> {
        let blank = remuxed(&Clip::black(0.3).video(), seed as u32, |_| ());
        Stage { batch: store.write().unwrap(), blank, random: Random::new(seed), live: Vec::new() }
    }

    fn add(&mut self, footage_s: f32) -> ContentId {
        let (id, size) = (ContentId(self.batch.totals().unwrap().next_content), self.random.below(1000));
        let video = remuxed(&self.blank, id.0, |facts| facts.size_bytes = size as u64);
        self.batch.insert(name(id), video).unwrap();
        let entry = ContentEntry { footage_s, ..self.batch.entry(id).unwrap() };
        self.batch.draft.view.put(CONTENTS, &id, &entry).unwrap();
        self.batch.draft.weigh(id, &mut self.batch.disturbance).unwrap();
        self.live.push(id);
        id
    }

    fn pick(&mut self) -> ContentId {
        self.live[self.random.below(self.live.len())]
    }

    /// Videos of one length are copies, and otherwise the shorter is a part of the longer.
    fn join(&mut self, a: ContentId, b: ContentId) {
        let [a_s, b_s] = [a, b].map(|id| self.batch.entry(id).unwrap().footage_s);
        let (part_s, whole_s) = (a_s.min(b_s), a_s.max(b_s));
        let inclusion = Inclusion { part_s, whole_s, share: part_s / whole_s };
        let link = match a_s.total_cmp(&b_s) {
            _ if a == b => return,
            std::cmp::Ordering::Equal => Link::Same { distance: self.random.below(5) as f32 / 10.0 },
            std::cmp::Ordering::Less => Link::PartOf(inclusion),
            std::cmp::Ordering::Greater => Link::Contains(inclusion),
        };
        [(a, b), (b, a)].iter().for_each(|key| self.batch.draft.view.put(MATCHES, key, &None).unwrap());
        self.batch.draft.set_link([a, b], Some(link), &mut self.batch.disturbance).unwrap();
    }

    fn cut_one_link(&mut self, id: ContentId) {
        let links = self.batch.view.scan(LINKS, &id).unwrap();
        if !links.is_empty() {
            let ((a, b), _) = links[self.random.below(links.len())];
            self.batch.draft.set_link([a, b], None, &mut self.batch.disturbance).unwrap();
        }
    }

    fn remove(&mut self, id: ContentId) {
        self.batch.items_of(id).unwrap().iter().for_each(|item| self.batch.remove(&item.name).unwrap());
        self.batch.draft.disconnect(id, &mut self.batch.disturbance).unwrap();
        self.batch.draft.bury(id).unwrap();
        self.live.retain(|&other| other != id);
    }

    fn add_crowd(&mut self, size: usize, links: usize) -> Vec<ContentId> {
        let mut crowd: Vec<ContentId> = Vec::new();
        for _ in 0..size {
            let id = self.add(10.0);
            for _ in 0..links.min(crowd.len()) {
                let other = crowd[self.random.below(crowd.len())];
                self.join(id, other);
            }
            crowd.push(id);
        }
        crowd
    }

    fn change_anything(&mut self) {
        let (id, other) = (self.pick(), self.pick());
        match self.random.below(60) {
            0..16 => self.remove(id),
            16..22 => self.cut_one_link(id),
            22..25 => self.join(id, other),
            25..27 => {
                let hash = self.batch.node(id).unwrap().hash;
                self.batch.replace_known(format!("twin of {}", id.0), hash).unwrap();
            }
            27 if id != other && self.random.below(3) == 0 => {
                let verdict = [Verdict::Same, Verdict::Different][self.random.below(2)];
                self.batch.mark(name(id), name(other), verdict).unwrap();
            }
            kind => {
                let footage_s = if kind < 46 { 10.0 } else { (2 + self.random.below(20)) as f32 };
                // Half of them hang on the newest, which makes chains.
                let id = if kind % 2 == 0 { id } else { self.live[self.live.len() - 1] };
                let mut near =
                    Vec::from_iter(self.batch.view.scan(LINKS, &id).unwrap().iter().map(|it| it.0.1));
                near.insert(0, id);
                near.truncate(1 + self.random.below(4));
                let new = self.add(footage_s);
                near.into_iter().for_each(|other| self.join(new, other));
            }
        }
    }

    fn settle(&mut self) {
        self.batch.draft.settle(std::mem::take(&mut self.batch.disturbance)).unwrap();
    }
}

#[test]
fn the_stored_clusters_equal_those_made_afresh_after_any_changes() {
    let (store, mut rounds_with_a_crowd) = (Scratch::new(), 0);
    for seed in 0..SEEDS {
        let mut stage = Stage::new(&store, seed);
        for _ in 0..1 + seed % 2 {
            stage.add_crowd(CROWD_NODES + 8, 3 + seed as usize % 3);
        }
        for round in 0..40 {
            (0..1 + seed % 5).for_each(|_| stage.change_anything());
            stage.settle();
            stage
                .batch
                .audit_clusters()
                .unwrap_or_else(|error| panic!("seed {seed}, round {round}: {error}"));
            rounds_with_a_crowd +=
                u64::from(stage.live.iter().any(|&id| stage.batch.seat(id).unwrap().is_core));
        }

        for order in [ClusterOrder::Gain, ClusterOrder::Size] {
            let list = |threshold, top| {
                stage
                    .batch
                    .clusters_with(&ClusterOptions { order, threshold, top, ..Default::default() })
                    .unwrap()
            };
            let all = list(Some(1.0), None);
            assert_eq!(list(None, None), all);
            assert_eq!(list(None, Some(2)), all[..all.len().min(2)]);
            let options = ClusterOptions { order, ..Default::default() };
            let rows = all_pages(&stage.batch, &options, 3).into_iter().filter(|row| row.size > 1);
            assert_eq!(Vec::from_iter(rows.map(|row| row.cluster)), all);
            let spans = |it: &Cluster| stage.batch.spanning_tree(it).unwrap().len() + 1 == it.members.len();
            assert!(all.iter().all(spans));
            let own = stage.batch.cluster_of(&all[0].members[1].item.name, &ClusterOptions::default());
            assert_eq!(own.unwrap().as_ref(), all.first());
        }
    }
    assert!(rounds_with_a_crowd > 10 * SEEDS, "{rounds_with_a_crowd}");
}

#[test]
fn a_change_to_a_crowd_does_not_read_the_rest_of_it() {
    let store = Scratch::new();
    let mut stage = Stage::new(&store, 1);
    let crowd = stage.add_crowd(300, 4);
    // Whatever reads this member's link to a video that never was, fails.
    let far = stage.add(10.0);
    crowd[200..204].iter().for_each(|&other| stage.join(far, other));
    stage.settle();
    let trap = (far, ContentId(9999));
    stage.batch.draft.view.put(LINKS, &trap, &Link::Same { distance: 0.0 }).unwrap();

    let (new, part) = (stage.add(10.0), stage.add(3.0));
    crowd[..4].iter().for_each(|&other| [new, part].into_iter().for_each(|id| stage.join(id, other)));
    stage.settle();
    let heads = BTreeSet::from([new, part, far].map(|id| stage.batch.seat(id).unwrap().head));
    assert_eq!(heads.len(), 1);
    stage.remove(new);
    stage.settle();

    stage.batch.draft.view.remove(LINKS, &trap);
    stage.batch.audit_clusters().unwrap();
}
