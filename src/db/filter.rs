//! Which items a listing, a search or a set of clusters is about.

use std::path::{Path, PathBuf};

use super::content::ContentId;
use super::records::OccurrenceRecord;
use super::register::{Grams, Words, text_of};
use super::tables::{NAMES, OCCURRENCES};
use super::{Date, Item, Name, Provenance, Result, Snapshot, Value};

/// Conditions on items. An item must meet all of them, except that it can be from any one of the sites, and
/// under any one of the folders. An item without a site, a date or a length meets no condition on that.
///
/// ```no_run
/// # fn run(db: simdb::Db, clip: simdb::Video) -> Result<(), Box<dyn std::error::Error>> {
/// let filter = simdb::Filter::new().site("example.org").until("2019".parse()?).min_length(60.0);
/// let store = db.read()?;
/// let listed = store.items_where(&filter).count();
/// let hits = store.search(&clip).only(filter.clone()).top(10).run()?;
/// # Ok(()) }
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use = "a filter does nothing until it is given to a listing, a search or clusters"]
pub struct Filter {
    metadata: Vec<(String, Value)>,
    words: Vec<Words>,
    sites: Vec<String>,
    since: Option<Date>,
    until: Option<Date>,
    /// Each in every spelling that it has.
    folders: Option<Vec<PathBuf>>,
    drive: Option<String>,
    min_length_s: Option<f32>,
    max_length_s: Option<f32>,
}

impl Filter {
    /// Admits every item.
    pub fn new() -> Filter {
        Filter::default()
    }

    /// Items that have this metadata.
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Filter {
        self.metadata.push((key.into(), value.into()));
        self
    }

    /// Items that have all of these words in their name, [title](Provenance::title) or [URL](Provenance::url). The last
    /// may be the start of a word. Text without any word admits nothing.
    ///
    /// Case, accents, punctuation and percent escapes do not count. In scripts without spaces, such as Chinese, any run
    /// of characters is found.
    pub fn words(mut self, text: &str) -> Filter {
        self.words.push(Words::new(text));
        self
    }

    /// Items from this host or any of its subdomains.
    pub fn site(mut self, host: &str) -> Filter {
        self.sites.push(Provenance::site_of(host));
        self
    }

    /// Items whose [date](Provenance::date) is in this period or later.
    pub fn since(self, first: Date) -> Filter {
        Filter { since: Some(first), ..self }
    }

    /// Items whose [date](Provenance::date) is in this period or earlier.
    pub fn until(self, last: Date) -> Filter {
        Filter { until: Some(last), ..self }
    }

    /// Items from below this folder, or from this file. It need not exist any more.
    pub fn under(mut self, path: impl AsRef<Path>) -> Filter {
        self.folders.get_or_insert_default().extend(Name::spellings(path));
        self
    }

    /// Items from the drive that [`Root::drive`](super::Root::drive) calls so.
    pub fn drive(self, drive: &str) -> Filter {
        Filter { drive: Some(drive.to_lowercase()), ..self }
    }

    /// Videos of at least this length.
    pub fn min_length(self, seconds: f32) -> Filter {
        Filter { min_length_s: Some(seconds), ..self }
    }

    /// Videos of at most this length.
    pub fn max_length(self, seconds: f32) -> Filter {
        Filter { max_length_s: Some(seconds), ..self }
    }

    /// Whether it has no condition.
    pub fn is_empty(&self) -> bool {
        *self == Filter::new()
    }

    /// Whether an item meets the conditions.
    pub fn admits(&self, item: &Item) -> bool {
        let admits_provenance = |origin: Provenance| {
            self.admits_origin(origin.site.as_deref(), origin.date)
                && (self.words.is_empty() || self.admits_text(&text_of(&item.name, &origin)))
        };
        self.admits_length(item.facts.as_ref().map(|facts| facts.seconds))
            && self.admits_details(item)
            && (!self.needs_provenance() || admits_provenance(item.provenance()))
    }

