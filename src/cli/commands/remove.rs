//! `simdb remove`

use std::collections::BTreeMap;
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

use serde_json::json;

use crate::cli::arguments::item_name;
use crate::cli::exit::Result;
use crate::cli::output::{Output, note};
use crate::present::options::{Filters, Usage};
use crate::present::text;
use crate::{Db, Error, Filter, Item, Name, Snapshot};

/// Only its name tells an archive inside another from a member that has a `#`.
const ARCHIVE_ENDINGS: [&str; 6] = ["gz", "tar", "tgz", "wacz", "warc", "zip"];

#[derive(clap::Args)]
#[command(
    after_help = "Your files stay as they are. The items' bytes leave the store at the next `simdb compact`.\n\
                  Filters narrow what is named. On their own they take all that they admit."
)]
pub struct Arguments {
    /// The store's folder
    store: PathBuf,

    /// Stored items, by name or path. If one is unknown, nothing is removed
    #[arg(value_name = "NAME")]
    names: Vec<PathBuf>,

    /// A NAME can also be a folder, or a file of several items, for all that is stored from it
    #[arg(long, short, requires = "names")]
    recursive: bool,

    /// List the items whose files were deleted, and with --yes remove them. Refuses if a whole root is offline
    #[arg(long, conflicts_with_all = ["names", "root"])]
    missing: bool,

    /// List the items of a root that `simdb list --roots` shows, and with --yes remove them
    #[arg(long, value_name = "PATH", conflicts_with = "names")]
    root: Option<PathBuf>,

    /// Remove what --missing or --root lists
    #[arg(long, short, conflicts_with = "dry_run")]
    yes: bool,

    /// List the items, and remove nothing
    #[arg(long, short = 'n')]
    dry_run: bool,

    #[command(flatten)]
    filters: Filters,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let (filter, needs_yes) = (arguments.filters.filter(), arguments.missing || arguments.root.is_some());
    if arguments.names.is_empty() && filter.is_empty() && !needs_yes {
        return Err(Usage::new("say what to remove: a NAME, a filter, --missing or --root").into());
    }
    let db = Db::open(&arguments.store)?;
    let mut items = chosen(&db.read()?, arguments, &filter)?;
    let is_preview = arguments.dry_run || (needs_yes && !arguments.yes);
    if !is_preview {
        items = remove(&db, items, arguments)?;
    }
    let status = if is_preview { "would-remove" } else { "removed" };
    for Item { name, .. } in &items {
        if output.is_json {
            output.json(&json!({ "name": name.to_string(), "status": status }))?;
        } else {
            output.line(text::name(name))?;
        }
    }
    output.flush()?;
    let count = text::count(items.len(), "item");
    match (items.is_empty(), is_preview) {
        (true, _) if arguments.missing => note("No file is missing."),
        (true, _) => note("No item passes the filters."),
        (_, true) if arguments.dry_run => note(format_args!("Would remove {count}.")),
        (_, true) => note(format_args!("Would remove {count}. Add --yes to do so.")),
        _ => note(format_args!("Removed {count}. `simdb compact` frees the space.")),
    }
    Ok(())
}

/// The items were chosen without holding up other writers, so any that has been stored anew since stays.
fn remove(db: &Db, chosen: Vec<Item>, arguments: &Arguments) -> Result<Vec<Item>> {
    let (mut batch, mut removed) = (db.write()?, Vec::new());
    let was_current = batch.info()?.pending == 0;
    for item in chosen {
        if batch.item(&item.name)?.is_some_and(|now| (now.hash, now.stamp) == (item.hash, item.stamp)) {
            batch.remove(&item.name)?;
            removed.push(item);
        }
    }
    match &arguments.root {
        Some(root) => batch.forget_under(&[root])?,
        None if arguments.missing => batch.forget_deleted(&arguments.filters.filter())?,
        None if arguments.recursive => batch.forget_under(&arguments.names)?,
        None if arguments.names.is_empty() => batch.forget_under(&arguments.filters.under)?,
        None => {}
    }
    // Matching what an ingest has deferred could take hours.
    if was_current { batch.commit() } else { batch.commit_deferred() }?;
    Ok(removed)
}

fn chosen(snapshot: &Snapshot, arguments: &Arguments, filter: &Filter) -> Result<Vec<Item>> {
    if arguments.missing {
        let missing = snapshot.missing(filter)?;
        if let Some(first) = missing.unknown.first() {
            let (count, first) = (text::count(missing.unknown.len(), "item"), text::name(first));
            note(format_args!("warning: keeping {count} that could not be looked for, such as {first}"));
        }
        return Ok(missing.items);
    } else if let Some(root) = &arguments.root {
        return Ok(snapshot.items_of_root(root, filter)?);
    } else if arguments.names.is_empty() {
        return Ok(snapshot.items_where(filter).collect::<crate::Result<_>>()?);
    }
    let mut items = BTreeMap::new();
    for given in &arguments.names {
        items.extend(named(snapshot, given, arguments.recursive)?);
    }
    Ok(items.into_values().filter(|item| filter.admits(item)).collect())
}

fn named(snapshot: &Snapshot, given: &Path, is_recursive: bool) -> Result<BTreeMap<Name, Item>> {
    match item_name(snapshot, given) {
        Ok(name) if !is_recursive => {
            return Ok(snapshot.item(&name)?.map(|it| (name, it)).into_iter().collect());
        }
        Ok(_) | Err(Error::UnknownName(_)) => {}
        Err(error) => return Err(error.into()),
    }
    let found = within(snapshot, given)?;
    if found.is_empty() {
        return Err(Error::UnknownName(given.into()).into());
    } else if !is_recursive {
        let (given, items) = (text::name(&given.into()), text::count(found.len(), "item"));
        return Err(format!("{given} holds {items}; add --recursive to remove all that it holds").into());
    }
    Ok(found)
}

/// The item of this path, and those below it or inside it. The path need not exist any more.
fn within(snapshot: &Snapshot, given: &Path) -> Result<BTreeMap<Name, Item>> {
    let mut found = BTreeMap::new();
    for path in Name::spellings(given) {
        let name = Name::from(path.components().as_path());
        let stem = name.as_bytes().strip_suffix(&[MAIN_SEPARATOR as u8]).unwrap_or(name.as_bytes());
        let is_inside = |item: &Item| match item.name.as_bytes().get(stem.len()) {
            Some(b'#') => ends_a_container(item, stem.len()),
            next => next.is_none_or(|&next| next == MAIN_SEPARATOR as u8),
        };
        let inside = snapshot.items_starting(&name)?.into_iter().filter(is_inside);
        found.extend(inside.map(|item| (item.name.clone(), item)));
    }
    Ok(found)
}

/// Whether the `#` at this byte of its name ends a file that holds the item. In `C#/a.mp4`, `a.tar#C#.mp4`, a URL, a
/// set's id or a caller's own key, it is just a character.
fn ends_a_container(item: &Item, index: usize) -> bool {
    let Some(place) = &item.place else { return false };
    let (before, path) = (&item.name.as_bytes()[..index], Name::from(place.path()));
    // A drive's id can stand between the path and the first member.
    let Some(after_path) = before.strip_prefix(path.as_bytes()) else { return false };
    let ending = before.rsplit(|&byte| byte == b'.').next().unwrap_or_default();
    let is_archive = ARCHIVE_ENDINGS.iter().any(|known| ending.eq_ignore_ascii_case(known.as_bytes()));
    !after_path.contains(&b'#') || (place.inside.is_some() && is_archive)
}
