//! Rows that speak against what their columns were taken for.

use super::SetReader;
use super::collector::Collector;
use super::error::{Result, flaw, quoted};
use super::roles::{Column, Kind, Roles, describe};
use super::vocabulary::{is_summary, is_usual_name, simplified};

/// A column that has counted up for this many rows does not do so by chance.
const COUNTER_ROWS: usize = 8;

impl Roles {
    /// Refuses a table whose rows, now that all are read, put a guess in doubt.
    pub(super) fn confirm(&self, columns: &[Column], options: &SetReader, rows: &Collector) -> Result<()> {
        if let Some(id) = self.id.filter(|&id| options.id_column.is_none() && is_no_id(&columns[id], rows)) {
            return Err(flaw!(
                "{} differs in every row; give it as --id-column for sets of one point, or as --ignore-column \
                 for one set",
                describe(columns, id)
            ));
        }
        if let Some(id) = rows.lone_last_id().filter(|id| is_summary(id)) {
            return Err(flaw!("the last row, {}, sums up the others; drop it", quoted(id)));
        }
        let is_temperature = |place: usize| columns[place].name.as_deref() == Some("T");
        if options.time_column.is_none() && self.time.is_some_and(is_temperature) && !rows.are_times_sorted()
        {
            return Err(flaw!(
                "column `T` goes up and down; give it as --time-column, or among --columns if it is a coordinate"
            ));
        }
        let may_be_id =
            columns[0].kind == Kind::Number && name(&columns[0]) != "x" && options.columns.is_empty();
        if self.id.is_none() && self.coordinates[0] == 0 && may_be_id && starts_with_runs(rows) {
            return Err(flaw!(
                "{} counts up like an id; give it as --id-column or --ignore-column, or among --columns if it \
                 is a coordinate",
                describe(columns, 0)
            ));
        }
        Ok(())
    }
}

fn name(column: &Column) -> String {
    column.name.as_deref().map(simplified).unwrap_or_default()
}

/// Whether each row is a set of its own, with an id that is likelier a measurement or the number of the row.
fn is_no_id(column: &Column, rows: &Collector) -> bool {
    let name = name(column);
    let Some(ids) = rows.ids_of_lone_points().filter(|_| !name.ends_with("_id")) else { return false };
    if is_usual_name(&name) && column.kind != Kind::Fraction {
        let number = |id: &str| id.parse::<u32>().ok().map(u64::from).filter(|it| it.to_string() == id);
        let is_next = |pair: &[&str]| number(pair[0]).is_some_and(|it| Some(it + 1) == number(pair[1]));
        ids.len() >= COUNTER_ROWS && ids.windows(2).all(is_next)
    } else {
        ids.len() > 1 && !ids.iter().any(|id| id.starts_with(|it: char| it.is_alphabetic() || it == '/'))
    }
}

/// Whether the first number stays for some rows and then goes up by 1, beside others that are not whole.
fn starts_with_runs(rows: &Collector) -> bool {
    let points = rows.first_points();
    let steps = points.clone().zip(points.clone().skip(1)).map(|(a, b)| (a[0].fract(), b[0] - a[0]));
    let has = |wanted: f32| steps.clone().any(|(_, step)| step == wanted);
    steps.clone().all(|step| step == (0.0, 0.0) || step == (0.0, 1.0))
        && has(0.0)
        && has(1.0)
        && points.clone().count() >= COUNTER_ROWS
        && points.flatten().any(|number| number.fract() != 0.0)
}
