//! What each column of a table is for.

use super::SetReader;
use super::collector::Collector;
use super::error::{Fault, Result, flaw, quoted};
use super::vocabulary::{Role, is_for_notes, is_summary, role_by_name, simplified, time_unit};

/// A column that has counted up for this many rows is no measurement.
const COUNTER_ROWS: usize = 8;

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
        let role_of = |place: usize| match usual_role(&columns[place], place) {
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

    /// Refuses a table whose rows, now that all are read, put a guess in doubt.
    pub(super) fn confirm(&self, columns: &[Column], options: &SetReader, rows: &Collector) -> Result<()> {
        let name = |place: usize| columns[place].name.as_deref().map(simplified).unwrap_or_default();
        if let Some(id) = self.id.filter(|&id| options.id_column.is_none() && !name(id).ends_with("_id"))
            && rows.has_only_numbered_points()
        {
            return Err(flaw!(
                "{} differs in every row; give it as --id-column for sets of one point, or as --ignore-column \
                 for one set",
                describe(columns, id)
            ));
        }
        if let Some(id) = rows.lone_last_id().filter(|id| is_summary(id)) {
            return Err(flaw!("the last row, {}, sums up the others; drop it", quoted(id)));
        }
        let may_count = columns[0].kind == Kind::Number && name(0) != "x" && options.columns.is_empty();
        if self.id.is_none() && self.coordinates[0] == 0 && may_count && starts_with_counter(rows) {
            return Err(flaw!(
                "{} counts up like an id or an index; give it as --id-column, --time-column or --ignore-column, \
                 or among --columns if it is a coordinate",
                describe(columns, 0)
            ));
        }
        Ok(())
    }
}

/// Whether the first number goes up by steps of 0 and 1, beside others that are not whole.
fn starts_with_counter(rows: &Collector) -> bool {
    let points = rows.first_points();
    let mut steps = points.clone().zip(points.clone().skip(1)).map(|(a, b)| (a[0].fract(), b[0] - a[0]));
    steps.clone().all(|step| step == (0.0, 0.0) || step == (0.0, 1.0))
        && steps.any(|(_, step)| step > 0.0)
        && points.clone().count() >= COUNTER_ROWS
        && points.flatten().any(|number| number.fract() != 0.0)
}

fn usual_role(column: &Column, place: usize) -> Role {
    let name = column.name.as_deref();
    match (name.and_then(role_by_name), column.kind) {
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

/// The columns that a name, a position from 1, or a range such as `2-4` stands for.
fn find(columns: &[Column], wanted: &str) -> Result<Vec<usize>> {
    let named =
        |is_it: &dyn Fn(&str) -> bool| columns.iter().position(|it| it.name.as_deref().is_some_and(is_it));
    if let Some(place) =
        named(&|name| name == wanted).or_else(|| named(&|name| name.eq_ignore_ascii_case(wanted)))
    {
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
