//! Typed tables within the catalog's one ordered map of bytes.

use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::entries::{Changes, Entries};
use super::{Result, StoreError, decode, encode};

/// A stream reads more each time, up to this many, so the first entry is cheap and so is each of a million.
const STREAMED_ENTRIES: usize = 4096;

/// The keys that start with one byte. Numbers below 16 are the store's own.
pub(crate) struct Table<K, V> {
    number: u8,
    types: PhantomData<fn(K) -> V>,
}

// Deriving these would ask the same of the keys and values.
impl<K, V> Copy for Table<K, V> {}

impl<K, V> Clone for Table<K, V> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K: Key, V: Serialize + DeserializeOwned> Table<K, V> {
    pub(crate) const fn new(number: u8) -> Self {
        Table { number, types: PhantomData }
    }

    pub(super) fn get(&self, entries: &Entries, key: &K) -> Result<Option<V>> {
        let key = self.key_bytes(key);
        entries.get(&key, |stored| self.value(&key, stored).ok_or_else(|| self.damaged(entries)))
    }

    /// The entries whose keys start with `prefix`, in order.
    pub(super) fn scan(&self, entries: &Entries, prefix: &impl Key) -> Result<Vec<(K, V)>> {
        let mut found = Vec::new();
        entries.scan(&self.key_bytes(prefix), |key, stored| {
            self.entry(entries, key, stored).map(|entry| found.push(entry))
        })?;
        Ok(found)
    }

    /// Like [`Table::scan`], from `first` on, and a few at a time. An error is the last thing that it gives.
    pub(super) fn stream<'a, P: Key, F: Key>(
        self,
        entries: &'a Entries,
        prefix: &P,
        first: &F,
    ) -> impl Iterator<Item = Result<(K, V)>> + use<'a, K, V, P, F> {
        let (prefix, mut next, mut limit) = (self.key_bytes(prefix), Some(self.key_bytes(first)), 1);
        let some = move || {
            let mut found = Vec::new();
            let rest = entries.scan_some(&prefix, &next.take()?, limit, |key, stored| {
                self.entry(entries, key, stored).map(|entry| found.push(Ok(entry)))
            });
            match rest {
                Ok(rest) => (next, limit) = (rest, STREAMED_ENTRIES.min(4 * limit)),
                Err(error) => found.push(Err(error)),
            }
            Some(found)
        };
        std::iter::from_fn(some).flatten()
    }

    pub(super) fn put(&self, changes: &mut Changes, key: &K, value: &V) -> Result<()> {
        let (key, mut stored) = (self.key_bytes(key), encode(value)?);
        stored.extend(checksum(&key, &stored));
        changes.insert(key, Some(stored));
        Ok(())
    }

    pub(super) fn remove(&self, changes: &mut Changes, key: &K) {
        changes.insert(self.key_bytes(key), None);
    }

    pub(super) fn damaged(&self, entries: &Entries) -> StoreError {
        StoreError::catalog(&entries.path, format!("an entry of table {} is wrong or missing", self.number))
    }

    fn key_bytes(&self, key: &impl Key) -> Vec<u8> {
        let mut bytes = Vec::with_capacity(40);
        bytes.push(self.number);
        key.write(&mut bytes);
        bytes
    }

    fn entry(&self, entries: &Entries, key: &[u8], stored: &[u8]) -> Result<(K, V)> {
        K::read(&mut &key[1..]).zip(self.value(key, stored)).ok_or_else(|| self.damaged(entries))
    }

    fn value(&self, key: &[u8], stored: &[u8]) -> Option<V> {
        let (value, expected) = stored.split_last_chunk()?;
        (checksum(key, value) == *expected).then(|| decode(value))?
    }
}

/// Each entry checks itself, whichever way it took from the disk.
fn checksum(key: &[u8], value: &[u8]) -> [u8; 4] {
    let mut hasher = crc32fast::Hasher::new();
    hasher.update(key);
    hasher.update(value);
    hasher.finalize().to_le_bytes()
}

/// A value whose bytes sort as it does.
pub(crate) trait Key: Sized {
    fn write(&self, bytes: &mut Vec<u8>);
    /// Takes a key off the front of `bytes`.
    fn read(bytes: &mut &[u8]) -> Option<Self>;
}

impl Key for () {
    fn write(&self, _: &mut Vec<u8>) {}

    fn read(_: &mut &[u8]) -> Option<()> {
        Some(())
    }
}

impl<const N: usize> Key for [u8; N] {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self);
    }

    fn read(bytes: &mut &[u8]) -> Option<Self> {
        bytes.split_off(..N)?.try_into().ok()
    }
}

impl Key for u32 {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.to_be_bytes().write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<u32> {
        Key::read(bytes).map(u32::from_be_bytes)
    }
}

/// Takes all that is left, so it can only be the last part of a key.
impl Key for Vec<u8> {
    fn write(&self, bytes: &mut Vec<u8>) {
        bytes.extend(self);
    }

    fn read(bytes: &mut &[u8]) -> Option<Vec<u8>> {
        Some(std::mem::take(bytes).to_vec())
    }
}

impl<A: Key, B: Key> Key for (A, B) {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
        self.1.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<(A, B)> {
        Some((A::read(bytes)?, B::read(bytes)?))
    }
}
