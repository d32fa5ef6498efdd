//! The public way from clusters to the files that can go.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::ptr;
use std::sync::atomic::{AtomicUsize, Ordering};

use rayon::prelude::*;

use super::Withheld;
use super::judge::{Judge, Stop, find, untouched};
use super::keeper::keeper;
use crate::db::{Cluster, Db, Error, Item, Name};
use crate::source::{DecodeError, Extractor};

/// Finds the files that their cluster's kept copy makes needless. It deletes nothing.
///
/// A file is redundant if it has the kept file's very bytes, or if both were decoded again and all of its
/// picture, sound and subtitles were found in the kept file. What decoding showed is remembered in the
/// store, but both files are read and hashed each time before one is called redundant.
///
/// ```no_run
/// # fn run(db: simdb::Db) -> Result<(), Box<dyn std::error::Error>> {
/// let clusters = db.read()?.clusters()?;
/// for file in simdb::RedundancyCheck::new().run(&db, &clusters)?.files {
///     match file.outcome {
///         Ok(path) => println!("{} adds nothing to {}", path.display(), file.kept),
///         Err(reason) => println!("{} stays: {reason}", file.item.name),
///     }
/// }
/// # Ok(()) }
/// ```
#[must_use = "a check does nothing until it is run"]
pub struct RedundancyCheck<'a> {
    extractor: Extractor,
    is_cancelled: Box<dyn Fn() -> bool + Sync + 'a>,
    on_progress: Box<dyn Fn(usize, usize) + Sync + 'a>,
}

/// What a [`RedundancyCheck`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Findings {
    /// Every selected member but the kept ones, in the order of the clusters.
    pub files: Vec<Finding>,
    /// Why the results could not be stored, if so. They hold all the same.
    pub not_remembered: Option<Error>,
}

/// Whether one file is redundant.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Finding {
    /// The file as it was stored.
    pub item: Item,
    /// The file that it was checked against: the copy to keep, or a loose one if that is inside an archive.
    pub kept: Name,
    /// The absolute path of a redundant file, or the first reason that was found to withhold it.
    pub outcome: Result<PathBuf, Withheld>,
}

/// Why a [`RedundancyCheck`] gave no findings.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum RedundancyError {
    /// The store cannot be read, or the caller cancelled.
    #[error(transparent)]
    Db(#[from] Error),
    /// ffmpeg cannot be run.
    #[error(transparent)]
    Decoder(DecodeError),
}

impl Default for RedundancyCheck<'_> {
    fn default() -> Self {
        RedundancyCheck::new()
    }
}

impl<'a> RedundancyCheck<'a> {
    /// A check with the default [`Extractor`].
    pub fn new() -> Self {
        RedundancyCheck {
            extractor: Extractor::new(),
            is_cancelled: Box::new(|| false),
            on_progress: Box::new(|_, _| ()),
        }
    }

    /// Decodes with this extractor's program and time-out.
    pub fn extractor(self, extractor: Extractor) -> Self {
        RedundancyCheck { extractor, ..self }
    }

    /// Ends with [`Error::Cancelled`] soon after this returns true. What was found so far stays remembered.
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Sync + 'a) -> Self {
        RedundancyCheck { is_cancelled: Box::new(is_cancelled), ..self }
    }

    /// Tells how many files are done, and of how many.
    pub fn on_progress(self, on_progress: impl Fn(usize, usize) + Sync + 'a) -> Self {
        RedundancyCheck { on_progress: Box::new(on_progress), ..self }
    }

    /// Checks each selected member of `clusters` against its cluster's copy to keep, on rayon's threads.
    ///
    /// All the redundant files of one run can be deleted together. Those of two runs cannot, if the
    /// runs kept different copies.
    pub fn run(&self, db: &Db, clusters: &[Cluster]) -> Result<Findings, RedundancyError> {
        let keepers: Vec<_> = clusters.iter().map(keeper).collect();
        let kept: Vec<_> = keepers.iter().map(|keeper| find(keeper, Withheld::KeptChanged)).collect();
        let judge = Judge::new(db, &self.extractor, &self.is_cancelled, clusters, &kept);
        let mut copies = Vec::new();
        for ((cluster, keeper), kept) in clusters.iter().zip(keepers).zip(&kept) {
            let selected = cluster.members[1..].iter().filter(|member| member.is_selected);
            copies.extend(selected.map(|member| (member, keeper, kept)));
        }

        (self.on_progress)(0, copies.len());
        let done = AtomicUsize::new(0);
        let judged = copies.par_iter().with_max_len(1).map(|&(member, keeper, kept)| {
            let judged = if ptr::eq(member, keeper) {
                Err(Withheld::StandIn.into())
            } else {
                judge.judge(member, kept)
            };
            (self.on_progress)(done.fetch_add(1, Ordering::Relaxed) + 1, copies.len());
            match judged {
                Ok(files) => Ok(Ok(files)),
                Err(Stop::Withheld(reason)) => Ok(Err(reason)),
                Err(Stop::Failed(error)) => Err(error),
            }
        });
        let judged = judged.collect::<Result<Vec<_>, _>>()?;

        // Hours may have passed since the first files were judged.
        let (mut files, mut listed) = (Vec::new(), BTreeSet::new());
        for (judged, (member, keep, _)) in judged.into_iter().zip(copies) {
            let outcome = judged.and_then(|(copy, kept)| {
                untouched(&copy, kept)?;
                if listed.insert(copy.real_path().to_owned()) { Ok(copy.path) } else { Err(Withheld::Link) }
            });
            files.push(Finding { item: member.item.clone(), kept: keep.item.name.clone(), outcome });
        }
        Ok(Findings { files, not_remembered: judge.not_remembered.into_inner() })
    }
}
