//! `simdb extract`

use std::collections::HashSet;
use std::fs;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::json;

use crate::cli::arguments::item_name;
use crate::cli::exit::{Exit, Result};
use crate::cli::interrupt;
use crate::cli::output::{Output, WriteError, note};
use crate::present::options::Usage;
use crate::present::text;
use crate::{Db, Error, Item, ItemBytes, Name, Snapshot};

/// Of a hash, for a file's name. Among a billion videos, two would hardly share them.
const NAME_DIGITS: usize = 20;
const BLOCK_BYTES: usize = 256 << 10;

#[derive(clap::Args)]
#[command(
    after_help = "In a folder, each file is named by its hash and its format, never by what the archive \
    calls it. No file is overwritten. A stream's separate soundtrack is written beside it, as NAME.sound.EXT."
)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// Stored videos, by name, such as 'crawl.warc.gz#https://example.org/a.mp4'
    #[allow(rustdoc::bare_urls, reason = "this is help for a terminal")]
    #[arg(required = true, value_name = "NAME")]
    names: Vec<PathBuf>,

    /// A new file, a folder that exists or ends in a slash, or - for standard output
    #[arg(long, short, value_name = "FILE|DIR|-", default_value = ".")]
    output: PathBuf,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result<Exit> {
    let target = &arguments.output;
    let ends_in_slash = target.to_string_lossy().ends_with(['/', MAIN_SEPARATOR]);
    let is_piped = target.as_os_str() == "-";
    let is_folder = !is_piped && (ends_in_slash || target.is_dir());
    if !is_folder && arguments.names.len() > 1 {
        return Err(Usage::new("several videos need a folder; give -o one, with a slash at its end").into());
    }
    if is_piped && (output.is_json || io::stdout().is_terminal()) {
        return Err(Usage::new(
            "-o - writes a video's bytes; send them to a file or a program, without --json",
        )
        .into());
    }
    output.needs_reader = is_piped;
    let snapshot = Db::open(&arguments.store)?.read()?;
    let item = |given: &PathBuf| {
        let name = item_name(&snapshot, given)?;
        snapshot.item(&name)?.ok_or(Error::UnknownName(name))
    };
    let items = arguments.names.iter().map(item).collect::<crate::Result<Vec<_>>>()?;
    let mut extraction = Extraction { snapshot, target, is_folder, written: HashSet::new() };
    // A file that is half written has to go first.
    let is_interrupted = (!is_piped).then(interrupt::catch_first);
    let mut failed_count = 0;
    for item in &items {
        let result = match &is_interrupted {
            Some(is_interrupted) => extraction.save(item, is_interrupted, output),
            None => extraction.pipe(item, output),
        };
        match result {
            Ok(()) => output.flush()?,
            Err(error) if error.is::<Interrupted>() => return Ok(Exit::Interrupted),
            Err(error) if error.is::<WriteError>() => return Err(error),
            Err(error) => {
                failed_count += 1;
                note(format_args!("error: {}: {}", text::name(&item.name), text::plain(&error)));
                if output.is_json {
                    let reason = error.to_string();
                    output.json(
                        &json!({"name": item.name.to_string(), "status": "failed", "reason": reason}),
                    )?;
                }
            }
        }
    }
    output.flush()?;
    if failed_count == items.len() {
        Err("nothing was extracted".into())
    } else {
        Ok(Exit::after(failed_count))
    }
}

#[derive(Debug, thiserror::Error)]
#[error("interrupted")]
struct Interrupted;

struct Extraction<'a> {
    snapshot: Snapshot,
    target: &'a Path,
    is_folder: bool,
    /// Items with the same bytes share a file.
    written: HashSet<PathBuf>,
}

impl Extraction<'_> {
    fn open(&self, item: &Item) -> Result<ItemBytes> {
        Ok(ItemBytes::open_any(item, &self.snapshot.items_with(item.hash)?)?)
    }

    fn open_sound(&self, item: &Item) -> Result<Option<ItemBytes>> {
        Ok(ItemBytes::open_sound(item, &self.snapshot.items_with(item.hash)?)?)
    }

    fn pipe(&self, item: &Item, output: &mut Output) -> Result {
        let mut bytes = BufReader::with_capacity(BLOCK_BYTES, self.open(item)?);
        while let block @ [_, ..] = bytes.fill_buf()? {
            let len = block.len();
            output.bytes(block)?;
            bytes.consume(len);
        }
        if matches!(self.open_sound(item), Ok(Some(_))) {
            note("warning: its sound was streamed apart, and is left out; extract to a file to get both");
        }
        Ok(())
    }

    fn save(&mut self, item: &Item, is_interrupted: &dyn Fn() -> bool, output: &mut Output) -> Result {
        let video = self.open(item)?;
        let mut path = self.target.to_owned();
        if self.is_folder {
            fs::create_dir_all(&path).map_err(|error| cannot_write(&path, &error))?;
            path.push(format!("{:.NAME_DIGITS$}.{}", item.hash, video.ending()));
        }
        let mut line =
            json!({"name": item.name.to_string(), "status": "extracted", "size_bytes": video.size_bytes()});
        let sound = self.open_sound(item)?;
        let sound = sound
            .map(|sound| ("sound_file", path.with_extension(format!("sound.{}", sound.ending())), sound));
        for (key, path, bytes) in [("file", path, video)].into_iter().chain(sound) {
            if !self.written.contains(&path) {
                match bytes.save(&path, is_interrupted) {
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => {
                        return Err(Interrupted.into());
                    }
                    saved => saved.map_err(|error| cannot_write(&path, &error))?,
                }
            }
            let file = Name::of_file(&path);
            line[key] = file.to_string().into();
            self.written.insert(path);
            if !output.is_json {
                output.line(text::name(&file))?;
            }
        }
        if output.is_json {
            output.json(&line)?;
        }
        Ok(())
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> String {
    match error.kind() {
        io::ErrorKind::AlreadyExists => {
            format!("{} exists already; move it, or choose another -o", path.display())
        }
        _ => format!("cannot make {}: {error}", path.display()),
    }
}
