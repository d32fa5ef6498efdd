//! An archive as a crawl leaves it, with titles, sites and dates.

use simdb::{Content, Occurrence, Provenance, Space};

use super::{Archive, Edit, Items, Random};

/// A small archive's clusters are few and mostly pairs. With these, any crawl has two pages of full rows to list.
const PLANTED_CLUSTERS: usize = 50;
const PLANTED_COPIES: usize = 8;
const PLANTED_ITEMS: usize = PLANTED_CLUSTERS * PLANTED_COPIES;

const SITES: [&str; 4] = ["a.example", "b.example", "c.example", "d.example"];
const TOPICS: [&str; 4] = ["harbour", "kitchen", "parade", "summit"];

/// The planted clusters, and then the items of an [`Archive`]. Those are short, since all must be matched.
pub struct Crawl {
    seed: u64,
    item_count: usize,
}

impl Crawl {
    pub fn new(seed: u64, item_count: usize) -> Crawl {
        Crawl { seed, item_count }
    }
}

impl Items for Crawl {
    fn label(&self) -> String {
        format!("crawl-{}", self.seed)
    }

    fn space(&self) -> Space {
        Space::video()
    }

    fn item_count(&self) -> usize {
        self.item_count
    }

    fn content(&self, item: usize) -> Content {
        // Each planted film is the first of an archive of its own.
        let planted = || Archive::new(self.seed + 1 + (item / PLANTED_COPIES) as u64, 1);
        match item.checked_sub(PLANTED_ITEMS) {
            Some(number) => Archive::new(self.seed, self.item_count).short_video(number).into(),
            None => planted().copy_of(0, Edit::Mild, item as u64).into(),
        }
    }

    fn occurrence(&self, item: usize) -> Occurrence {
        let mut random = Random::new("origin", &[self.seed, item as u64]);
        let (site, topic) = (SITES[random.below(SITES.len())], TOPICS[random.below(TOPICS.len())]);
        Occurrence::new(self.name(item))
            .with(Provenance::SITE, site)
            .with(Provenance::URL, format!("https://{site}/watch/{item}"))
            .with(Provenance::TITLE, format!("Video of the {topic}"))
            .with(Provenance::DATE, format!("{}-06-01", 2010 + random.below(15)))
    }
}
