//! `simdb mark`

use std::path::PathBuf;

use crate::cli::arguments::item_name;
use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::present::mark::{Mark, Marking};
use crate::{Db, Name};

#[derive(clap::Args)]
#[command(
    override_usage = "simdb mark <STORE> <A> <B> --same|--different|--unmark\n       simdb mark <STORE> <A> --keep|--unkeep|--retire|--unretire",
    after_help = "A mark refers to the files' content, so it outlasts moves. A later mark replaces it.",
    group = clap::ArgGroup::new("mark").required(true),
)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// A stored video, by name or path
    a: PathBuf,

    /// Another
    b: Option<PathBuf>,

    /// A and B are copies, and always share a cluster
    #[arg(long, group = "mark", requires = "b")]
    same: bool,

    /// A and B are not copies, and share no cluster
    #[arg(long, group = "mark", requires = "b")]
    different: bool,

    /// Take back the last verdict on A and B
    #[arg(long, group = "mark", requires = "b")]
    unmark: bool,

    /// A is the copy to keep in its cluster
    #[arg(long, group = "mark", conflicts_with = "b")]
    keep: bool,

    /// Take back the last --keep of A
    #[arg(long, group = "mark", conflicts_with = "b")]
    unkeep: bool,

    /// A is still found, but is not the copy to keep while its cluster has another
    #[arg(long, group = "mark", conflicts_with = "b")]
    retire: bool,

    /// A is no longer retired
    #[arg(long, group = "mark", conflicts_with = "b")]
    unretire: bool,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let db = Db::open(&arguments.store)?;
    let mut batch = db.write()?;
    let names = [&arguments.a].into_iter().chain(&arguments.b).map(|given| item_name(&batch, given));
    let marking = Marking::new(arguments.mark(), names.collect::<crate::Result<_>>()?)?;
    marking.apply(&mut batch)?;
    batch.commit()?;
    Ok(if output.is_json {
        output.json(&marking.json(Name::to_string))
    } else {
        output.line(marking.words())
    }?)
}

impl Arguments {
    fn mark(&self) -> Mark {
        match self {
            Arguments { same: true, .. } => Mark::Same,
            Arguments { different: true, .. } => Mark::Different,
            Arguments { unmark: true, .. } => Mark::Unmark,
            Arguments { keep: true, .. } => Mark::Keep,
            Arguments { unkeep: true, .. } => Mark::Unkeep,
            Arguments { retire: true, .. } => Mark::Retire,
            _ => Mark::Unretire,
        }
    }
}
