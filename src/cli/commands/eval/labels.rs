//! Which label each stored item has: from a file, or from its metadata.

use std::collections::BTreeMap;
use std::path::Path;

use crate::cli::arguments::{all_names, item_name};
use crate::cli::exit::Result;
use crate::present::text;
use crate::{Name, Snapshot};

pub type Labels = BTreeMap<Name, String>;

/// What programs write for a label that is not known. `NA` and `none` can be classes.
const MISSING: [&str; 7] = ["", "#N/A", "<NA>", "N/A", "n/a", "NaN", "nan"];

/// The count of items whose label no other has.
pub fn lone_count(labels: &Labels) -> usize {
    let mut counts = BTreeMap::new();
    labels.values().for_each(|label| *counts.entry(label).or_insert(0) += 1);
    counts.into_values().filter(|&count| count == 1).count()
}

/// The metadata `label`, which ingest takes from a UEA file or from a table's column of that name.
pub fn from_metadata(snapshot: &Snapshot) -> Result<Labels> {
    let mut labels = Labels::new();
    for item in snapshot.items() {
        let item = item?;
        labels.extend(item.metadata.get("label").map(|label| (item.name, label.to_string())));
    }
    if labels.is_empty() {
        return Err("no item has the metadata `label`; give --labels FILE, a CSV of name,label".into());
    }
    Ok(labels)
}

/// Reads a table with the columns `name` and `label`. A row with a missing label is left out.
pub fn from_file(path: &Path, snapshot: &Snapshot) -> Result<Labels> {
    let fail = |cause: String| text::plain(format_args!("{}: {cause}", path.display()));
    let bytes = std::fs::read(path).map_err(|cause| fail(cause.to_string()))?;
    let (content, ..) = encoding_rs::UTF_8.decode(&bytes);
    let rows = [b',', b';', b'\t'].into_iter().find_map(|delimiter| rows(&content, delimiter));
    let rows = rows.ok_or_else(|| fail("no row names the columns; start with the line name,label".into()))?;

    let (finder, mut labels) = (Finder::new(snapshot, path)?, Labels::new());
    for Row { line, name, label } in rows.map_err(fail)? {
        let name = finder.find(&name).map_err(|cause| fail(format!("line {line}: {cause}")))?;
        if let Some(other) = labels.insert(name.clone(), label.clone()).filter(|other| *other != label) {
            return Err(fail(format!("line {line}: {name} is both {other:?} and {label:?}; keep one")).into());
        }
    }
    Ok(labels)
}

struct Row {
    line: u64,
    name: String,
    label: String,
}

/// `None` if, with this delimiter, no row is the header.
fn rows(content: &str, delimiter: u8) -> Option<std::result::Result<Vec<Row>, String>> {
    let mut reader = csv::ReaderBuilder::new();
    reader.delimiter(delimiter).has_headers(false).flexible(true).trim(csv::Trim::All);
    // Text in memory, with rows of any length, gives the reader nothing to fail on.
    let mut records = reader.from_reader(content.as_bytes()).into_records().flatten();
    let (width, name, label) = records.find_map(|record| {
        let column = |title: &str| record.iter().position(|cell| cell.eq_ignore_ascii_case(title));
        Some((record.len(), column("name")?, column("label")?))
    })?;
    let row = |record: csv::StringRecord| {
        let line = record.position().map_or(0, csv::Position::line);
        if record.iter().skip(width).any(|cell| !cell.is_empty()) {
            return Some(Err(format!(
                "line {line}: it has more cells than the header; put its name in quotes"
            )));
        }
        let (name, label) = (record.get(name)?, record.get(label).filter(|it| !MISSING.contains(it))?);
        // Two labels that differ only in such letters would become one.
        if label.contains(char::REPLACEMENT_CHARACTER) {
            return Some(Err(format!("line {line}: the label is not UTF-8; save the file as UTF-8")));
        }
        Some(Ok(Row { line, name: name.into(), label: label.into() }))
    };
    Some(records.filter_map(row).collect())
}

/// Finds the item that a row means.
struct Finder<'a> {
    snapshot: &'a Snapshot,
    folder: &'a Path,
    /// The items by the last part of their names.
    by_last_part: BTreeMap<String, Vec<Name>>,
}

impl<'a> Finder<'a> {
    fn new(snapshot: &'a Snapshot, file: &'a Path) -> Result<Finder<'a>> {
        let mut by_last_part: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for name in all_names::<Vec<_>>(snapshot)? {
            by_last_part.entry(last_part(&name.to_string()).into()).or_default().push(name);
        }
        Ok(Finder { snapshot, folder: file.parent().unwrap_or(file), by_last_part })
    }

    /// By its name, by a path from the file's folder or from here, or else by how just one name ends.
    fn find(&self, given: &str) -> Result<Name> {
        if self.snapshot.item(given)?.is_some() {
            return Ok(given.into());
        }
        for path in [&self.folder.join(given), Path::new(given)] {
            match item_name(self.snapshot, path) {
                Err(crate::Error::UnknownName(_)) => {}
                found => return Ok(found?),
            }
        }
        let ends_so =
            |name: &&Name| name.to_string().strip_suffix(given).is_some_and(|it| it.ends_with(PARTINGS));
        let mut fitting = self.by_last_part.get(last_part(given)).into_iter().flatten().filter(ends_so);
        match (fitting.next(), fitting.next()) {
            (Some(name), None) => Ok(name.clone()),
            (Some(a), Some(b)) => Err(format!("{given} could be {a} or {b}; give more of its path").into()),
            (None, _) => Err(crate::Error::UnknownName(given.into()).into()),
        }
    }
}

const PARTINGS: [char; 3] = ['/', std::path::MAIN_SEPARATOR, '#'];

fn last_part(name: &str) -> &str {
    name.rsplit(PARTINGS).next().unwrap_or(name)
}
