//! Where and when a copy was found, which is ordinary metadata under fixed keys.

use super::{Date, Item, Metadata, Value};

/// What an item's metadata says of its origin. Ingest fills the keys from archives and the files beside
/// downloads, and a caller can set them like any others.
///
/// ```
/// use simdb::{Occurrence, Provenance};
///
/// let copy = Occurrence::new("a").with(Provenance::DATE, "2021-03-04T05:06:07Z").with(Provenance::UPLOADED, "2019-05-31");
/// assert_eq!(Provenance::of(&copy.metadata).date, "2019-05-31".parse().ok());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Provenance {
    /// The address that it was fetched from.
    pub url: Option<String>,
    /// The host, in lower case and without `www.`.
    pub site: Option<String>,
    /// When it is first known to have existed: the earlier of its upload and its crawl.
    pub date: Option<Date>,
    /// What the site called it.
    pub title: Option<String>,
    /// Who the site says put it there.
    pub uploader: Option<String>,
}

impl Provenance {
    /// The key of the address.
    pub const URL: &str = "url";
    /// The key of the host, in lower case and without `www.`.
    pub const SITE: &str = "site";
    /// The key of the time of the crawl or download, as a [`Date`].
    pub const DATE: &str = "date";
    /// The key of the time of the upload, as the site gave it, as a [`Date`].
    pub const UPLOADED: &str = "uploaded";
    /// The key of the title.
    pub const TITLE: &str = "title";
    /// The key of the uploader.
    pub const UPLOADER: &str = "uploader";

    /// Reads the keys. A date that is not one counts as none.
    pub fn of(metadata: &Metadata) -> Provenance {
        let text = |key| metadata.get(key).map(Value::to_string).filter(|text| !text.is_empty());
        let dates = [Self::UPLOADED, Self::DATE].into_iter().filter_map(|key| text(key)?.parse().ok());
        Provenance {
            url: text(Self::URL),
            site: text(Self::SITE).map(|host| Provenance::site_of(&host)),
            date: dates.min(),
            title: text(Self::TITLE),
            uploader: text(Self::UPLOADER),
        }
    }

    /// The site that a host belongs to: `WWW.Example.org.` is `example.org`.
    pub(crate) fn site_of(host: &str) -> String {
        let host = host.trim_end_matches('.').to_lowercase();
        host.strip_prefix("www.").unwrap_or(&host).into()
    }
}

impl Item {
    /// What its metadata says of its origin.
    pub fn provenance(&self) -> Provenance {
        Provenance::of(&self.metadata)
    }
}
