//! Walks the first axis of an array whose type is known only at run time.

use std::ops::Range;

/// Makes a row only when it is asked for, since there may be 2^40 empty ones.
pub(super) struct RowIter<F> {
    pub(super) indices: Range<usize>,
    pub(super) row: F,
}

impl<T, F: Fn(usize) -> T> Iterator for RowIter<F> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.indices.next().map(&self.row)
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.indices.size_hint()
    }

    fn nth(&mut self, skipped: usize) -> Option<T> {
        self.indices.nth(skipped).map(&self.row)
    }

    fn count(self) -> usize {
        self.indices.len()
    }

    fn last(mut self) -> Option<T> {
        self.next_back()
    }
}

impl<T, F: Fn(usize) -> T> DoubleEndedIterator for RowIter<F> {
    fn next_back(&mut self) -> Option<T> {
        self.indices.next_back().map(&self.row)
    }

    fn nth_back(&mut self, skipped: usize) -> Option<T> {
        self.indices.nth_back(skipped).map(&self.row)
    }
}

impl<T, F: Fn(usize) -> T> ExactSizeIterator for RowIter<F> {}
