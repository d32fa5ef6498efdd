//! What a file is called in a store, where two drives can have a file at one path.

use crate::db::{Item, Name, Occurrence, Place, Result, Snapshot};

impl Snapshot {
    /// The name of the file at a place, which the names of its members start with.
    ///
    /// That is its path. If a file of another drive had the name first, it is the path, `@`, and its own
    /// [drive](crate::Root::drive).
    pub(crate) fn file_name(&self, place: &Place) -> Result<Name> {
        let plain = Name::from(place.path());
        let holder = self.first_of(&plain, place)?;
        let is_taken = holder.as_ref().is_some_and(|holder| is_apart(holder, place));
        if holder.is_some() && !is_taken {
            return Ok(plain);
        }
        // A file keeps its name when the other one is removed.
        match tagged(place) {
            Some(tagged) if is_taken || self.first_of(&tagged, place)?.is_some() => Ok(tagged),
            _ => Ok(plain),
        }
    }

    /// The [name](Snapshot::file_name) of the file at a place, and the items that were stored from it.
    #[cfg(feature = "ffmpeg")]
    pub(crate) fn file_at(&self, place: &Place) -> Result<(Name, Vec<Item>)> {
        let name = self.file_name(place)?;
        let items = self.item(&name)?.map(Ok).into_iter().chain(self.members(&name, place));
        Ok((name.clone(), items.collect::<Result<_>>()?))
    }

    /// The name here for an item of another store, where the drives may have come in another order.
    pub(in crate::db) fn name_for(&self, Occurrence { name, place, .. }: &Occurrence) -> Result<Name> {
        let Some(place) = place.as_ref().filter(|it| it.root.volume.is_some()) else {
            return Ok(name.clone());
        };
        let file = self.file_name(place)?;
        let is_free = file == Name::from(place.path()) && self.first_of(&file, place)?.is_none();
        Ok(if is_free { name.clone() } else { renamed(name, place, &file) })
    }

    fn first_of(&self, file: &Name, place: &Place) -> Result<Option<Item>> {
        match self.item(file)? {
            None => self.members(file, place).next().transpose(),
            loose => Ok(loose),
        }
    }

    /// Whether any item is from inside the file of this name. In doubt, one is.
    pub(in crate::db) fn has_members(&self, file: &Name) -> bool {
        // `C#2.mp4` is no member of `C`.
        let is_other_file = |place: Place| place.path().as_os_str().len() > file.as_bytes().len();
        self.items_from(file.member(""))
            .any(|item| !item.is_ok_and(|item| item.place.is_some_and(is_other_file)))
    }

    pub(crate) fn members(&self, file: &Name, place: &Place) -> impl Iterator<Item = Result<Item>> + use<'_> {
        let path = place.path();
        // Another file's own name can have a `#` in it.
        let is_member = move |item: &Item| item.place.as_ref().is_some_and(|place| place.path() == path);
        self.items_from(file.member("")).filter(move |item| item.as_ref().map_or(true, &is_member))
    }
}

/// The name of an item from `place`, once its file is called `file`. One that is not made from the path stays.
pub(super) fn renamed(name: &Name, place: &Place, file: &Name) -> Name {
    let mut stems = tagged(place).into_iter().chain([place.path().into()]);
    match stems.find_map(|stem| name.as_bytes().strip_prefix(stem.as_bytes())) {
        Some(rest @ ([] | [b'#' | b'@', ..])) => [file.as_bytes(), rest].concat().into(),
        _ => name.clone(),
    }
}

fn is_apart(item: &Item, place: &Place) -> bool {
    item.place.as_ref().is_some_and(|own| own.root.is_apart_from(&place.root))
}

fn tagged(place: &Place) -> Option<Name> {
    Some([Name::from(place.path()).as_bytes(), b"@", place.root.drive()?.as_bytes()].concat().into())
}
