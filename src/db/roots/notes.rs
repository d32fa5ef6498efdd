//! What ingest remembers of files besides their items, which moves with them.

use super::plan::Plan;
use crate::db::tables::{FAILURES, MEMBER_COUNTS};
use crate::db::{Batch, Failure, Place, Result};

/// The notes on files that are moving, each with its file's new place.
#[derive(Default)]
pub(super) struct Notes {
    failures: Vec<(Place, Failure)>,
    member_counts: Vec<(Place, usize)>,
}

impl Batch<'_> {
    pub(super) fn take_notes(&mut self, plan: &mut Plan) -> Result<Notes> {
        let mut notes = Notes::default();
        for arrival in &plan.arrivals {
            let name = self.file_name(&arrival.file.place)?;
            notes
                .member_counts
                .extend(self.view.get(MEMBER_COUNTS, &name)?.map(|it| (arrival.place.clone(), it)));
            self.draft.view.remove(MEMBER_COUNTS, &name);
        }
        for (name, failure) in self.view.scan(FAILURES, &())? {
            if let Ok((place, stamp)) = plan.route.follow(&Place::new(&name, ""))
                && super::Mismatch::between(&failure.stamp, &stamp).is_none()
            {
                notes.failures.push((place, Failure { stamp, ..failure }));
                self.draft.view.remove(FAILURES, &name);
            }
        }
        Ok(notes)
    }

    pub(super) fn put_notes(&mut self, notes: Notes) -> Result<()> {
        for (place, failure) in notes.failures {
            self.set_failure(&self.file_name(&place)?, &failure)?;
        }
        for (place, count) in notes.member_counts {
            let name = self.file_name(&place)?;
            self.draft.view.put(MEMBER_COUNTS, &name, &count)?;
        }
        Ok(())
    }
}
