//! The options that narrow a command to some of the items.

use std::path::PathBuf;

use jiff::SignedDuration;
use url::Url;

use super::key_value;
use crate::{Date, Filter, Value};

#[derive(clap::Args)]
#[group(skip)]
pub struct Filters {
    /// Only with all of these words in the name, title or URL; the last may be the start of a word
    #[arg(long, value_name = "TEXT", help_heading = HEADING)]
    words: Option<String>,

    /// Only from this site or its subdomains, given as a host or a URL; repeat it for any of several
    #[arg(long, value_name = "SITE", value_parser = host, help_heading = HEADING)]
    site: Vec<String>,

    /// Only uploaded or crawled in this period or later: 2019, 2019-05 or 2019-05-31, in UTC
    #[arg(long, value_name = "DATE", help_heading = HEADING)]
    since: Option<Date>,

    /// Only uploaded or crawled in this period or earlier
    #[arg(long, value_name = "DATE", help_heading = HEADING)]
    until: Option<Date>,

    /// Only from this folder or archive; repeat it for any of several
    #[arg(long, value_name = "PATH", help_heading = HEADING)]
    pub under: Vec<PathBuf>,

    /// Only from this drive, as `simdb list --roots` calls it
    #[arg(long, value_name = "ID", help_heading = HEADING)]
    drive: Option<String>,

    /// Only videos of at least this length: 90, 1:30 or 2m
    #[arg(long, value_name = "LENGTH", value_parser = seconds, help_heading = HEADING)]
    min_length: Option<f32>,

    /// Only videos of at most this length
    #[arg(long, value_name = "LENGTH", value_parser = seconds, help_heading = HEADING)]
    max_length: Option<f32>,

    /// Only with this metadata; repeat it for all of several
    #[arg(long = "where", value_name = "KEY=VALUE", value_parser = key_value, help_heading = HEADING)]
    metadata: Vec<(String, Value)>,
}

const HEADING: &str = "Filters";

impl Filters {
    pub fn filter(&self) -> Filter {
        let filter = self.site.iter().fold(Filter::new(), |filter, host| filter.site(host));
        let filter = self.words.as_deref().into_iter().fold(filter, Filter::words);
        let filter = self.since.into_iter().fold(filter, Filter::since);
        let filter = self.until.into_iter().fold(filter, Filter::until);
        let filter = self.under.iter().fold(filter, Filter::under);
        let filter = self.drive.as_deref().into_iter().fold(filter, Filter::drive);
        let filter = self.min_length.into_iter().fold(filter, Filter::min_length);
        let filter = self.max_length.into_iter().fold(filter, Filter::max_length);
        self.metadata.iter().fold(filter, |filter, (key, value)| filter.with(key, value.clone()))
    }
}

pub fn host(text: &str) -> Result<String, &'static str> {
    let host = |address: &str| Some(Url::parse(address).ok()?.host_str()?.to_owned());
    let bare = text.trim().trim_start_matches(['*', '.']);
    let host = if text.contains("://") { host(text) } else { host(&format!("http://{bare}")) };
    host.ok_or("give a host such as example.org, or a URL")
}

fn seconds(text: &str) -> Result<f32, &'static str> {
    let by_clock = |before: f32, part: &str| {
        Some(60.0 * before + part.parse().ok().filter(|part: &f32| part.is_sign_positive())?)
    };
    let by_units = || Some(text.parse::<SignedDuration>().ok()?.as_secs_f32());
    let seconds = text.splitn(3, ':').try_fold(0.0, by_clock).or_else(by_units);
    seconds.filter(|it| it.is_finite() && *it >= 0.0).ok_or("give a length such as 90, 1:30, 2m or 1h30m")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_people_type_them() {
        for same in ["90", "1:30", "0:01:30", "90s", "1.5m", "1m30s", "1 min 30 sec"] {
            assert_eq!(seconds(same), Ok(90.0), "{same}");
        }
        assert_eq!(["0.5", "2h"].map(seconds), [Ok(0.5), Ok(7200.0)]);
        for wrong in ["", "-1", "1:-30", "1:", "1:1:1:1", "nan", "inf", "2x", "2m ago"] {
            assert!(seconds(wrong).is_err(), "{wrong}");
        }
    }

    #[test]
    fn a_site_can_be_pasted_in_any_form() {
        for same in ["Example.org", "*.example.org", "example.org:8080/a", "https://me@example.org/w?v=1#t"] {
            assert_eq!(host(same).as_deref(), Ok("example.org"), "{same}");
        }
        assert_eq!(host("bücher.example").as_deref(), Ok("xn--bcher-kva.example"));
        assert!(["", "a b", "https://"].iter().all(|wrong| host(wrong).is_err()));
    }
}
