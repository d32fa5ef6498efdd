//! `simdb search`

mod answer;
mod rows;
mod stages;

use std::iter;
use std::path::PathBuf;

use rayon::prelude::*;

use self::answer::{Answer, Printer};
use crate::cli::arguments::{all_names, item_name};
use crate::cli::exit::{Exit, Result};
use crate::cli::input::Input;
use crate::cli::operand::Operand;
use crate::cli::output::Output;
use crate::cli::sheet::Csv;
use crate::present::options::{Filters, MethodOptions, Reach};
use crate::{Db, Error, Name, Search};

/// Queries are taken this many for each thread at a time: enough to keep all busy, and a bound on memory.
const QUERIES_PER_THREAD: usize = 64;

#[derive(clap::Args)]
#[command(override_usage = "simdb search [OPTIONS] <STORE> <QUERY>...\n       \
                            simdb search [OPTIONS] <STORE> --item <NAME>\n       \
                            simdb search [OPTIONS] <STORE> --queries-from <STORE>")]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// Videos, still pictures or files of point sets to look for; FILE#ID takes one set of many
    #[arg(value_name = "QUERY", required_unless_present_any = ["item", "queries_from"])]
    queries: Vec<PathBuf>,

    /// Ask with a stored item; can be repeated
    #[arg(long, value_name = "NAME")]
    item: Vec<PathBuf>,

    /// Ask with every item of another store
    #[arg(long, value_name = "STORE")]
    queries_from: Option<PathBuf>,

    /// Search this store too, in one ranking; can be repeated
    #[arg(long, value_name = "STORE")]
    also: Vec<PathBuf>,

    #[command(flatten)]
    reach: Reach,

    /// Compare with every item, and use no index
    #[arg(long)]
    exhaustive: bool,

    /// Prune so as to keep this share of the matches, going by the store's own items [default: 0.99]
    #[arg(long, value_name = "R", value_parser = share, conflicts_with = "exhaustive")]
    recall: Option<f32>,

    /// Prune by true bounds alone, so that no match is lost; the same as --recall 1
    #[arg(long, conflicts_with_all = ["recall", "exhaustive"])]
    exact: bool,

    /// Show what each stage of the search examined, kept and cost
    #[arg(long, conflicts_with = "csv")]
    explain: bool,

    #[command(flatten)]
    csv: Csv,

    #[command(flatten)]
    filters: Filters,

    #[command(flatten)]
    method: MethodOptions,

    #[command(flatten)]
    input: Input,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit> {
    // Mistakes in the command show before any slow work.
    arguments.csv.apply(output)?;
    let (method, filter) = (arguments.method.method()?, arguments.filters.filter());
    let snapshot = Db::open(&arguments.store)?.read()?;
    arguments.method.check_for(snapshot.space())?;
    let mut coordinates = snapshot.coordinates()?;
    let mut also = Vec::new();
    for path in &arguments.also {
        let store = Db::open(path)?.read()?;
        snapshot.check_comparable(&store)?;
        coordinates.join(&store.coordinates()?)?;
        also.push(store);
    }
    let stored_name = |item: &PathBuf| {
        also.iter().fold(item_name(&snapshot, item), |name, store| name.or_else(|_| item_name(store, item)))
    };
    let items = arguments.item.iter().map(stored_name).collect::<crate::Result<Vec<_>>>()?;
    let other = arguments.queries_from.as_ref().map(|store| Db::open(store)?.read()).transpose()?;
    other.iter().try_for_each(|other| snapshot.check_queries_from(other))?;

    let ask = |name: &Name, search: Search| {
        let search = also.iter().fold(search, Search::also);
        arguments.ask(name.clone(), search.measure(method.clone()).only(filter.clone()))
    };
    let named = iter::once(&arguments.store).filter(|_| !also.is_empty()).chain(&arguments.also);
    let stores = Vec::from_iter(named.map(Name::of_file));
    if output.is_csv {
        rows::print_header(&stores, output)?;
    }
    let mut printer = Printer::new(output, &stores, arguments.reach.all);
    let round = QUERIES_PER_THREAD * rayon::current_num_threads();
    for paths in arguments.queries.chunks(round) {
        let mut queries = Vec::new();
        let operands: Vec<_> = paths.iter().map(|path| Operand::new(path)).collect();
        let files: Vec<_> = operands.iter().map(|operand| operand.file.clone()).collect();
        let files = arguments.input.read(&files, Some(snapshot.space()), Some(&coordinates))?;
        for (operand, contents) in operands.iter().zip(files) {
            match operand.narrow(contents) {
                Ok(contents) => queries.extend(contents.into_iter().map(|(name, query)| (name, Ok(query)))),
                Err(reason) => queries.push((Name::of_file(operand.given), Err(reason))),
            }
        }
        for queries in queries.chunks(round) {
            printer.print(queries.par_iter().map(|(name, query)| match query {
                Ok(query) => ask(name, snapshot.search(query)),
                Err(reason) => {
                    Ok(Answer { query: name.clone(), hits: Err(reason.clone()), stages: Vec::new() })
                }
            }))?;
        }
    }
    for names in items.chunks(round) {
        printer.print(names.par_iter().map(|name| ask(name, snapshot.search_item(name))))?;
    }
    if let Some(other) = &other {
        for names in all_names::<Vec<_>>(other)?.chunks(round) {
            printer.print(names.par_iter().map(|name| ask(name, snapshot.search(&other.content(name)?))))?;
        }
    }
    Ok(Exit::after(printer.failed_queries))
}

impl Arguments {
    fn ask(&self, query: Name, search: Search) -> Result<Answer> {
        let search = self.reach.apply(search).exhaustive(self.exhaustive);
        let search = self.recall.or(self.exact.then_some(1.0)).into_iter().fold(search, Search::recall);
        match if self.explain { search.explain() } else { search.run().map(|hits| (hits, Vec::new())) } {
            Ok((hits, stages)) => Ok(Answer { query, hits: Ok(hits), stages }),
            Err(error @ Error::BlankQuery) => {
                Ok(Answer { query, hits: Err(error.to_string()), stages: Vec::new() })
            }
            Err(error) => Err(error.into()),
        }
    }
}

fn share(text: &str) -> std::result::Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|&share| share > 0.0 && share <= 1.0)
        .ok_or("give a number above 0 and up to 1, such as 0.999")
}
