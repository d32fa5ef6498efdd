//! An open database.

use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::clusters::{GroupingCache, PreviewCache};
use super::maintenance::Deputy;
use super::profile::Profile;
use super::records;
use super::register::RegisterCache;
use super::schema::Records;
use super::segments::IndexCache;
use super::sets::{NewestCache, SeedCache, Shelves};
use super::workers::Workers;
use super::{Batch, Error, Result, Snapshot};
use crate::picture::Descriptor;
use crate::points::Space;
use crate::store::{Disk, Offset, OsDisk, Store, StoreError, Turn, View, encode};

/// Far longer than any commit takes, and short enough that a forgotten batch gets noticed.
pub(super) const DEFAULT_WRITE_TIMEOUT: Duration = Duration::from_secs(60);

/// A store of videos or of plain point sets, in one folder.
///
/// Any number of threads and processes can use a store at once. Readers never wait, and writers take turns.
/// A clone is another handle on the same open store. Dropping the last one waits for any maintenance that a
/// [commit](Batch::commit) has left to the background.
///
/// ```
/// use simdb::{Db, PointSet, Space};
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("shapes.simdb");
/// let db = Db::create(path, Space::euclidean(2))?;
///
/// let mut batch = db.write()?;
/// batch.insert("flat", PointSet::from_rows(&[[0.0, 0.0], [1.0, 0.0]])?)?;
/// batch.insert("steep", PointSet::from_rows(&[[0.0, 0.0], [1.0, 5.0]])?)?;
/// batch.commit()?;
///
/// let query = PointSet::from_rows(&[[0.0, 0.1], [1.0, 4.0]])?;
/// let hits = db.read()?.search(&query).top(1).run()?;
/// assert_eq!(hits[0].name, "steep");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Db {
    pub(super) shared: Arc<Shared>,
    pub(super) deputy: Arc<Deputy>,
    write_timeout: Duration,
}

/// What a database has in common with its snapshots.
pub(super) struct Shared {
    pub(super) store: Store,
    pub(super) space: Space,
    pub(super) holds_video: bool,
    pub(super) profile: Profile,
    pub(super) index: IndexCache,
    pub(super) seeds: SeedCache,
    pub(super) newest: NewestCache,
    pub(super) shelves: Shelves,
    pub(super) register: RegisterCache,
    pub(super) groupings: GroupingCache,
    pub(super) previews: PreviewCache,
    /// For maintenance and care.
    pub(super) workers: Workers,
    /// For whoever has the turn to write, who must not queue behind a build of the index.
    pub(super) writers: Workers,
}

impl Db {
    /// Creates a store in a folder that is new or empty. If that is interrupted, it can be run again.
    pub fn create(path: impl AsRef<Path>, space: Space) -> Result<Db> {
        Db::create_on(Arc::new(OsDisk), path.as_ref(), space)
    }

    pub(super) fn create_on(disk: Arc<dyn Disk>, path: &Path, space: Space) -> Result<Db> {
        if !(1..=Space::MAX_DIMENSION).contains(&space.dimension) {
            return Err(Error::UnsupportedSpace(space));
        }
        check_descriptor(&space)?;
        Db::new(Store::create(disk, path, records::columns_of(&space), (records::SPACE, &encode(&space)?))?)
    }

    /// Opens a store. Reading it needs no permission to write, even after a crash.
    pub fn open(path: impl AsRef<Path>) -> Result<Db> {
        Db::open_on(Arc::new(OsDisk), path.as_ref())
    }

    pub(super) fn open_on(disk: Arc<dyn Disk>, path: &Path) -> Result<Db> {
        Db::new(Store::open(disk, path)?)
    }

    /// Opens a store of this space, or creates it. A store of another space is an error.
    pub fn open_or_create(path: impl AsRef<Path>, space: Space) -> Result<Db> {
        let db = match Db::create(&path, space.clone()) {
            Err(Error::Store(StoreError::Exists(_))) => Db::open(path)?,
            created => created?,
        };
        if *db.space() != space {
            return Err(Error::WrongSpace { store: db.space().clone(), given: space.to_string() });
        }
        Ok(db)
    }

