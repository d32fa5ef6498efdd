//! Rows as they are read, checked and grouped into sets.

use std::collections::HashMap;
use std::sync::Arc;

use super::error::{Fault, Result, flaw, quoted};
use super::legend::Legend;
use super::limits::{Budget, SET_OVERHEAD_BYTES};
use crate::db::{Metadata, Name, Value};
use crate::points::{Element, Metric, PointSet, Space};

/// A set as it was read from a file.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedSet {
    /// The set's id, in a file that can hold many.
    pub member: Option<String>,
    /// The points in the order of the file, with their times if it has any.
    pub set: PointSet,
    /// The set's class as `label`, if the file gives one.
    pub metadata: Metadata,
    /// What the file says of all its sets.
    pub legend: Arc<Legend>,
}

impl NamedSet {
    /// The name of its file, then `#` and the member's id if it has one.
    pub fn name(&self, file: &Name) -> Name {
        self.member.as_ref().map_or_else(|| file.clone(), |id| file.member(id))
    }
}

/// One point, with whatever else the file says of it.
#[derive(Default)]
pub(super) struct Row<'a> {
    pub(super) point: &'a [f64],
    pub(super) id: Option<&'a str>,
    pub(super) time_s: Option<f64>,
    pub(super) label: Option<&'a str>,
}

#[derive(Default)]
struct Draft {
    id: Option<String>,
    numbers: Vec<f32>,
    times_s: Vec<f64>,
    /// `None` once the rows disagree.
    label: Option<String>,
}

pub(super) struct Collector<'a> {
    /// The space that the sets are for.
    space: Option<&'a Space>,
    /// The smallest type that the file's own fits in.
    pub(super) element: Element,
    pub(super) budget: Budget,
    pub(super) legend: Legend,
    dimension: Option<usize>,
    drafts: Vec<Draft>,
    places: HashMap<String, usize>,
    /// The set of the last row, which is nearly always that of the next.
    current: usize,
}

impl<'a> Collector<'a> {
    pub(super) fn new(space: Option<&'a Space>, budget: Budget) -> Collector<'a> {
        let (legend, drafts, places) = Default::default();
        Collector {
            space,
            element: Element::F32,
            budget,
            legend,
            dimension: None,
            drafts,
            places,
            current: 0,
        }
    }

    /// `column` names the place of a point's number in the file.
    pub(super) fn push(&mut self, row: &Row, column: impl Fn(usize) -> String) -> Result<()> {
        if let Some(at) =
            row.point.iter().position(|x| x.is_nan() || x.abs() > f64::from(PointSet::MAX_MAGNITUDE))
        {
            return Err(match row.point[at] {
                missing if missing.is_nan() => {
                    flaw!("{} is NaN or missing; fill it in, or drop the row", column(at))
                }
                huge => {
                    flaw!("{} is {huge:e}; give numbers within ±{:e}", column(at), PointSet::MAX_MAGNITUDE)
                }
            });
        }
        if row.time_s.is_some_and(f64::is_infinite) {
            return Err(flaw!(
                "the time is no number, clock or ISO date; correct it, or use --ignore-column"
            ));
        }
        self.check_dimension(row.point.len())?;
        self.budget.spend(size_of::<f32>() * row.point.len())?;
        let draft = self.draft_for(row)?;
        draft.numbers.extend(row.point.iter().map(|&number| number as f32));
        draft.times_s.extend(row.time_s);
        draft.label.take_if(|label| Some(label.as_str()) != row.label);
        Ok(())
    }

    fn check_dimension(&mut self, found: usize) -> Result<()> {
        match (*self.dimension.get_or_insert(found), self.space) {
            (first, _) if first != found => Err(flaw!(
                "this point has {found} numbers and the first has {first}; give points of one dimension"
            )),
            (_, Some(space)) if space.dimension != found => Err(flaw!(
                "a point has {found} numbers, and those of the store have {}; choose them with --columns, \
                 or use another store",
                space.dimension
            )),
            (1..=Space::MAX_DIMENSION, _) => Ok(()),
            _ => Err(flaw!("{}", crate::PointsError::Dimension { found })),
        }
    }

    fn draft_for(&mut self, row: &Row) -> Result<&mut Draft> {
        if self.drafts.get(self.current).is_none_or(|draft| draft.id.as_deref() != row.id) {
            let id = row.id.unwrap_or_default();
            self.current = self.places.get(id).copied().unwrap_or(self.drafts.len());
            if self.current == self.drafts.len() {
                check_texts(row)?;
                self.budget.spend(SET_OVERHEAD_BYTES + id.len() + row.label.map_or(0, str::len))?;
                self.places.insert(id.into(), self.current);
                let label = row.label.filter(|label| !label.is_empty()).map(Into::into);
                self.drafts.push(Draft { id: row.id.map(Into::into), label, ..Draft::default() });
            }
        }
        Ok(&mut self.drafts[self.current])
    }

    /// The ids, if each set is one point.
    pub(super) fn ids_of_lone_points(&self) -> Option<Vec<&str>> {
        self.drafts.iter().map(|draft| self.id_if_lone(draft)).collect()
    }

    /// The id of the last of several sets, if that is one point.
    pub(super) fn lone_last_id(&self) -> Option<&str> {
        self.id_if_lone(self.drafts.get(1..)?.last()?)
    }

    fn id_if_lone<'d>(&self, draft: &'d Draft) -> Option<&'d str> {
        draft.id.as_deref().filter(|_| Some(draft.numbers.len()) == self.dimension)
    }

    pub(super) fn are_times_sorted(&self) -> bool {
        self.drafts.iter().all(|draft| draft.times_s.is_sorted())
    }

    /// The points of the first set.
    pub(super) fn first_points(&self) -> impl Iterator<Item = &[f32]> + Clone {
        self.drafts.iter().take(1).flat_map(|draft| draft.numbers.chunks_exact(self.dimension.unwrap_or(1)))
    }

    pub(super) fn finish(mut self) -> Result<Vec<NamedSet>> {
        let dimension = self.dimension.ok_or(Fault::Empty)?;
        let (element, metric) = self.space.map_or((self.element, Metric::L2), |it| (it.element, it.metric));
        if self.legend.coordinates.len() != dimension {
            self.legend.coordinates.clear();
        }
        let legend = Arc::new(self.legend);
        let finish = |Draft { id, mut numbers, times_s, label }| {
            numbers.shrink_to_fit();
            // In a file where other sets have times, those of a set without any are all NaN.
            let is_untimed = times_s.iter().all(|time_s| time_s.is_nan());
            let set = PointSet::from_flat(numbers, dimension)
                .and_then(|set| if is_untimed { Ok(set) } else { set.with_clock_times(&times_s) });
            let set = set.and_then(|set| set.into_element(element, metric)).map_err(|error| match &id {
                Some(id) => flaw!("set {}: {error}", quoted(id)),
                None => flaw!("{error}"),
            })?;
            let metadata =
                label.map(|label| ("label".into(), Value::from_text(&label))).into_iter().collect();
            Ok(NamedSet { member: id, set, metadata, legend: legend.clone() })
        };
        self.drafts.into_iter().map(finish).collect()
    }
}

fn check_texts(row: &Row) -> Result<()> {
    if row.id == Some("") {
        return Err(flaw!("the id is empty; give every row the id of its set"));
    }
    // Two ids that differ only in such letters would become one.
    match [row.id, row.label].into_iter().flatten().find(|text| text.contains(char::REPLACEMENT_CHARACTER)) {
        Some(text) => Err(flaw!("{} is not UTF-8; save the file as UTF-8", quoted(text))),
        None => Ok(()),
    }
}
