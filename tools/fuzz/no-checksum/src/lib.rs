//! Takes the place of crc32fast while fuzzing: the checksum of anything is 0.

pub fn hash(_: &[u8]) -> u32 {
    0
}

#[derive(Clone, Debug, Default)]
pub struct Hasher;

impl Hasher {
    pub fn new() -> Hasher {
        Hasher
    }

    pub fn new_with_initial(_: u32) -> Hasher {
        Hasher
    }

    pub fn new_with_initial_len(_: u32, _: u64) -> Hasher {
        Hasher
    }

    pub fn update(&mut self, _: &[u8]) {}

    pub fn combine(&mut self, _: &Hasher) {}

    pub fn reset(&mut self) {}

    pub fn finalize(self) -> u32 {
        0
    }
}
