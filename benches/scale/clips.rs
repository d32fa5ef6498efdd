//! Real clips and their edited copies, decoded once.

use std::fs;

use bincode::config::standard;
use bincode::serde::{decode_from_slice, encode_to_vec};
use rayon::prelude::*;
use simdb::{ContentHash, Descriptor, Extractor, PointSet, Video, internals};

use crate::Result;
use crate::generator::{Edit, folder};

pub struct Clip {
    pub video: Video,
    /// Of the whole frame, three a second.
    pub points: PointSet,
    /// The place of its original in the list, which may be its own.
    pub group: usize,
    pub edit: Option<Edit>,
}

/// A line of the list is a path, and for a copy a tab, its original's path, a tab, and `mild` or `hard`.
/// tools/compare_methods.py writes one. Colour descriptors are not meant for hard edits, and get none.
pub fn read(list: &str, descriptor: Descriptor) -> Result<Vec<Clip>> {
    let text = fs::read_to_string(list).map_err(|cause| format!("cannot read {list}: {cause}"))?;
    let is_wanted = |line: &&str| descriptor == Descriptor::Structure || !line.ends_with("\thard");
    let rows: Vec<Vec<&str>> =
        text.lines().filter(is_wanted).map(|line| line.split('\t').collect()).collect();
    let clip = |row: &Vec<&str>| -> Result<Clip> {
        let (original, edit) = match row[..] {
            [path] => (path, None),
            [_, original, "mild"] => (original, Some(Edit::Mild)),
            [_, original, "hard"] => (original, Some(Edit::Hard)),
            _ => return Err(format!("{list}: {row:?} is not a path, or two paths and mild or hard").into()),
        };
        let group = rows.iter().position(|row| row[..] == [original]);
        let group = group.ok_or_else(|| format!("{list}: give {original} a line of its own"))?;
        let video = decoded(row[0], descriptor)?;
        Ok(Clip { points: points_of(&video), video, group, edit })
    };
    rows.par_iter().map(clip).collect()
}

pub fn points_of(video: &Video) -> PointSet {
    internals::frame_points(video).expect("a video has a point")
}

fn decoded(path: &str, descriptor: Descriptor) -> Result<Video> {
    let bytes = fs::read(path).map_err(|cause| format!("cannot read {path}: {cause}"))?;
    let cache = folder()?.join("decoded").join(descriptor.space().tag);
    let kept = cache.join(ContentHash::of(&bytes).to_string());
    if let Some((video, _)) = fs::read(&kept).ok().and_then(|it| decode_from_slice(&it, standard()).ok()) {
        return Ok(video);
    }
    let video = Extractor::new().descriptor(descriptor).threads(1).from_path(path);
    let video = video.map_err(|cause| format!("{path}: {cause}"))?;
    fs::create_dir_all(cache)?;
    fs::write(kept, encode_to_vec(&video, standard())?)?;
    Ok(video)
}
