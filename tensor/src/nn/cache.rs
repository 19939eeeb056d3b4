//! The keys and the values of the positions that a decoder has seen.

use crate::scalar::Float;
use crate::shape::{Dim, Dyn, Strided};
use crate::tensor::{Operand, Tensor, View};

/// The keys and the values of `H` heads of depth `D`, for a growing number of positions.
///
/// Its room doubles when it is full, so appending takes constant time on average, and each head's
/// positions lie in a row, which is how attention reads them.
///
/// ```
/// use tensor::{nn::KeyValueCache, prelude::*};
///
/// let mut cache = KeyValueCache::new(Const::<1>, Const::<2>);
/// let (query, key) = (tensor![[[1.0, 0.0]]], tensor![[[0.0, 1.0]]]);
/// cache.append(&key, tensor![[[2.0, 2.0]]]);
/// cache.append(&key, tensor![[[4.0, 8.0]]]);
/// assert_eq!(query.causal_attention(cache.keys(), cache.values()), tensor![[[3.0, 5.0]]]);
///
/// cache.truncate(1);
/// assert_eq!((cache.len(), cache.is_empty()), (1, false));
/// ```
#[derive(Clone, Debug)]
pub struct KeyValueCache<T: Float, H: Dim, D: Dim> {
    rooms: [Tensor<T, (H, Dyn, D)>; 2],
    len: usize,
}

/// The [type's example](KeyValueCache) has each of these.
impl<T: Float, H: Dim, D: Dim> KeyValueCache<T, H, D> {
    /// A cache with no positions.
    #[must_use]
    pub fn new(heads: H, depth: D) -> Self {
        Self {
            rooms: [(); 2].map(|()| Tensor::zeros_shaped((heads, Dyn::new(0), depth))),
            len: 0,
        }
    }

    /// Adds the keys and the values of `N` positions.
    ///
    /// # Panics
    ///
    /// If run-time lengths differ.
    #[track_caller]
    pub fn append<N: Dim>(
        &mut self,
        keys: impl Operand<T, Shape = (H, N, D)>,
        values: impl Operand<T, Shape = (H, N, D)>,
    ) {
        let (new, (heads, room, depth)) = (
            [
                keys.as_view().into_strided(),
                values.as_view().into_strided(),
            ],
            self.rooms[0].shape(),
        );
        let (expected, found) = (
            [heads.size(), new[0].sizes()[1], depth.size()],
            new.map(|part| part.sizes()),
        );
        assert!(
            found == [expected; 2],
            "expected keys and values of shape {expected:?}, found {:?} and {:?}",
            found[0],
            found[1]
        );
        let end = self.len.saturating_add(expected[1]);
        for (cells, new) in self.rooms.iter_mut().zip(new) {
            if end > room.size() {
                let mut larger =
                    Tensor::zeros_shaped((heads, Dyn::new(end.saturating_mul(2)), depth));
                larger
                    .view_mut()
                    .slice::<1>(..self.len)
                    .erased_mut()
                    .assign(&cells.view().slice::<1>(..self.len).erased());
                *cells = larger;
            }
            cells
                .view_mut()
                .slice::<1>(self.len..end)
                .erased_mut()
                .assign(&new.erased());
        }
        self.len = end;
    }

    /// The keys so far.
    #[must_use]
    pub fn keys(&self) -> View<'_, T, (H, Dyn, D), Strided> {
        self.rooms[0].view().slice::<1>(..self.len)
    }

    /// The values so far.
    #[must_use]
    pub fn values(&self) -> View<'_, T, (H, Dyn, D), Strided> {
        self.rooms[1].view().slice::<1>(..self.len)
    }

    /// The number of positions.
    #[must_use]
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are no positions.
    #[must_use]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// Forgets all but the first `len` positions, and keeps the memory.
    pub fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }
}
