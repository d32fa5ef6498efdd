//! From a query to candidates.

mod votes;

pub(crate) use votes::{Effort, LINKS_PER_ITEM, MIN_VOTE_DOT, Shortlist, Votes};
