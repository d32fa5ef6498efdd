use std::fs;
use std::time::{Duration, UNIX_EPOCH};

use super::{Scratch, remuxed};
use crate::db::{Cluster, ClusterOptions, Keep, KeepReason, Occurrence, Place, Presence, Stamp};
use crate::picture::synthetic::Clip;
use crate::picture::{Region, Video, VideoFacts};

fn cluster(store: &Scratch, options: &ClusterOptions) -> Cluster {
    let mut clusters = store.read().unwrap().clusters_with(options).unwrap();
    assert_eq!(clusters.len(), 1);
    clusters.remove(0)
}

fn kept(store: &Scratch, options: &ClusterOptions) -> (String, KeepReason) {
    let cluster = cluster(store, options);
    (cluster.keep().item.name.to_string(), cluster.reason)
}

#[test]
fn each_merit_counts_before_the_next() {
    let clip = Clip::moving(1, 8.0);
    let (plain, inner) = (clip.video(), Region { left: 0.15, top: 0.15, right: 0.85, bottom: 0.85 });
    let small = Region { left: 0.3, top: 0.1, right: 0.85, bottom: 0.65 };
    let wider = |video: &Video| remuxed(video, 0, |facts| facts.width *= 2);
    let with = |edit: fn(&mut VideoFacts)| remuxed(&plain, 1, edit);
    let cases = [
        (wider(&clip.excerpt(0.0, 5.0).video()), plain.clone(), KeepReason::MostComplete),
        (wider(&clip.cropped(inner).video()), plain.clone(), KeepReason::NotCropped),
        (wider(&clip.inside(&Clip::black(8.0), inner).video()), plain.clone(), KeepReason::NotFramed),
        (wider(&clip.inside(&Clip::moving(2, 8.0), small).video()), plain.clone(), KeepReason::NotInset),
        (wider(&clip.inside(&Clip::still(2, 8.0), small).video()), plain.clone(), KeepReason::NotInset),
        (wider(&with(|facts| facts.codec = "gif".into())), plain.clone(), KeepReason::NotGif),
        (wider(&clip.inside(&Clip::black(8.0), small).video()), plain.clone(), KeepReason::Resolution),
        (
            plain.clone(),
            wider(&wider(&clip.inside(&Clip::black(8.0), inner).video())),
            KeepReason::Resolution,
        ),
        (wider(&with(|facts| facts.size_bytes /= 3)), plain.clone(), KeepReason::BitRate),
        (
            with(|facts| facts.size_bytes *= 30),
            wider(&with(|facts| facts.size_bytes *= 10)),
            KeepReason::Resolution,
        ),
        (clip.faster(0.75).video(), wider(&plain), KeepReason::Resolution),
        (with(|facts| (facts.partial, facts.has_sound) = (true, true)), plain.clone(), KeepReason::Undamaged),
        (
            with(|facts| facts.size_bytes *= 2),
            remuxed(&plain, 2, |it| it.has_sound = true),
            KeepReason::Sound,
        ),
        (plain.clone(), with(|facts| facts.size_bytes *= 2), KeepReason::BitRate),
    ];
    for (lesser, better, reason) in cases {
        let store = Scratch::with(&[("a", &lesser), ("b", &better)]);
        assert_eq!(kept(&store, &ClusterOptions::default()), ("b".into(), reason));
    }
}

#[test]
fn a_common_intro_is_not_more_footage() {
    let (intro, clip) = (Clip::moving(1, 4.0), Clip::moving(2, 8.0));
    let [x, y] = [3, 4].map(|seed| intro.then(&Clip::moving(seed, 4.0)).video());
    let store = Scratch::with(&[("a", &intro.then(&clip).video()), ("b", &clip.video())]);
    assert_eq!(kept(&store, &ClusterOptions::default()), ("a".into(), KeepReason::MostComplete));
    store.add(&[("x", &x), ("y", &y)]);
    assert_eq!(kept(&store, &ClusterOptions::default()), ("b".into(), KeepReason::NoExtras));
}

#[test]
fn the_odd_one_out_does_not_win_on_bit_rate() {
    let clip = Clip::moving(1, 4.0);
    let mirrored = remuxed(&clip.mirrored().video(), 0, |facts| facts.size_bytes *= 2);
    let store = Scratch::with(&[("a", &mirrored), ("b", &clip.video()), ("c", &clip.copy(1).video())]);
    assert_eq!(kept(&store, &ClusterOptions::default()), ("b".into(), KeepReason::Unaltered));
}

