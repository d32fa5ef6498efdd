//! The usual names of columns that hold no coordinates.

/// Besides these, any name that ends in `_id` or `_ids`.
const ID_NAMES: &[&str] = &[
    "case",
    "clip",
    "file",
    "file_name",
    "filename",
    "gesture",
    "id",
    "ids",
    "instance",
    "item",
    "name",
    "path",
    "recording",
    "sequence",
    "series",
    "set",
    "stroke",
    "trace",
    "track",
    "trajectory",
    "trial",
    "video",
];
const TIME_NAMES: &[&str] = &[
    "date",
    "date_time",
    "datetime",
    "elapsed",
    "seconds_elapsed",
    "t",
    "time",
    "time_stamp",
    "times",
    "timestamp",
    "timestamps",
    "ts",
];
/// A unit may follow the name of a time, or be all of it, with this many to the second.
const TIME_UNITS: &[(&str, f64)] = &[
    ("h", 1.0 / 3600.0),
    ("min", 1.0 / 60.0),
    ("s", 1.0),
    ("sec", 1.0),
    ("secs", 1.0),
    ("seconds", 1.0),
    ("ms", 1e3),
    ("millis", 1e3),
    ("us", 1e6),
    ("µs", 1e6),
    ("ns", 1e9),
];
/// These number the rows. So does each of them before `_id`, `_idx`, `_index`, `_no` or `_number`.
const INDEX_NAMES: &[&str] =
    &["frame", "idx", "index", "level_0", "no", "nr", "point", "row", "sample", "step", "timestep"];
const LABEL_NAMES: &[&str] = &["category", "class", "class_id", "label", "label_id", "labels", "target"];

const NOTE_NAMES: &[&str] = &["comment", "comments", "description", "note", "notes", "remark", "remarks"];

/// What a spreadsheet's last row is called if it sums up the others.
const SUMMARIES: &[&str] = &["average", "grand_total", "mean", "sum", "total", "totals"];

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Role {
    Coordinate,
    Id,
    Time,
    Label,
    Unused,
}

pub(super) fn is_for_notes(name: &str) -> bool {
    NOTE_NAMES.contains(&&*simplified(name))
}

/// Whether a name has the word `id` last, which no measurement's has.
pub(super) fn is_id(name: &str) -> bool {
    matches!(simplified(name).rsplit('_').next(), Some("id" | "ids"))
}

pub(super) fn is_summary(id: &str) -> bool {
    SUMMARIES.contains(&&*simplified(id))
}

/// Whether a cell is a name that only a header has.
pub(super) fn is_usual_name(cell: &str) -> bool {
    role_by_name(cell).is_some()
}

pub(super) fn role_by_name(name: &str) -> Option<Role> {
    let name = &*simplified(name);
    let (stem, ending) = name.rsplit_once('_').unwrap_or((name, ""));
    let is_numbering = ["id", "idx", "index", "no", "num", "number"].contains(&ending);
    // A `sample_id` tells sets apart, where a `sample` counts readings.
    let is_index =
        INDEX_NAMES.contains(&name) || (is_numbering && INDEX_NAMES.contains(&stem) && name != "sample_id");
    if is_index || stem == "unnamed" || stem == "index_level" {
        Some(Role::Unused)
    } else if LABEL_NAMES.contains(&name) {
        Some(Role::Label)
    } else if ID_NAMES.contains(&name) || is_id(name) || (ID_NAMES.contains(&stem) && ending == "name") {
        Some(Role::Id)
    } else {
        let has_unit = TIME_NAMES.contains(&stem) && time_unit(ending).is_some();
        let is_unit = ["sec", "secs", "seconds", "ms", "millis"].contains(&name);
        (TIME_NAMES.contains(&name) || has_unit || is_unit).then_some(Role::Time)
    }
}

pub(super) fn time_unit(word: &str) -> Option<f64> {
    TIME_UNITS.iter().find(|(unit, _)| *unit == word).map(|&(_, per_second)| per_second)
}

/// `Time (ms)` and `timeMs` are both `time_ms`.
pub(super) fn simplified(name: &str) -> String {
    let mut spaced = String::new();
    for (before, letter) in [' '].into_iter().chain(name.chars()).zip(name.chars()) {
        spaced.extend((before.is_lowercase() && letter.is_uppercase()).then_some(' '));
        spaced.extend(letter.to_lowercase());
    }
    let words = spaced.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join("_")
}
