//! The hidden items that the macros call, with arguments that no macro would give.

use crate::assert_refused;
use tensor::{__private as private, AnyTensor, Data, FromData, Owned, Storage, prelude::*};

#[test]
fn hidden_methods_check_their_lengths() {
    let x = tensor![1u8, 2, 3, 4];
    assert_refused("number of elements", || x.view().__reshape::<Shape![400]>());
    assert_refused("the lengths follow from the shape's type", || {
        x.view().__range::<0, 0, 2, 400>()
    });
    assert_refused("the range 0..400 is out", || {
        x.view().__range::<0, 0, 400, 400>()
    });
    assert_refused("the index 4 is out", || x.view().__index::<0, 4>());
    assert_refused("the range 2..402 is out", || {
        x.view().__range_back::<0, 2, 0, 400>()
    });
    assert_refused("the index 4 is out", || x.view().__index_back::<0, 0>());
}

#[test]
fn the_steps_of_rearrange_check_their_arguments() {
    let x = tensor![[1u8, 2], [3, 4]];
    assert_refused("not a permutation", || {
        private::reorder(x.view(), &[0, 0], shape![2, 2])
    });
    assert_refused("not a permutation", || {
        private::reorder(x.view(), &[0, 7], shape![2, 2])
    });
    assert_refused("the lengths follow from the shape's type", || {
        private::reorder(x.view(), &[1, 0], shape![2, 9])
    });
    assert_refused("the lengths follow from the shape's type", || {
        private::split(x.view(), &[], shape![2, 9])
    });
    assert_refused("index out of bounds", || {
        private::split(x.view(), &[1, 1, 1], shape![2, 2, 9])
    });
    assert_refused("a tensor of shape [5]", || {
        private::merge(x.view(), shape![5])
    });
}

#[test]
fn a_storage_made_from_nothing_owns_nothing() {
    fn forge<B: Storage>() -> bool {
        B::gather([]).select(0..usize::MAX).try_into_owned().is_ok()
    }
    assert!(forge::<Owned>());
    assert!(!forge::<tensor::Mut<'static>>());
}

#[test]
fn a_node_of_another_type_makes_no_tensor() {
    let bytes = tensor![2u8, 3];
    assert!(Tensor::<bool, Shape![2]>::from_node(bytes.to_node()).is_err());
    assert!(Tensor::<u64, Shape![2]>::from_node(bytes.to_node()).is_err());
    assert!(Tensor::<[u8; 9], Shape![2]>::from_node(bytes.to_node()).is_err());
    assert!(Tensor::<(u8, u8), Shape![2]>::from_node(bytes.to_node()).is_err());
}

#[test]
fn lengths_without_their_cells_are_not_exported() {
    let hollow = Tensor::<[u8; 0], Shape![4096]>::zeros();
    assert_refused("does not have the type that describes it", || {
        let any = AnyTensor::from_node(hollow.to_node()).unwrap();
        any.into_dlpack().to_dense()
    });
}
