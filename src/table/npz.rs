//! An `.npz` file: an array of points, and beside it arrays of their ids and times.

use std::fs::File;
use std::io::{BufReader, Read};

use zip::ZipArchive;

use super::array::Array;
use super::collector::{Collector, Row};
use super::error::{Fault, Result, flaw, quoted};
use super::legend::{LEGEND_KEY, Legend};
use super::limits::Budget;
use super::{SetReader, npy};

/// The first of each is the name in Meta's video similarity challenge.
const POINTS: &[&str] = &["features", "points", "embeddings"];
const IDS: &[&str] = &["video_ids", "ids", "id", "names"];
const TIMES: &[&str] = &["timestamps", "times", "time"];
const LABELS: &[&str] = &["labels"];

pub(super) fn read(file: File, options: &SetReader, sets: &mut Collector) -> Result<()> {
    let zip = ZipArchive::new(BufReader::new(file)).map_err(Fault::damaged)?;
    let mut archive = Archive { zip, budget: sets.budget, ignored: &options.ignored_columns };
    let names = archive.names();
    let only = names.first().filter(|_| names.len() == 1);
    let points = archive.array(options.columns.first().or(only), POINTS)?.ok_or_else(|| {
        flaw!(
            "none of the arrays {} is called `features`; name the points with --columns",
            quoted(&names.join(", "))
        )
    })?;
    npy::width(&points)?;
    let rows = &points.shape[..(points.shape.len() - 1).max(1)];
    // An id or a label is for a row, or for a whole set of an array of three axes.
    let mut texts = |told, usual| {
        let array = archive.array(told, usual)?.filter(|_| only.is_none());
        array.map(|array| fitted(array, usual, &[&rows[..1]]).map(Texts::new)).transpose()
    };
    let (mut ids, mut labels) = (texts(options.id_column.as_ref(), IDS)?, texts(None, LABELS)?);
    let times = archive.array(options.time_column.as_ref(), TIMES)?.filter(|_| only.is_none());
    let shapes = [rows, &[rows, &[1]].concat(), &[rows, &[2]].concat()];
    let times = times.map(|times| fitted(times, TIMES, &shapes)).transpose()?;

    if let Some(legend) = archive.array(None, &[LEGEND_KEY])? {
        sets.legend = Legend::parse(&legend.text(&[])?)?;
    }
    sets.element = points.element();
    let mut span_s = Vec::new();
    npy::for_each_row(&points, |index, point| {
        let number = npy::set_number(index);
        let id = ids.as_mut().map(|ids| ids.at(index[0])).transpose()?.or(number.as_deref());
        let label = labels.as_mut().map(|labels| labels.at(index[0])).transpose()?;
        // Of a start and an end, the start is the point's time.
        span_s.clear();
        times.iter().try_for_each(|times| times.numbers(index, &mut span_s))?;
        sets.push(&Row { point, id, time_s: span_s.first().copied(), label }, npy::number)
    })
}

fn fitted(array: Array, usual: &[&str], shapes: &[&[usize]]) -> Result<Array> {
    if shapes.contains(&&array.shape[..]) {
        return Ok(array);
    }
    Err(flaw!(
        "the {} have the shape {:?} and the points need {:?}; give one for each row, or use --ignore-column",
        usual[0],
        array.shape,
        shapes[0]
    ))
}

struct Archive<'a> {
    zip: ZipArchive<BufReader<File>>,
    budget: Budget,
    ignored: &'a [String],
}

impl Archive<'_> {
    fn names(&self) -> Vec<String> {
        let names =
            self.zip.file_names().filter_map(|name| Some(name.ok()?.strip_suffix(".npy")?.to_owned()));
        names.filter(|name| !self.ignored.contains(name)).collect()
    }

    /// The array that was asked for, or else the first that has a usual name.
    fn array(&mut self, told: Option<&String>, usual: &[&str]) -> Result<Option<Array>> {
        let names = self.names();
        let usual = usual.iter().copied().find(|usual| names.iter().any(|name| name == usual));
        let Some(name) = told.map(String::as_str).or(usual) else { return Ok(None) };
        if !names.iter().any(|known| known == name) {
            return Err(flaw!(
                "there is no array {}; give one of {}",
                quoted(name),
                quoted(&names.join(", "))
            ));
        }
        let member = self.zip.by_name(&format!("{name}.npy")).map_err(Fault::damaged)?;
        let mut bytes = Vec::new();
        member.take(self.budget.left_bytes + 1).read_to_end(&mut bytes).map_err(Fault::damaged)?;
        self.budget.spend(bytes.len())?;
        Array::parse(bytes).map(Some).map_err(|fault| fault.at(format_args!("array {}", quoted(name))))
    }
}

/// An array of ids or labels, which come in runs and are converted once a run.
struct Texts {
    array: Array,
    last: Option<(usize, String)>,
}

impl Texts {
    fn new(array: Array) -> Texts {
        Texts { array, last: None }
    }

    fn at(&mut self, row: usize) -> Result<&str> {
        let last = self.last.take().filter(|(last, _)| self.array.item(&[*last]) == self.array.item(&[row]));
        let last = last.map_or_else(|| self.array.text(&[row]).map(|text| (row, text)), Ok)?;
        Ok(&self.last.insert(last).1)
    }
}
