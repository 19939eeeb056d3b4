use super::Tensor;
use crate::element::Element;
use crate::shape::{Layout, Shape};
use crate::storage::Storage;
use std::hash::{Hash, Hasher};

/// Tensors are equal if their lengths and their values are, however they are stored.
impl<T, S, B, L, C, M> PartialEq<Tensor<T, S, C, M>> for Tensor<T, S, B, L>
where
    T: Element + PartialEq,
    S: Shape,
    B: Storage,
    L: Layout,
    C: Storage,
    M: Layout,
{
    fn eq(&self, other: &Tensor<T, S, C, M>) -> bool {
        self.shape() == other.shape() && self.detach().iter().eq(other.detach().iter())
    }
}

impl<T: Element + Eq, S: Shape, B: Storage, L: Layout> Eq for Tensor<T, S, B, L> {}

impl<T: Element + Hash, S: Shape, B: Storage, L: Layout> Hash for Tensor<T, S, B, L> {
    #[track_caller]
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.shape().hash(state);
        self.iter().for_each(|value| value.hash(state));
    }
}
