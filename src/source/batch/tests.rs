use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::*;
use crate::{Descriptor, PointSet};

/// Makes each file from the ffmpeg options that go with its name, and hashes it.
fn clips(folder: &Path, recipes: &[(&str, &str)]) -> Vec<(PathBuf, ContentHash)> {
    let clip = |&(name, options): &(&str, &str)| {
        let path = folder.join(name);
        let mut ffmpeg = Command::new("ffmpeg");
        assert!(
            ffmpeg
                .args("-v error -f lavfi -i".split(' ').chain(options.split(' ')))
                .arg(&path)
                .status()
                .unwrap()
                .success()
        );
        let hash = ContentHash::of(&fs::read(&path).unwrap());
        (path, hash)
    };
    recipes.iter().map(clip).collect()
}

fn assert_same_as_alone(files: &[(PathBuf, ContentHash)], descriptor: Descriptor) {
    let extractor = Extractor::new().descriptor(descriptor);
    let told_bytes = Cell::new(0);
    let results = extractor.from_files(files, &|| false, &|bytes| told_bytes.set(told_bytes.get() + bytes));
    assert_eq!(results.len(), files.len());
    let summary = |result: Result<Video, DecodeError>| {
        result
            .map(|video| {
                (
                    video.facts().clone(),
                    ContentHash::of(video.thumbnails()),
                    video.histograms().map(PointSet::hash),
                )
            })
            .map_err(|error| error.to_string())
    };
    for ((path, _), result) in files.iter().zip(results) {
        assert_eq!(summary(result), summary(extractor.from_path(path)), "{}", path.display());
    }
    let total_bytes: u64 = files.iter().flat_map(|(path, _)| fs::metadata(path)).map(|file| file.len()).sum();
    assert_eq!(told_bytes.get(), total_bytes);
}

const GOOD: &[(&str, &str)] = &[
    ("ntsc.mp4", "testsrc2=s=160x120:r=30000/1001:d=2 -c:v mpeg4 -bf 2"),
    ("sound.mkv", "testsrc=s=96x160:d=1.3 -f lavfi -i sine=d=2 -c:v mpeg4 -bf 2 -c:a mp2"),
    ("slides.mp4", "testsrc2=s=160x120:r=1:d=5 -c:v mpeg4 -bf 2"),
    ("blink.gif", "testsrc2=s=64x64:r=25:d=0.08"),
    ("still.png", "testsrc2=s=64x64 -frames:v 1"),
    ("stream.ts", "testsrc2=s=160x120:d=1 -bf 2"),
    ("program.mpg", "testsrc=s=160x120:d=1"),
    ("unknown.m4v", "testsrc=s=160x120:d=1 -c:v mpeg4 -f m4v"),
    ("old.avi", "testsrc2=s=160x120:r=30:d=1 -bf 2"),
];

#[test]
fn a_batch_gives_what_each_file_gives_alone() {
    let folder = tempfile::tempdir().unwrap();
    let files = clips(folder.path(), GOOD);
    assert_same_as_alone(&files, Descriptor::Structure);
    assert_same_as_alone(&files, Descriptor::Hsv712);
    assert_same_as_alone(&files[..5], Descriptor::Rgb32);
}

#[test]
fn bad_files_do_not_harm_their_neighbours() {
    let folder = tempfile::tempdir().unwrap();
    let bad =
        [("song.m4a", "sine=d=1"), ("cut.mkv", "testsrc2=d=2 -c:v mpeg4"), ("gone.avi", "testsrc2=d=0.1")];
    let mut files = clips(folder.path(), &[&GOOD[..2], &bad, &GOOD[2..6]].concat());
    let whole = fs::read(&files[3].0).unwrap();
    fs::write(&files[3].0, &whole[..whole.len() / 2]).unwrap();
    files[3].1 = ContentHash::of(&whole[..whole.len() / 2]);
    fs::remove_file(&files[4].0).unwrap();
    assert_same_as_alone(&files, Descriptor::Structure);
}

#[test]
fn stretches_of_one_file_give_what_loose_files_give_and_nothing_of_their_neighbours() {
    let folder = tempfile::tempdir().unwrap();
    // Streams play on into whatever follows them, so a range that leaked would come out longer.
    let files = clips(folder.path(), &[GOOD, &[("next.ts", "testsrc=s=160x120:d=2")]].concat());
    let order = [0, 1, 2, 3, 4, 5, 9, 5, 6, 6, 7, 8];
    let (mut archive, mut ranges) = (b"header".to_vec(), Vec::new());
    for n in order {
        let start = archive.len() as u64;
        archive.extend(fs::read(&files[n].0).unwrap());
        ranges.push((start..archive.len() as u64, files[n].1));
    }
    let path = folder.path().join("a,b:c.tar");
    fs::write(&path, &archive).unwrap();
    let decode = |files: Vec<(Bytes, ContentHash)>| {
        let videos = Extractor::new().from_files(&files, &|| false, &|_| ()).into_iter().map(Result::unwrap);
        Vec::from_iter(videos.map(|video| (video.facts().clone(), ContentHash::of(video.thumbnails()))))
    };
    let loose = decode(order.map(|n| (files[n].0.clone().into(), files[n].1)).into());
    for archive in [Bytes::from(path), Bytes::holding(&archive).unwrap()] {
        let members = ranges.iter().map(|(range, hash)| (archive.slice(range.clone()), *hash));
        assert_eq!(decode(members.collect()), loose);
    }
}

#[test]
fn cancelling_ends_every_file() {
    let folder = tempfile::tempdir().unwrap();
    let has_started = Cell::new(false);
    let files = clips(folder.path(), &GOOD[..2]);
    let results = Extractor::new().from_files(&files, &|| has_started.replace(true), &|_| ());
    assert!(matches!(results[..], [Err(DecodeError::Cancelled), Err(DecodeError::Cancelled)]));
}

#[cfg(unix)]
#[test]
fn a_hang_is_traced_to_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("ffmpeg");
    // Written by another process: a file that any thread of this one has open for writing cannot be run.
    let write = r#"printf '#!/bin/sh\ncase "$*" in *sound.mkv*) exec sleep 600;; esac\nexec ffmpeg "$@"\n' >"$0"; chmod +x "$0""#;
    assert!(Command::new("sh").args(["-c", write]).arg(&script).status().unwrap().success());
    let extractor = Extractor::new().ffmpeg(script).timeout(std::time::Duration::from_secs(8));
    let results = extractor.from_files(&clips(folder.path(), &GOOD[..3]), &|| false, &|_| ());
    assert!(matches!(results[..], [Ok(_), Err(DecodeError::TimedOut(_)), Ok(_)]), "{results:?}");
}

#[test]
fn batches_cover_all_files_and_leave_large_ones_alone() {
    let sizes = [vec![1000; 70], vec![u64::MAX, MAX_BATCH_BYTES, 1]].concat();
    let batches = batches(sizes.iter().copied());
    assert!(batches.iter().cloned().flatten().eq(0..sizes.len()));
    assert!(batches.iter().all(|batch| batch.len() <= MAX_BATCH_FILES));
    assert!(batches.ends_with(&[70..71, 71..72, 72..73]));
}
