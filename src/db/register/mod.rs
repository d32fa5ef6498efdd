//! What filters and statistics ask of each item, kept in memory so that they need not read every record.
//!
//! It is made at its first use, and then follows the points column. So a commit pays nothing for it, and nothing that
//! is stored can disagree with the records.

mod cards;
mod census;
mod grams;
mod words;

use std::sync::{PoisonError, RwLock};

use self::cards::{Card, Register};
pub use self::census::Census;
pub(super) use self::grams::Grams;
pub(super) use self::words::{Words, text_of};
use super::content::ContentId;
use super::records::POINTS;
use super::{Filter, Result, Snapshot};

/// The register of an open store.
#[derive(Default)]
pub(super) struct RegisterCache(RwLock<Option<Register>>);

impl Snapshot {
    /// The contents that have an item which the filter admits, in order.
    pub(super) fn contents_where(&self, filter: &Filter) -> Result<Vec<ContentId>> {
        let mut contents = Vec::new();
        self.with_register(|register| self.visit(register, filter, |card| contents.push(card.content)))?;
        contents.sort_unstable();
        contents.dedup();
        Ok(contents)
    }

    /// Visits the cards of the items that a filter admits.
    fn visit(&self, register: &Register, filter: &Filter, mut visit: impl FnMut(&Card)) -> Result<()> {
        for card in register.as_of(self.view.end(POINTS), |grams| filter.may_admit(grams)) {
            if filter.admits_length(card.seconds)
                && filter.admits_origin(card.site.as_deref(), card.date)
                && filter.admits_text(&card.text)
                && (!filter.needs_details()
                    || filter.admits_details(&self.describe(self.occurrence_at(card.at)?)?))
            {
                visit(card);
            }
        }
        Ok(())
    }

    /// A batch, and a snapshot that is older than the store's register, make one of their own.
    fn with_register<T>(&self, job: impl FnOnce(&Register) -> Result<T>) -> Result<T> {
        if !self.is_draft {
            let cache = &self.shared.register.0;
            let shared = || cache.read().unwrap_or_else(PoisonError::into_inner);
            let is_behind = |slot: &Option<Register>| slot.as_ref().is_none_or(|it| it.is_behind(&self.view));
            if is_behind(&shared()) {
                let mut slot = cache.write().unwrap_or_else(PoisonError::into_inner);
                if is_behind(&slot) {
                    *slot = Some(slot.take().map_or_else(|| Register::of(self), |it| it.follow(self))?);
                }
            }
            if let Some(register) = shared().as_ref().filter(|register| register.covers(&self.view)) {
                return job(register);
            }
        }
        job(&Register::of(self)?)
    }
}
