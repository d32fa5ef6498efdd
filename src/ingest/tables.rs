//! Files of point sets as inputs, and the space that they call for.

use std::sync::Arc;

use super::finding::{Finding, Harvest, Part};
use super::input::{Input, has_stamp, stamp_of};
use super::progress::Monitor;
use super::reader::Parse;
use super::target::Target;
use crate::db::{Cause, Content, Error, Refusal, Result, Stamp};
use crate::picture::Descriptor;
use crate::points::{Element, Metric, PointSet, Space};
use crate::source::is_surely_video;
use crate::table::{Legend, NamedSet, SetReader};

/// A video can have a few tables beside it. Among more than this for each, it is the video that is the stray.
const MAX_SIDECARS: usize = 10;

/// A shard of videos shows one long before this, and a large archive of tables is not read to its end.
const ARCHIVE_GLANCE_BYTES: u64 = 64 << 20;

/// The dimension of a folder is the commonest among its first files, up to this many files or bytes.
const SAMPLE_FILES: usize = 16;
const SAMPLE_BYTES: u64 = 16 << 20;

/// What the caller has said about point sets.
#[derive(Default, PartialEq)]
pub(super) struct Tables {
    pub(super) reader: SetReader,
    pub(super) metric: Option<Metric>,
    pub(super) element: Option<Element>,
    pub(super) tag: Option<String>,
}

impl Tables {
    /// Whether files may now give other sets than they did, so that their stamps settle nothing.
    pub(super) fn has_own_reader(&self) -> bool {
        self.reader != SetReader::new()
    }

    /// The way to read the inputs if they are tables, in which case this also settles the target's space.
    pub(super) fn choose(
        &self,
        inputs: &mut [Input],
        target: &mut Target,
        monitor: &Monitor,
    ) -> Result<Option<Parse>> {
        let is_told = *self != Tables::default();
        let space = match target.space.clone() {
            Some(space) if !is_told && Descriptor::of(&space).is_some() => return Ok(None),
            Some(space) => Some(space),
            None if !is_told && has_videos(inputs, monitor) => return Ok(None),
            None => match self.sample(inputs, monitor) {
                (None, false) if !is_told => return Ok(None),
                // With no table to store, a search to the end of each archive delays nothing.
                (None, true)
                    if !is_told && inputs.iter().any(|it| is_video_archive(it, u64::MAX, monitor)) =>
                {
                    return Ok(None);
                }
                (space, _) => space,
            },
        };
        if let Some(space) = space {
            target.require(self.told(space))?;
        }
        if let Some(store) = target.space.clone().filter(|space| Descriptor::of(space).is_some()) {
            return Err(Error::WrongSpace { store, given: "a table of points".into() });
        }
        let reader = target.space.clone().into_iter().fold(self.reader.clone(), SetReader::space);
        for input in inputs {
            // What was sampled need not be read again, unless it has to be converted or refused.
            input
                .settled
                .take_if(|finding| first_set(finding).is_some_and(|set| !fits(set, target.space.as_ref())));
        }
        let reader = TableReader { reader, has_space: target.space.is_some() };
        Ok(Some(Box::new(move |input| reader.read(input).0)))
    }

    fn told(&self, space: Space) -> Space {
        Space {
            dimension: space.dimension,
            element: self.element.unwrap_or(space.element),
            metric: self.metric.unwrap_or(space.metric),
            tag: self.tag.clone().unwrap_or(space.tag),
        }
    }

