//! `simdb eval`

mod labels;

use std::path::PathBuf;

use console::Alignment::{Left, Right};
use serde::Serialize;

use crate::cli::exit::Result;
use crate::cli::output::{Output, note};
use crate::cli::own_file::OwnFile;
use crate::cli::plot::{Curve, precision_recall};
use crate::cli::table;
use crate::present::options::{Settings, one_of};
use crate::present::text;
use crate::{Db, Evaluation, Measure};

#[derive(clap::Args)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// A CSV file with the header name,label [default: each item's metadata `label`]
    #[arg(long, value_name = "FILE")]
    labels: Option<PathBuf>,

    /// A measure to judge; can be repeated, or a list [default: the store's]
    #[arg(long, value_name = "M", value_delimiter = ',', value_parser = one_of(Measure::ALL, Measure::name))]
    measure: Vec<Measure>,

    /// Draw each measure's precision against recall
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    settings: Settings,
}

#[derive(Serialize)]
struct Line<'a> {
    measure: &'static str,
    map: f64,
    queries: usize,
    seconds_per_comparison: f64,
    seconds_per_item: f64,
    /// Pairs of recall and precision.
    curve: &'a [(f64, f64)],
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let methods = arguments.settings.methods(&arguments.measure)?;
    let plot = arguments.plot.as_deref().map(OwnFile::plot).transpose()?;
    let snapshot = Db::open(&arguments.store)?.read()?;
    let labels = match &arguments.labels {
        Some(path) => labels::from_file(path, &snapshot)?,
        None => labels::from_metadata(&snapshot)?,
    };
    let unlabelled = snapshot.info()?.items as usize - labels.len();
    if unlabelled > 0 {
        note(format_args!("Leaving out {} without a label.", text::count(unlabelled, "item")));
    }
    if let lone @ 1.. = labels::lone_count(&labels) {
        note(format_args!("Not asking with {} whose label no other has.", text::count(lone, "item")));
    }

    let mut evaluations = Vec::new();
    for method in methods {
        let evaluation = snapshot.evaluate(method, &labels)?;
        if output.is_json {
            output.json(&line(&evaluation))?;
            output.flush()?;
        }
        evaluations.push(evaluation);
    }
    if let Some(file) = plot {
        file.write(&precision_recall(evaluations.iter().map(curve).collect())?)?;
    }
    if output.is_json { Ok(()) } else { print_text(&evaluations, output) }
}

fn name(evaluation: &Evaluation) -> &'static str {
    evaluation.measure.map_or("custom", Measure::name)
}

fn line(evaluation: &Evaluation) -> Line<'_> {
    Line {
        measure: name(evaluation),
        map: evaluation.ranking.mean_average_precision,
        queries: evaluation.ranking.queries,
        seconds_per_comparison: evaluation.time_per_comparison.as_secs_f64(),
        seconds_per_item: evaluation.time_per_item.as_secs_f64(),
        curve: &evaluation.ranking.curve,
    }
}

fn curve(evaluation: &Evaluation) -> Curve<'_> {
    let ranking = &evaluation.ranking;
    Curve {
        name: name(evaluation),
        mean_average_precision: ranking.mean_average_precision,
        points: &ranking.curve,
    }
}

fn print_text(evaluations: &[Evaluation], output: &mut Output) -> Result {
    let mut rows = vec![["measure", "MAP", "a comparison", "preparing an item"].map(String::from)];
    rows.extend(evaluations.iter().map(|it| {
        let [comparison, item] = [it.time_per_comparison, it.time_per_item].map(|time| format!("{time:.1?}"));
        [name(it).into(), format!("{:.4}", it.ranking.mean_average_precision), comparison, item]
    }));
    Ok(table::print(output, "", [Left, Right, Right, Left], &rows)?)
}
