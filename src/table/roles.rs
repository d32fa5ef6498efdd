//! What each column of a table is for.

use super::SetReader;
use super::error::{Fault, Result, flaw, quoted};
use super::vocabulary::{Role, is_for_notes, is_id, role_by_name, simplified, time_unit};

/// What a column's cells hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Number,
    /// Numbers, of which some were seen not to be whole.
    Fraction,
    /// Numbers that the file itself, or their even steps, mark as an index.
    Index,
    /// What the file itself tells its rows apart by.
    Key,
    Text,
    Time,
    /// A whole point in each cell.
    List,
}

pub(super) struct Column {
    /// `None` in a table without a header.
    pub(super) name: Option<String>,
    pub(super) kind: Kind,
}

/// The places of the columns that are read.
pub(super) struct Roles {
    pub(super) coordinates: Vec<usize>,
    pub(super) id: Option<usize>,
    pub(super) time: Option<usize>,
    /// The units of the time column in a second.
    pub(super) per_second: f64,
    pub(super) label: Option<usize>,
}

impl Roles {
    /// The options decide, then the usual names, then what the cells hold.
    pub(super) fn assign(columns: &[Column], options: &SetReader) -> Result<Roles> {
        let told = |wanted: &[String]| -> Result<Vec<usize>> {
            Ok(wanted.iter().map(|wanted| find(columns, wanted)).collect::<Result<Vec<_>>>()?.concat())
        };
        let (chosen, ignored) = (told(&options.columns)?, told(&options.ignored_columns)?);
        let (id, time) = (told(options.id_column.as_slice())?, told(options.time_column.as_slice())?);
        let has_list = columns.iter().any(|column| column.kind == Kind::List);
        let role_of = |place: usize| match usual_role(columns, place) {
            _ if id.contains(&place) => Role::Id,
            _ if time.contains(&place) => Role::Time,
            _ if ignored.contains(&place) => Role::Unused,
            _ if chosen.contains(&place) => Role::Coordinate,
            Role::Id if !id.is_empty() => Role::Unused,
            Role::Time if !time.is_empty() => Role::Unused,
            Role::Coordinate if !chosen.is_empty() => Role::Unused,
            Role::Coordinate if has_list && columns[place].kind != Kind::List => Role::Unused,
            role => role,
        };
        let mut roles: Vec<Role> = (0..columns.len()).map(role_of).collect();
        // With no id of a usual name, it is the file's own key, or text in the first column.
        let free = || {
            (0..columns.len()).filter(|place| !ignored.contains(place) && columns[*place].kind != Kind::Index)
        };
        let key = free().find(|&place| columns[place].kind == Kind::Key);
        let guess = key.or(free().next().filter(|&place| columns[place].kind == Kind::Text));
        if let Some(place) = guess.filter(|&place| matches!(roles[place], Role::Coordinate | Role::Unused))
            && !roles.contains(&Role::Id)
        {
            roles[place] = Role::Id;
        }

        let with = |role| (0..roles.len()).filter(|&place| roles[place] == role).collect::<Vec<_>>();
        let sole = |role, what: &str, option: &str| match with(role)[..] {
            [a, b, ..] => {
                let [a, b] = [a, b].map(|place| describe(columns, place));
                Err(flaw!("both {a} and {b} could hold the {what}; choose with {option}"))
            }
            ref places => Ok(places.first().copied()),
        };
        let mut coordinates = with(Role::Coordinate);
        coordinates.sort_by_key(|place| chosen.iter().position(|chosen| chosen == place));
        if coordinates.iter().all(|&place| columns[place].kind == Kind::Text) {
            return Err(Fault::NotPoints("it has no column of numbers besides ids, times and labels"));
        }
        if let Some(&place) = coordinates.iter().find(|&&place| columns[place].kind == Kind::Text) {
            let column = describe(columns, place);
            return Err(flaw!("{column} holds text; give it as --id-column or --ignore-column"));
        }
        if has_list && chosen.is_empty() {
            sole(Role::Coordinate, "points", "--columns")?;
        }
        let time = sole(Role::Time, "times", "--time-column")?;
        let unit = time
            .filter(|&place| columns[place].kind != Kind::Time)
            .and_then(|place| time_unit(simplified(columns[place].name.as_ref()?).rsplit('_').next()?));
        let (id, label) = (sole(Role::Id, "ids", "--id-column")?, with(Role::Label).first().copied());
        Ok(Roles { coordinates, id, time, per_second: unit.unwrap_or(1.0), label })
    }

    /// The names of the coordinates, unless they have none or were chosen by position.
    pub(super) fn names(&self, columns: &[Column], options: &SetReader) -> Vec<String> {
        let is_by_name = options.columns.iter().all(|wanted| named(columns, wanted).is_some());
        let names = self.coordinates.iter().map(|&place| columns[place].name.clone().filter(|_| is_by_name));
        names.collect::<Option<_>>().unwrap_or_default()
    }
}

fn usual_role(columns: &[Column], place: usize) -> Role {
    let (column, name) = (&columns[place], columns[place].name.as_deref());
    let is_grid = || {
        named(columns, "row") == Some(place) && named(columns, "col").or(named(columns, "column")).is_some()
    };
    match (name.and_then(role_by_name), column.kind) {
        (Some(Role::Id), Kind::Fraction) if name.is_some_and(is_id) => Role::Id,
        (Some(role @ (Role::Id | Role::Label)), Kind::Time) => role,
        (Some(Role::Unused), Kind::Number) if is_grid() => Role::Coordinate,
        // A glove has an index finger, and the words of a title can pass for names.
        (Some(Role::Unused | Role::Id), Kind::Fraction) => Role::Coordinate,
        (Some(Role::Unused), Kind::Number) if place > 0 && name == Some("index") => Role::Coordinate,
        (Some(Role::Time), Kind::List) => Role::Unused,
        (_, Kind::List) => Role::Coordinate,
        (_, Kind::Time) => Role::Time,
        (Some(role), _) => role,
        (None, Kind::Text) if name.is_some_and(is_for_notes) => Role::Unused,
        (None, Kind::Index | Kind::Key) => Role::Unused,
        (None, _) if place == 0 && name == Some("") => Role::Unused,
        (None, _) => Role::Coordinate,
    }
}

/// The column of this name, or else of this name in another case.
fn named(columns: &[Column], wanted: &str) -> Option<usize> {
    let names = || columns.iter().map(|column| column.name.as_deref());
    let in_any_case = |name: Option<&str>| name.is_some_and(|name| name.eq_ignore_ascii_case(wanted));
    names().position(|name| name == Some(wanted)).or_else(|| names().position(in_any_case))
}

/// The columns that a name, a position from 1, or a range such as `2-4` stands for.
fn find(columns: &[Column], wanted: &str) -> Result<Vec<usize>> {
    if let Some(place) = named(columns, wanted) {
        return Ok(vec![place]);
    }
    let (first, last) = wanted.split_once('-').unwrap_or((wanted, wanted));
    match (first.parse::<usize>(), last.parse()) {
        (Ok(first @ 1..), Ok(last)) if first <= last && last <= columns.len() => {
            Ok((first - 1..last).collect())
        }
        _ => Err(flaw!(
            "there is no column {}; give a name from the header, or 1 to {}",
            quoted(wanted),
            columns.len()
        )),
    }
}

/// Such as ``column `x` ``, or `column 2` if it has no name.
pub(super) fn describe(columns: &[Column], place: usize) -> String {
    match columns[place].name.as_deref() {
        None | Some("") => format!("column {}", place + 1),
        Some(name) => format!("column {}", quoted(name)),
    }
}