    /// The space of the first tables that can be read, and whether any that cannot is meant as a table.
    fn sample(&self, inputs: &mut [Input], monitor: &Monitor) -> (Option<Space>, bool) {
        let reader = TableReader { reader: self.reader.clone(), has_space: true };
        let (mut shapes, mut sampled_bytes, mut has_flawed) = (Vec::new(), 0, false);
        for input in
            inputs.iter_mut().filter(|input| input.settled.is_none()).take_while(|_| !monitor.should_stop())
        {
            let (finding, legend) = reader.read(input);
            let Some(set) = first_set(&finding) else {
                let is_flawed =
                    matches!(finding, Finding::Read(_, Err(refusal)) if refusal.cause != Cause::OtherKind);
                has_flawed |= match SetReader::recognizes(&input.path) {
                    true => is_flawed || input.is_named(),
                    false => SetReader::is_called_table(&input.path),
                };
                continue;
            };
            shapes.push((set.dimension(), set.element(), legend));
            sampled_bytes += input.unread_bytes;
            input.settled = Some(finding);
            if input.is_named() || shapes.len() >= SAMPLE_FILES || sampled_bytes >= SAMPLE_BYTES {
                break;
            }
        }
        let alike = |dimension| shapes.iter().filter(move |shape| shape.0 == dimension);
        let commonest = shapes.iter().rev().max_by_key(|shape| alike(shape.0).count());
        let space = commonest.map(|&(dimension, element, _)| {
            let element =
                if alike(dimension).all(|shape| shape.1 == element) { element } else { Element::F32 };
            let exported =
                alike(dimension).find_map(|(.., legend)| Some((legend.metric?, legend.tag.clone())));
            let (metric, tag) = exported.unwrap_or((Metric::L2, String::new()));
            Space { dimension, element, metric, tag }
        });
        (space, has_flawed)
    }
}

/// Whether there is an archive of videos; or loose ones, and no more tables than might lie beside them.
fn has_videos(inputs: &[Input], monitor: &Monitor) -> bool {
    let (mut videos, mut tables) = (0, 0);
    for input in inputs.iter().take_while(|_| !monitor.should_stop()) {
        // An archive comes first, since a plain WARC can pass for text.
        if is_video_archive(input, ARCHIVE_GLANCE_BYTES, monitor) {
            return true;
        }
        if SetReader::recognizes(&input.path) {
            tables += 1;
        } else if is_surely_video(&input.path) {
            videos += 1;
        }
        if videos * MAX_SIDECARS >= inputs.len() {
            return true;
        }
    }
    videos > 0 && videos * MAX_SIDECARS >= tables
}

#[cfg(feature = "archives")]
fn is_video_archive(input: &Input, max_bytes: u64, monitor: &Monitor) -> bool {
    super::archives::holds_video(&input.path, max_bytes, &|| monitor.should_stop())
}

#[cfg(not(feature = "archives"))]
fn is_video_archive(_: &Input, _: u64, _: &Monitor) -> bool {
    false
}

fn first_set(finding: &Finding) -> Option<&PointSet> {
    let Finding::Read(_, Ok(harvest)) = finding else { return None };
    match &harvest.parts.first()?.content {
        Content::Points(set) => Some(set),
        Content::Video(_) => None,
    }
}

fn fits(set: &PointSet, space: Option<&Space>) -> bool {
    space.is_some_and(|space| (space.dimension, space.element) == (set.dimension(), set.element()))
}

/// Reads the inputs of one run.
struct TableReader {
    reader: SetReader,
    /// False if no input could be read when the run began, so that there is no store to put one in.
    has_space: bool,
}

impl TableReader {
    fn read(&self, input: &Input) -> (Finding, Arc<Legend>) {
        let stamp = match stamp_of(&input.path) {
            Ok(stamp) => stamp,
            Err(cause) => return (Finding::Unread(cause.into()), Arc::default()),
        };
        let sets = self.sets(input, stamp);
        let legend = sets.iter().flatten().next().map(|set| set.legend.clone()).unwrap_or_default();
        let part = |NamedSet { member, set, metadata, .. }| Part { member, content: set.into(), metadata };
        let reading = sets.map(|sets| {
            let parts = sets.into_iter().map(part).collect();
            Arc::new(Harvest { parts, coordinates: legend.coordinates.clone(), claim: None })
        });
        (Finding::Read(stamp, reading), legend)
    }

    fn sets(&self, input: &Input, stamp: Stamp) -> Result<Vec<NamedSet>, Refusal> {
        if !input.is_named() && !SetReader::recognizes(&input.path) {
            return Err(Refusal::new(Cause::OtherKind, "not a table or an array of points"));
        }
        match self.reader.read(&input.path) {
            Err(error) => Err(Refusal::new(error.cause(), error.reason())),
            Ok(_) if !has_stamp(&input.path, stamp) || !self.has_space => Err(Refusal::changed_meanwhile()),
            Ok(sets) => Ok(sets),
        }
    }
}
