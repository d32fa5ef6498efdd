//! What ingest remembers of files besides their items, which moves with them.

use super::plan::Plan;
use crate::db::tables::{FAILURES, MEMBER_COUNTS};
use crate::db::{Batch, Failure, Place, Result};

/// The notes on files that are moving, each with its file's new place.
pub(super) struct Notes {
    failures: Vec<(Place, Failure)>,
    member_counts: Vec<(Place, usize)>,
    #[cfg(feature = "archives")]
    crawls: super::crawls::Crawls,
}

impl Batch<'_> {
    pub(super) fn take_notes(&mut self, plan: &mut Plan) -> Result<Notes> {
        let mut notes = Notes {
            failures: Vec::new(),
            member_counts: Vec::new(),
            #[cfg(feature = "archives")]
            crawls: self.take_crawls(plan)?,
        };
        for arrival in &plan.arrivals {
            let name = self.file_name(&arrival.file.place)?;
            notes
                .member_counts
                .extend(self.view.get(MEMBER_COUNTS, &name)?.map(|it| (arrival.place.clone(), it)));
            self.draft.view.remove(MEMBER_COUNTS, &name);
        }
        for (name, failure) in self.view.scan(FAILURES, &())? {
            if let Ok((place, stamp)) = plan.route.follow(&Place::new(&name, ""))
                && failure.stamp.is_some_and(|stored| super::Mismatch::between(&stored, &stamp).is_none())
            {
                notes.failures.push((place, Failure { stamp: Some(stamp), ..failure }));
                self.draft.view.remove(FAILURES, &name);
            }
        }
        Ok(notes)
    }

    pub(super) fn put_notes(&mut self, notes: Notes) -> Result<()> {
        #[cfg(feature = "archives")]
        self.put_crawls(notes.crawls)?;
        for (place, failure) in notes.failures {
            let name = self.file_name(&place)?;
            let suffix_bytes = name.as_bytes().len() - place.path().as_os_str().len();
            self.set_failure(&name, &Failure { suffix_bytes, ..failure })?;
        }
        for (place, count) in notes.member_counts {
            let name = self.file_name(&place)?;
            self.draft.view.put(MEMBER_COUNTS, &name, &count)?;
        }
        Ok(())
    }
}
