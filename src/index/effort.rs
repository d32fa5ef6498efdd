//! How hard a search for a video tries.

use super::Look;

/// The matches that an insertion looks for at each moment. It bounds the edges of a large group.
pub(crate) const LINKS_PER_ITEM: usize = 16;

/// Among more plain copies than that, an insertion stops at this many whole ones. Whatever else shares footage with
/// it has met those, and it takes three removals to leave it hanging by one match.
pub(crate) const CROWD_LINKS: usize = 4;

/// The share of the matches that pruning keeps, unless a search says otherwise.
pub(crate) const DEFAULT_RECALL: f32 = 0.99;

/// The misses in a row after which a search at the usual recall only screens. To lose ten times fewer matches it goes
/// ten times as far.
const SEARCH_PATIENCE: f32 = 16.0;

/// An insertion of so many moments, a minute's, screens as many outsiders as a search does.
const FULLY_SCREENED_MOMENTS: usize = 180;

/// Each moment keeps the votes of this many items beyond its quota. A copy that is weaker than all is lost in chance.
const SPARE_VOTES: usize = 48;

/// Plain copies that are less alike than this are not looked for first.
const PLAIN_COSINE: f32 = 0.8;

/// A copy this alike makes as good a link as any. Preferring the newest of them spreads a crowd's edges evenly.
const LINK_COSINE: f32 = 0.88;

#[derive(Clone, Copy)]
pub(crate) struct Effort {
    /// The matches that are wanted at each moment of the query.
    pub(crate) quota: usize,
    /// The misses in a row after which the rest are outsiders.
    pub(crate) patience: usize,
    /// Candidates with fewer votes are not tried. One copy in 300 has under 0.3.
    pub(crate) least_weight: f32,
    /// Whether the query asks with its unlikely probes too.
    pub(crate) is_thorough: bool,
    /// The items beyond the quota whose votes each moment keeps.
    pub(crate) spare_votes: usize,
    pub(crate) recall: f32,
    pub(crate) shortcut: Option<Shortcut>,
}

/// When plain copies make the rest of a search needless.
#[derive(Clone, Copy)]
pub(crate) struct Shortcut {
    /// The look has to find all that it wants.
    pub(crate) look: Look,
    /// So many of those have to hold all of the query.
    pub(crate) copies: usize,
    /// Whether the query has to hold all of them too.
    pub(crate) is_mutual: bool,
}

impl Effort {
    pub(crate) const INSERTION: Effort = Effort {
        quota: LINKS_PER_ITEM,
        patience: 4,
        least_weight: 0.3,
        is_thorough: false,
        spare_votes: SPARE_VOTES,
        recall: DEFAULT_RECALL,
        shortcut: Some(Shortcut {
            look: plain_copies(LINKS_PER_ITEM + 1, DEFAULT_RECALL, LINK_COSINE),
            copies: CROWD_LINKS,
            is_mutual: true,
        }),
    };

    /// Looks past `top`, since the order of votes is not quite that of scores.
    pub(crate) fn search(top: usize, recall: f32) -> Effort {
        let look = plain_copies(top, recall, 1.0);
        Effort {
            quota: top.saturating_add(LINKS_PER_ITEM),
            patience: (SEARCH_PATIENCE * ((1.0 - DEFAULT_RECALL) / (1.0 - recall)).max(1.0)).round() as usize,
            least_weight: 0.0,
            is_thorough: true,
            spare_votes: SPARE_VOTES,
            recall,
            shortcut: Some(Shortcut { look, copies: top, is_mutual: false }),
        }
    }

    /// How many outsiders to screen: in a large store, a hard crop can rank behind a hundred look-alikes. The number
    /// grows as the cost of scanning the lists does, and for an insertion that goes by its length too.
    pub(crate) fn outsiders(self, stored_count: u32, moment_count: usize) -> usize {
        let moments = if self.is_thorough { FULLY_SCREENED_MOMENTS } else { moment_count };
        stored_count.isqrt() as usize / 2 * moments.min(FULLY_SCREENED_MOMENTS) / FULLY_SCREENED_MOMENTS
    }

    /// For a search that wants only some of the items, whose votes the others could crowd out.
    pub(crate) fn selective(self) -> Effort {
        Effort { spare_votes: usize::MAX, ..self }
    }
}

/// Three hits from all over the query are more than an intro gives.
const fn plain_copies(wanted: usize, recall: f32, best_cosine: f32) -> Look {
    Look { wanted, recall, cosines: [PLAIN_COSINE, best_cosine], least_hits: 3, is_greedy: false }
}