#[test]
fn a_persons_latest_choice_wins_unless_it_is_retired() {
    let (video, options) = (Clip::moving(1, 2.0).video(), ClusterOptions::default());
    let store = Scratch::with(&[("a", &video), ("b", &video), ("c", &remuxed(&video, 0, |_| ()))]);
    assert_eq!(kept(&store, &options), ("a".into(), KeepReason::FirstByName));
    for name in ["c", "b"] {
        store.change(|batch| batch.keep(name));
        assert_eq!(kept(&store, &options), (name.into(), KeepReason::Chosen));
    }
    store.change(|batch| batch.set_retired("b", true));
    assert_eq!(kept(&store, &options), ("c".into(), KeepReason::NotRetired));
    store.change(|batch| batch.set_retired("b", false));
    assert_eq!(kept(&store, &options).0, "b");
}

#[test]
fn the_files_on_disk_decide_what_is_kept_and_gained() {
    let (video, store) = (Clip::moving(1, 2.0).video(), Scratch::new());
    let path = |name: &str| store.folder.path().join(name);
    let add = |name: &str, video: &Video| {
        let stamp = Stamp::of(&fs::metadata(path(name)).unwrap());
        let occurrence = Occurrence::new(name).at(Place::new(store.folder.path(), name), stamp);
        store.change(|batch| batch.insert(occurrence, video.clone()));
    };
    let sized = |size_bytes| remuxed(&video, size_bytes, |facts| facts.size_bytes = size_bytes.into());
    for (name, size_bytes) in [("large", 400), ("middle", 200), ("small", 100)] {
        fs::File::create(path(name))
            .unwrap()
            .set_modified(UNIX_EPOCH + Duration::from_secs(size_bytes.into()))
            .unwrap();
        add(name, &sized(size_bytes));
    }
    let outcome = |options: &ClusterOptions| {
        let cluster = cluster(&store, options);
        (cluster.keep().item.name.to_string(), cluster.reason, cluster.gain_bytes())
    };
    let best = ClusterOptions::default();
    assert_eq!(outcome(&best), ("large".into(), KeepReason::BitRate, 300));
    let earliest = ClusterOptions { keep: Keep::Earliest, ..Default::default() };
    assert_eq!(outcome(&earliest), ("small".into(), KeepReason::Earliest, 600));
    let protected = ClusterOptions { protect: vec![path("middle"), path("small")], ..Default::default() };
    assert_eq!(outcome(&protected), ("middle".into(), KeepReason::BitRate, 400));

    #[cfg(unix)]
    {
        fs::hard_link(path("large"), path("link")).unwrap();
        add("link", &sized(400));
        assert_eq!(outcome(&best).2, 300);
        assert!(cluster(&store, &best).members[1].is_link);
        store.change(|batch| batch.remove("link"));
    }

    fs::remove_file(path("large")).unwrap();
    fs::write(path("middle"), "edited").unwrap();
    assert_eq!(outcome(&best), ("small".into(), KeepReason::StillThere, 0));
    let presences: Vec<_> = cluster(&store, &best).members.iter().map(|member| member.presence).collect();
    assert_eq!(presences, [Presence::Present, Presence::Missing, Presence::Changed]);
}

#[test]
fn of_two_mirror_images_the_older_file_is_kept() {
    let (clip, store) = (Clip::moving(1, 3.0), Scratch::new());
    let repost = remuxed(&clip.mirrored().video(), 1, |facts| facts.size_bytes *= 2);
    for (name, video, written_s) in [("repost", repost, 200), ("source", clip.video(), 100)] {
        let file = fs::File::create(store.folder.path().join(name)).unwrap();
        file.set_modified(UNIX_EPOCH + Duration::from_secs(written_s)).unwrap();
        let (place, stamp) = (Place::new(store.folder.path(), name), Stamp::of(&file.metadata().unwrap()));
        store.change(|batch| batch.insert(Occurrence::new(name).at(place, stamp), video));
    }
    assert_eq!(kept(&store, &ClusterOptions::default()), ("source".into(), KeepReason::Earliest));
}

#[test]
fn a_copy_that_beats_a_larger_starved_one_is_not_said_to_be_the_largest() {
    let plain = Clip::moving(1, 8.0).video();
    let sized = |number, width, size_bytes| {
        remuxed(&plain, number, |it| (it.width, it.height, it.size_bytes) = (width, width, size_bytes))
    };
    let (starved, middle, small) = (sized(1, 2000, 40_000), sized(2, 400, 90_000), sized(3, 200, 100_000));
    let store = Scratch::with(&[("a", &starved), ("b", &middle), ("c", &small)]);
    let cluster = cluster(&store, &ClusterOptions::default());
    assert_eq!((cluster.keep().item.name.to_string(), cluster.reason), ("b".into(), KeepReason::NotStarved));
}
