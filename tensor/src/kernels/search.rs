//! Looks for values.

use super::dispatch::{self, Loop};

/// Whether `test` accepts some value. It does not stop at the first, so that the loop vectorises.
#[inline]
pub(crate) fn any<T: Copy>(values: &[T], test: impl Fn(T) -> bool) -> bool {
    let mut found = false;
    dispatch::any(Any(values, test, &mut found));
    found
}

struct Any<'a, T, F>(&'a [T], F, &'a mut bool);

impl<T: Copy, F: Fn(T) -> bool> Loop for Any<'_, T, F> {
    #[inline(always)]
    fn run<Level>(self) {
        let mut found = 0;
        for &x in self.0 {
            found |= u32::from(self.1(x));
        }
        *self.2 = found != 0;
    }
}
