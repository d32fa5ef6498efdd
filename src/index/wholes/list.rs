//! The list of one seed: an entry for each item that has it among its best, in the order of their districts.
//!
//! A block is the count of entries, then their short keys, their long keys, their owners, and where each district
//! starts and the last one ends.

use bytemuck::{Pod, Zeroable, bytes_of, try_cast_slice};

use crate::points::prefetch;
use crate::signature::{BestSeeds, Key, Keys, Probe};

/// A little-endian `u32` at any address.
type Word = [u8; 4];

/// The item of an entry.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Owner {
    pub(super) item: Word,
    pub(super) best: BestSeeds,
}

/// An entry on its way into a list.
pub(super) struct Entry<K: Keys> {
    pub(super) district: usize,
    pub(super) key: Key<K>,
    pub(super) owner: Owner,
}

pub(super) struct List<'a, K: Keys> {
    pub(super) shorts: &'a [K::Short],
    pub(super) longs: &'a [K::Long],
    pub(super) owners: &'a [Owner],
    starts: &'a [Word],
}

/// A short list has no starts, since it is quicker to scan it whole than to look up districts.
fn start_count(entry_count: usize, district_count: usize) -> usize {
    if entry_count > district_count / 4 { district_count + 1 } else { 0 }
}

pub(super) fn to_bytes<K: Keys>(mut entries: Vec<Entry<K>>, district_count: usize) -> Vec<u8> {
    entries.sort_by_key(|entry| entry.district);
    let word = |number: usize| (number as u32).to_le_bytes();
    let mut bytes = word(entries.len()).to_vec();
    entries.iter().for_each(|entry| bytes.extend(bytes_of(&entry.key.0)));
    entries.iter().for_each(|entry| bytes.extend(bytes_of(&entry.key.1)));
    entries.iter().for_each(|entry| bytes.extend(bytes_of(&entry.owner)));
    for district in 0..start_count(entries.len(), district_count) {
        bytes.extend(word(entries.partition_point(|entry| entry.district < district)));
    }
    bytes
}

impl<'a, K: Keys> List<'a, K> {
    /// `None` if the bytes are not a list.
    pub(super) fn from_bytes(bytes: &'a [u8], district_count: usize) -> Option<List<'a, K>> {
        fn take<'a, T: Pod>(bytes: &mut &'a [u8], count: usize) -> Option<&'a [T]> {
            try_cast_slice(bytes.split_off(..count.checked_mul(size_of::<T>())?)?).ok()
        }
        let (count, mut bytes) = bytes.split_first_chunk()?;
        let count = u32::from_le_bytes(*count) as usize;
        let list = List {
            shorts: take(&mut bytes, count)?,
            longs: take(&mut bytes, count)?,
            owners: take(&mut bytes, count)?,
            starts: take(&mut bytes, start_count(count, district_count))?,
        };
        prefetch(list.starts);
        bytes.is_empty().then_some(list)
    }

    /// Adds the runs of entries in the probe's districts. `None` if one lies outside the list.
    pub(super) fn runs(&self, probe: &Probe<K>, mut add: impl FnMut(usize, &'a [K::Short])) -> Option<()> {
        if self.starts.is_empty() {
            add(0, self.shorts);
            return Some(());
        }
        let start = |district: usize| Some(u32::from_le_bytes(*self.starts.get(district)?) as usize);
        for districts in &probe.districts {
            let first = start(districts.start)?;
            add(first, self.shorts.get(first..start(districts.end)?)?);
        }
        Some(())
    }
}