    pub(super) fn admits_length(&self, seconds: Option<f32>) -> bool {
        self.min_length_s.is_none_or(|least| seconds.is_some_and(|seconds| seconds >= least))
            && self.max_length_s.is_none_or(|most| seconds.is_some_and(|seconds| seconds <= most))
    }

    pub(super) fn admits_text(&self, text: &str) -> bool {
        self.words.iter().all(|words| words.are_in(text))
    }

    /// False only if it admits none of these texts.
    pub(super) fn may_admit(&self, texts: &Grams) -> bool {
        self.words.iter().all(|words| words.may_be_in(texts))
    }

    /// Whether it has a condition that takes the whole item to try.
    pub(super) fn needs_details(&self) -> bool {
        !self.metadata.is_empty() || self.drive.is_some() || self.folders.is_some()
    }

    pub(super) fn admits_details(&self, item: &Item) -> bool {
        let drive = || item.place.as_ref()?.root.drive();
        self.metadata.iter().all(|(key, value)| item.metadata.get(key) == Some(value))
            && (self.drive.is_none() || self.drive == drive())
            && (self.folders.is_none() || self.covers(&item.path()))
    }

    /// Whether a path meets the condition of [`Filter::under`].
    pub(crate) fn covers(&self, path: &Path) -> bool {
        self.folders.as_ref().is_none_or(|folders| folders.iter().any(|folder| path.starts_with(folder)))
    }

    /// An error must reach the caller.
    fn lets_through(&self, item: &Result<Item>) -> bool {
        item.as_ref().map_or(true, |item| self.admits(item))
    }

    fn needs_provenance(&self) -> bool {
        !self.words.is_empty() || !self.sites.is_empty() || self.since.is_some() || self.until.is_some()
    }

    pub(super) fn admits_origin(&self, site: Option<&str>, date: Option<Date>) -> bool {
        let is_within = |wanted: &String| {
            let subdomain = site.and_then(|site| site.strip_suffix(wanted));
            subdomain.is_some_and(|subdomain| subdomain.is_empty() || subdomain.ends_with('.'))
        };
        (self.sites.is_empty() || self.sites.iter().any(is_within))
            && self.since.is_none_or(|first| date.is_some_and(|date| date.is_since(first)))
            && self.until.is_none_or(|last| date.is_some_and(|date| date.is_until(last)))
    }
}

impl Snapshot {
    /// The items that a filter admits, in the order of their names. They are read as they are asked for.
    pub fn items_where<'a>(&'a self, filter: &'a Filter) -> impl Iterator<Item = Result<Item>> + 'a {
        self.items().filter(|item| filter.lets_through(item))
    }

    /// Like [`Snapshot::items_where`], for those whose names come after this one. The earlier ones are not read.
    pub fn items_after<'a>(
        &'a self,
        name: &Name,
        filter: &'a Filter,
    ) -> impl Iterator<Item = Result<Item>> + use<'a> {
        let first = Name::from([name.as_bytes(), b"\0"].concat());
        let items = self
            .view
            .stream_from(NAMES, &(), &first)
            .map(|entry| self.describe(self.occurrence_at(entry?.1.0)?));
        items.filter(|item| filter.lets_through(item))
    }

    /// An empty filter admits even content that has no item.
    pub(super) fn has_admitted_item(&self, id: ContentId, filter: &Filter) -> Result<bool> {
        if filter.is_empty() {
            return Ok(true);
        }
        let mut items =
            self.view.stream(OCCURRENCES, &id).map(|entry| self.describe(self.occurrence_at(entry?.1)?));
        Ok(items.find(|item| filter.lets_through(item)).transpose()?.is_some())
    }

    /// The occurrences that every filter admits.
    pub(super) fn narrow(
        &self,
        occurrences: Vec<OccurrenceRecord>,
        filters: &[Filter],
    ) -> Result<Vec<OccurrenceRecord>> {
        if filters.is_empty() {
            return Ok(occurrences);
        }
        let mut admitted = Vec::new();
        for occurrence in occurrences {
            let item = self.describe(occurrence.clone())?;
            if filters.iter().all(|filter| filter.admits(&item)) {
                admitted.push(occurrence);
            }
        }
        Ok(admitted)
    }
}
