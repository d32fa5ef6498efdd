//! The `simdb` tool: a thin user of the library's public API. It is here so that the Python package can run it too.

mod arguments;
mod commands;
mod exit;
mod input;
mod interrupt;
mod lines;
mod operand;
mod output;
mod own_file;
mod plot;
mod progress;
mod sheet;
mod table;

use std::ffi::OsString;
use std::num::NonZero;

use clap::Parser;

use self::commands::Command;
use self::exit::{Exit, Result};
use self::output::Output;

const AFTER_HELP: &str = "\
Examples:
  simdb ingest videos.simdb ~/Videos     Store a folder; again later for what is new
  simdb clusters videos.simdb            List the copies, and the space to gain
  simdb search videos.simdb clip.mp4     Find where a clip comes from
  simdb serve videos.simdb               See and review them in a browser

Video is decoded by ffmpeg, from the PATH or as SIMDB_FFMPEG names it.
simdb never changes or deletes your files.

Exit status: 0 done, 1 failed, 2 wrong usage, 3 done but some inputs failed, 130 interrupted.";

/// Finds copies of videos, however they were cut, cropped or dressed up, and similar sets of points.
#[derive(Parser)]
#[command(name = "simdb", bin_name = "simdb", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,

    /// Print one JSON object a line
    #[arg(long, global = true, display_order = 100)]
    json: bool,

    /// Work on this many threads [default: one for each core]
    #[arg(long, global = true, display_order = 100, value_name = "N")]
    threads: Option<NonZero<u16>>,
}

/// Runs the tool and gives its exit status. The first argument is the program's name.
///
/// It acts as the whole process: it prints, handles signals, and exits on wrong usage.
pub fn main(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    exit::finish(run(Cli::parse_from(arguments)))
}

fn run(cli: Cli) -> Result<Exit> {
    interrupt::listen()?;
    if let Some(threads) = cli.threads {
        rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global()?;
    }
    let mut output = Output::new(cli.json);
    cli.command.run(&mut output)
}
