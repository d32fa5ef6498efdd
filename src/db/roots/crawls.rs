//! What ingest remembers of archives and sidecars, which moves with them.

use std::collections::BTreeMap;

use super::Mismatch;
use super::plan::Plan;
use crate::db::notes::crawls::{ARCHIVES, ORPHANS, SIDECARS};
use crate::db::{ArchiveNote, Batch, Failure, Name, Orphan, Place, Result, SidecarNote};

/// The notes on archives and sidecars that are moving.
#[derive(Default)]
pub(super) struct Crawls {
    /// By their old names.
    archives: BTreeMap<Name, Archive>,
    sidecars: Vec<(Place, SidecarNote)>,
}

/// Its members have their old names.
struct Archive {
    place: Place,
    note: ArchiveNote,
    failures: Vec<(Name, Failure)>,
    orphans: BTreeMap<Name, Orphan>,
}

impl Batch<'_> {
    pub(super) fn take_crawls(&mut self, plan: &mut Plan) -> Result<Crawls> {
        let (mut crawls, mut arrivals) = (Crawls::default(), BTreeMap::new());
        for arrival in &plan.arrivals {
            let name = self.file_name(&arrival.file.place)?;
            crawls.sidecars.extend(self.sidecar_note(&name)?.map(|note| (arrival.place.clone(), note)));
            self.draft.view.remove(SIDECARS, &name);
            arrivals.insert(name, (arrival.place.clone(), arrival.stamps[1]));
        }
        for (file, mut note) in self.view.scan(ARCHIVES, &())? {
            // An archive without items is no arrival.
            let barren = || plan.route.follow(&Place::new(&file, "")).ok().filter(|_| note.item_count == 0);
            let arrival = arrivals.remove(&file);
            let is_vouched_for =
                arrival.as_ref().is_some_and(|it| it.1.size_bytes == note.last_stamp.size_bytes);
            let Some((place, now)) = arrival.or_else(barren) else { continue };
            if is_vouched_for || Mismatch::between(&note.last_stamp, &now).is_none() {
                note.restamp(now);
                let failures = self.member_failures(&file).collect::<Result<_>>()?;
                self.forget_archive(&file)?;
                crawls.archives.insert(file, Archive { place, note, failures, orphans: BTreeMap::new() });
            }
        }
        for (key, orphan) in self.view.scan(ORPHANS, &())? {
            if let Some(archive) = crawls.archives.get_mut(&orphan.file) {
                self.draft.view.remove(ORPHANS, &key);
                archive.orphans.insert(key.1, orphan);
            }
        }
        Ok(crawls)
    }

    pub(super) fn put_crawls(&mut self, crawls: Crawls) -> Result<()> {
        for (place, note) in crawls.sidecars {
            self.set_sidecar_note(&self.file_name(&place)?, &note)?;
        }
        for (old, Archive { place, note, failures, orphans }) in crawls.archives {
            let file = self.file_name(&place)?;
            let renamed = |name: &Name| file.member(name.id_in(&old));
            self.set_archive_note(&file, &note)?;
            for (name, failure) in failures {
                let name = renamed(&name);
                let suffix_bytes = name.as_bytes().len() - place.path().as_os_str().len();
                self.set_failure(&name, &Failure { suffix_bytes, ..failure })?;
            }
            for (name, orphan) in orphans {
                let (root, relative_path) = (place.root.clone(), place.relative_path.clone());
                self.set_orphan(
                    &renamed(&name),
                    &Orphan { file: file.clone(), root, relative_path, ..orphan },
                )?;
            }
        }
        Ok(())
    }
}
