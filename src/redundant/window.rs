//! A stretch of a stream that slides along it, so that memory does not grow with the stream's length.

use std::collections::VecDeque;
use std::ops::Range;

use crate::source::DecodeError;

/// What is decoded from a file, an item at a time.
pub(super) trait Stream {
    type Item;

    fn next(&mut self) -> Result<Option<Self::Item>, DecodeError>;

    /// Starts from the beginning again.
    fn rewind(&mut self) -> Result<(), DecodeError>;
}

pub(super) struct Window<S: Stream> {
    stream: S,
    items: VecDeque<S::Item>,
    /// The number of the first of `items`.
    first: usize,
}

impl<S: Stream> Window<S> {
    pub(super) fn new(stream: S) -> Window<S> {
        Window { stream, items: VecDeque::new(), first: 0 }
    }

    /// The items with these numbers, as far as the stream goes. Going back by more than half of the
    /// range's length decodes the stream again.
    pub(super) fn get(&mut self, range: Range<usize>) -> Result<&[S::Item], DecodeError> {
        if range.start < self.first {
            self.stream.rewind()?;
            (self.items, self.first) = (VecDeque::new(), 0);
        }
        let oldest = range.start.saturating_sub(range.len() / 2);
        while self.first + self.items.len() < range.end {
            let Some(item) = self.stream.next()? else { break };
            self.items.push_back(item);
            while self.first < oldest && self.items.pop_front().is_some() {
                self.first += 1;
            }
        }
        let [start, end] = [range.start, range.end].map(|number| (number - self.first).min(self.items.len()));
        Ok(&self.items.make_contiguous()[start..end])
    }
}