    pub(super) fn new(store: Store) -> Result<Db> {
        let space = store.read()?.small(Offset::FIRST, records::SPACE)?;
        check_descriptor(&space)?;
        let shared = Shared {
            store,
            holds_video: space == Space::video(),
            profile: Profile::of(&space),
            space,
            seeds: SeedCache::default(),
            newest: NewestCache::default(),
            shelves: Shelves::default(),
            index: IndexCache::default(),
            register: RegisterCache::default(),
            groupings: GroupingCache::default(),
            previews: PreviewCache::default(),
            workers: Workers::default(),
            writers: Workers::default(),
        };
        Ok(Db { shared: Arc::new(shared), deputy: Arc::default(), write_timeout: DEFAULT_WRITE_TIMEOUT })
    }

    /// A handle for the deputy's own thread, which must not keep the deputy from being dropped. To give up on
    /// its turn would lose a whole build, so it does not share a caller's haste.
    pub(super) fn without_deputy(&self) -> Db {
        let write_timeout = self.write_timeout.max(DEFAULT_WRITE_TIMEOUT);
        Db { shared: self.shared.clone(), deputy: Arc::default(), write_timeout }
    }

    /// Sets how long this handle waits for its turn to write. The default is a minute.
    pub fn with_write_timeout(self, write_timeout: Duration) -> Db {
        Db { write_timeout, ..self }
    }

    /// The store's folder, as an absolute path.
    pub fn path(&self) -> &Path {
        self.shared.store.path()
    }

    /// The kind of point that the store holds.
    pub fn space(&self) -> &Space {
        &self.shared.space
    }

    /// The store as of its last commit. Later commits do not show in it.
    pub fn read(&self) -> Result<Snapshot> {
        Ok(self.snapshot_of(self.shared.store.read()?))
    }

    pub(super) fn snapshot_of(&self, view: View) -> Snapshot {
        Snapshot { view, shared: self.shared.clone(), is_draft: false, new_totals: None }
    }

    /// Waits for the turn to write, which lasts until the batch is committed or dropped.
    pub fn write(&self) -> Result<Batch<'_>> {
        let (turn, draft) = self.take_turn()?;
        Ok(Batch::new(self, turn, draft))
    }

    /// Like [`Db::write`], but gives `None` at once if another writer has the turn or waits for it.
    pub fn try_write(&self) -> Result<Option<Batch<'_>>> {
        match self.take_turn_within(Duration::ZERO) {
            Err(Error::Store(StoreError::Busy { .. })) => Ok(None),
            taken => taken.map(|(turn, draft)| Some(Batch::new(self, turn, draft))),
        }
    }

    pub(super) fn take_turn(&self) -> Result<(Turn<'_>, Snapshot)> {
        self.take_turn_within(self.write_timeout)
    }

    fn take_turn_within(&self, timeout: Duration) -> Result<(Turn<'_>, Snapshot)> {
        let (turn, view) = self.shared.store.write(timeout)?;
        Ok((turn, Snapshot { is_draft: true, ..self.snapshot_of(view) }))
    }
}

/// A descriptor's name and a version stand for one definition of points, and this simdb has only its own.
fn check_descriptor(space: &Space) -> Result<()> {
    let versioned = space.tag.split_once('/').filter(|(_, version)| version.parse::<u32>().is_ok());
    match versioned.and_then(|(name, _)| name.parse().ok()).map(Descriptor::space) {
        Some(current) if current.tag != space.tag => {
            Err(Error::OtherDescriptor { stored: space.tag.clone(), current: current.tag })
        }
        _ => Ok(()),
    }
}

impl fmt::Debug for Db {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Db").field("path", &self.path()).field("space", self.space()).finish()
    }
}
