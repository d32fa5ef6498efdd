//! `simdb remove`

use std::collections::BTreeSet;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::json;
use simdb::{Db, Error, Name, Snapshot, Value};

use crate::arguments::{all_names, item_name, key_value};
use crate::exit::Result;
use crate::output::{Output, note};
use crate::text;

#[derive(clap::Args)]
#[command(
    after_help = "Your files stay as they are. The items' bytes leave the store at the next `simdb compact`.",
    group = clap::ArgGroup::new("items").required(true).multiple(true),
)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// Stored items, by name or path. If one is unknown, nothing is removed
    #[arg(group = "items", value_name = "NAME")]
    names: Vec<PathBuf>,

    /// A NAME can also be a folder, or a file of several items, for all that is stored from it
    #[arg(long, short, requires = "names")]
    recursive: bool,

    /// Only items with this metadata, and without a NAME all of those; can be repeated
    #[arg(long = "where", group = "items", value_name = "KEY=VALUE", value_parser = key_value)]
    filters: Vec<(String, Value)>,

    /// List the items, and remove nothing
    #[arg(long, short = 'n')]
    dry_run: bool,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let db = Db::open(&arguments.store)?;
    let names = if arguments.dry_run { chosen(&db.read()?, arguments)? } else { remove(&db, arguments)? };
    let status = if arguments.dry_run { "would-remove" } else { "removed" };
    for name in &names {
        if output.is_json {
            output.json(&json!({ "name": name.to_string(), "status": status }))?;
        } else {
            output.line(text::name(name))?;
        }
    }
    output.flush()?;
    let items = text::count(names.len(), "item");
    match (arguments.dry_run, names.is_empty()) {
        (_, true) => note("No item has that metadata."),
        (true, _) => note(format_args!("Would remove {items}.")),
        _ => note(format_args!("Removed {items}. `simdb compact` frees the space.")),
    }
    Ok(())
}

fn remove(db: &Db, arguments: &Arguments) -> Result<BTreeSet<Name>> {
    let mut batch = db.write()?;
    let (names, was_current) = (chosen(&batch, arguments)?, batch.info()?.pending == 0);
    names.iter().try_for_each(|name| batch.remove(name))?;
    // Matching what an ingest has deferred could take hours.
    if was_current { batch.commit() } else { batch.commit_deferred() }?;
    Ok(names)
}

fn chosen(snapshot: &Snapshot, arguments: &Arguments) -> Result<BTreeSet<Name>> {
    let mut all: Option<BTreeSet<Name>> = None;
    let mut names = BTreeSet::new();
    for given in &arguments.names {
        match item_name(snapshot, given) {
            Ok(name) if !arguments.recursive => _ = names.insert(name),
            Ok(_) | Err(Error::UnknownName(_)) => {
                let all = match &mut all {
                    Some(all) => all,
                    none => none.insert(all_names(snapshot)?),
                };
                let found = within(all, given);
                if found.is_empty() {
                    return Err(Error::UnknownName(given.into()).into());
                } else if !arguments.recursive {
                    let (given, items) = (text::name(&given.into()), text::count(found.len(), "item"));
                    return Err(format!(
                        "{given} holds {items}; add --recursive to remove all that it holds"
                    )
                    .into());
                }
                names.extend(found);
            }
            Err(error) => return Err(error.into()),
        }
    }
    if arguments.names.is_empty() {
        names = all_names(snapshot)?;
    }
    let mut chosen = BTreeSet::new();
    for name in names {
        let metadata = snapshot.item(&name)?.map(|item| item.metadata).unwrap_or_default();
        if arguments.filters.iter().all(|(key, value)| metadata.get(key) == Some(value)) {
            chosen.insert(name);
        }
    }
    Ok(chosen)
}

/// The item of this path, and those below it or inside it. The path need not exist any more.
fn within(all: &BTreeSet<Name>, given: &Path) -> BTreeSet<Name> {
    let mut found = BTreeSet::new();
    // An unset shell variable must not mean everything.
    if given.as_os_str().is_empty() {
        return found;
    }
    let paths = [Some(given.into()), Some(Name::of_file(given).to_path_buf()), given.canonicalize().ok()];
    for path in paths.into_iter().flatten() {
        let name = Name::from(path.components().as_path());
        let stem = name.as_bytes().strip_suffix(&[MAIN_SEPARATOR as u8]).unwrap_or(name.as_bytes());
        let started = all.range(&name..).map_while(|it| Some((it, it.as_bytes().strip_prefix(stem)?)));
        let is_inside =
            |rest: &[u8]| rest.first().is_none_or(|&next| [MAIN_SEPARATOR as u8, b'#'].contains(&next));
        found.extend(started.filter(|(_, rest)| is_inside(rest)).map(|(name, _)| name.clone()));
    }
    found
}
