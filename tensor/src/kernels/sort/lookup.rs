//! Functions that find one value among sorted ones.

use super::keys::Key;
use crate::kernels::DynView;
use crate::scalar::{Scalar, cast, is_nan};

/// How many of `sorted` come before a value, or with `after_ties`, do not come after it.
pub(crate) fn place_in<T: Scalar>(
    sorted: DynView<'_, T>,
    after_ties: bool,
) -> impl Fn((T,)) -> i64 + Sync {
    move |(x,)| {
        let (sorted, key) = (sorted.line(), i64::of(x));
        let is_before = |at| {
            let other = i64::of(sorted.get(at));
            (other < key) | (after_ties & (other == key))
        };
        let (mut start, mut len) = (0, sorted.len());
        while len > 1 {
            let middle = start + len / 2;
            start = std::hint::select_unpredictable(is_before(middle), middle, start);
            len -= len / 2;
        }
        (start + usize::from(len == 1 && is_before(start))) as i64
    }
}

/// Whether a value equals one of `members`.
pub(crate) fn member_of<T: Scalar>(
    members: &DynView<'_, T>,
) -> impl Fn((T,)) -> bool + Sync + use<T> {
    let mut keys: Vec<_> = members
        .values()
        .filter(|&x| !is_nan(x))
        .map(i64::of)
        .collect();
    i64::sort(&mut keys);
    keys.dedup();
    move |(x,)| keys.binary_search(&i64::of(x)).is_ok()
}

/// The bin of a value, if it is within `edges`. They ascend, and the last bin holds both of its own.
pub(crate) fn bin_of<T: Scalar>(edges: &[f64]) -> impl Fn(T) -> Option<usize> {
    let (last, low, high) = (edges.len() - 2, edges[0], edges[edges.len() - 1]);
    let scale = (last + 1) as f64 / (high - low);
    move |x| {
        let x = cast::<T, f64>(x);
        (low <= x && x <= high).then(|| match (((x - low) * scale) as usize).min(last) {
            // The guess is nearly always right if the bins are equally wide.
            bin if edges[bin] <= x && x < edges[bin + 1] => bin,
            _ => (edges.partition_point(|&edge| edge <= x) - 1).min(last),
        })
    }
}
