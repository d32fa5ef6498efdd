//! More videos share some footage than an insertion looks for matches.

use std::ops::Range;

use super::{Scratch, matching, remuxed};
use crate::index::{CROWD_LINKS, LINKS_PER_ITEM};
use crate::picture::Video;
use crate::picture::synthetic::Clip;

const CROWD: u32 = LINKS_PER_ITEM as u32 + 4;

impl Scratch {
    /// Stores files that differ only in their bytes, named by `stem` and a number.
    fn add_copies(&self, stem: &str, video: &Video, numbers: Range<u32>) {
        let copy = |number| (format!("{stem}{number}"), remuxed(video, number, |_| ()));
        self.change(|batch| numbers.map(copy).try_for_each(|(name, video)| batch.insert(name, video)));
    }

    fn cluster_sizes(&self) -> Vec<usize> {
        self.clusters().iter().map(|names| names.split(' ').count()).collect()
    }
}

/// A copy that gets fewer votes than the same footage in another video does.
fn worn(clip: &Clip) -> Video {
    clip.mixed(&Clip::moving(99, 0.0), 0.15).video()
}

#[test]
fn copies_stay_together_when_those_that_linked_them_are_removed() {
    let store = Scratch::new();
    store.add_copies("", &Clip::moving(1, 2.0).video(), 0..2 * CROWD);
    let mut batch = store.write().unwrap();
    (0..CROWD).for_each(|number| batch.remove(number.to_string()).unwrap());
    batch.commit_deferred().unwrap();
    assert_eq!(store.read().unwrap().info().unwrap().pending, CROWD_LINKS as u64);

    store.maintain().unwrap();
    assert_eq!(store.cluster_sizes(), [CROWD as usize]);
    assert_eq!(store.read().unwrap().info().unwrap().pending, 0);
}

#[test]
fn copies_of_a_clip_find_each_other_among_its_compilations() {
    let (clip, store) = (Clip::moving(1, 3.0), Scratch::new());
    for seed in 0..CROWD {
        store.add(&[(&seed.to_string(), &Clip::moving(10 + seed, 2.0).then(&clip).video())]);
    }
    store.add(&[("worn", &worn(&clip)), ("clip", &clip.video())]);
    assert_eq!(store.clusters(), ["clip worn"]);
    let hits = store.read().unwrap().search(&clip.copy(1).video()).run().unwrap();
    assert_eq!(matching(&hits).len(), CROWD as usize + 2);
}

#[test]
fn many_copies_of_one_episode_do_not_hide_that_its_intro_is_common() {
    let (intro, store) = (Clip::moving(1, 20.0), Scratch::new());
    let [a, b, c] = [2, 3, 4].map(|seed| intro.then(&Clip::moving(seed, 2.0)).video());
    store.add_copies("a", &a, 0..CROWD);
    store.add(&[("b", &b), ("c", &c)]);
    assert_eq!(store.cluster_sizes(), [CROWD as usize]);
    assert!(store.read().unwrap().search_item("b").run().unwrap().is_empty());
    assert_eq!(store.read().unwrap().common_footage().unwrap()[0].videos, CROWD as usize + 2);
}

#[test]
fn a_copy_is_found_behind_an_intro_and_an_end_card_that_are_most_of_each_video() {
    let (intro, card) = (Clip::moving(1, 14.0), Clip::moving(2, 6.0));
    let episode = |seed: u32| intro.then(&Clip::moving(10 + seed, 2.0)).then(&card);
    let mut videos: Vec<_> = (0..CROWD).map(|seed| (seed.to_string(), episode(seed).video())).collect();
    videos.insert(18, ("worn".into(), worn(&episode(19))));
    for _ in 0..2 {
        let store = Scratch::new();
        store.change(|batch| videos.iter().try_for_each(|(name, video)| batch.insert(name, video.clone())));
        assert_eq!(store.clusters(), ["19 worn"]);
        let snapshot = store.read().unwrap();
        assert_eq!(matching(&snapshot.search_item("19").top(1).run().unwrap()), ["worn"]);
        let counts: Vec<_> = snapshot.common_footage().unwrap().iter().map(|it| it.videos).collect();
        assert_eq!(counts, [videos.len(); 2]);
        videos.reverse();
    }
}

#[test]
fn a_compilation_joins_no_sources_in_any_order() {
    let (a, b) = (Clip::moving(1, 5.0), Clip::moving(2, 3.0));
    let videos = [("a", a.video()), ("b", b.video()), ("both", a.then(&b).video())];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let store = Scratch::new();
        order.iter().for_each(|&place| store.add(&[(videos[place].0, &videos[place].1)]));
        assert_eq!(store.clusters(), ["a both"], "{order:?}");
    }
}
