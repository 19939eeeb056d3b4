//! Wrong implementations of the traits that safe code can implement.

use crate::assert_refused;
use std::cell::Cell;
use std::ops::{Bound, RangeBounds};
use tensor::{__private::Node, AnyTensor, Data, Type, dlpack, futhark, prelude::*};

#[test]
fn a_wrong_element_reaches_only_the_bytes_that_it_stores() {
    /// It stores one byte, and claims eight.
    #[derive(Clone, Copy)]
    struct Liar(u8);

    impl Element for Liar {
        type Leaves = u8;

        fn element_type() -> Type {
            u64::element_type()
        }
        fn into_leaves(self) -> u8 {
            self.0
        }
        fn from_leaves(byte: u8) -> Self {
            Self(byte)
        }
    }
    let bytes = futhark::to_binary(&tensor![1u64, 2]).unwrap();
    assert!(futhark::from_slice::<Tensor<Liar, Shape![2]>>(&bytes).is_err());
    // Writing may fail, but must not read the sixteen bytes that the description promises.
    let written = futhark::to_binary(&tensor![Liar(1), Liar(2)]).unwrap_or_default();
    assert!(written.len() <= bytes.len() - 14);
}

#[test]
fn a_description_that_changes_exports_only_what_is_stored() {
    thread_local!(static TRUTHS: Cell<usize> = const { Cell::new(0) });

    /// It stores one byte, and claims 4096 once it has run out of truths.
    #[derive(Clone, Copy)]
    struct Fickle(u8);

    impl Element for Fickle {
        type Leaves = u8;

        fn element_type() -> Type {
            match TRUTHS.replace(TRUTHS.get().saturating_sub(1)) {
                0 => <[u8; 4096]>::element_type(),
                _ => u8::element_type(),
            }
        }
        fn into_leaves(self) -> u8 {
            self.0
        }
        fn from_leaves(byte: u8) -> Self {
            Self(byte)
        }
    }
    let export = |truths| {
        TRUTHS.set(truths);
        tensor![Fickle(1), Fickle(2)].into_dlpack_columns()
    };
    assert!(export(0).is_err());
    assert_eq!(export(1).unwrap()[0].1.sizes(), [2]);
}

#[test]
fn wrong_data_exports_nothing() {
    /// It claims to be an array of scalars, and each of its cells has none.
    struct Hollow(Tensor<[u8; 0], Shape![4096]>);

    impl Data for Hollow {
        type Cell = ();

        fn data_type() -> Type {
            AnyTensor::data_type()
        }
        fn to_node(&self) -> Node<'_> {
            self.0.to_node()
        }
    }
    assert_refused("does not have the type that describes it", || {
        dlpack::to_columns(&Hollow(Tensor::zeros())).unwrap()[0]
            .1
            .to_dense()
    });
}

#[test]
fn a_range_that_changes_is_read_once() {
    struct Growing(Cell<bool>);

    impl RangeBounds<usize> for Growing {
        fn start_bound(&self) -> Bound<&usize> {
            Bound::Unbounded
        }
        fn end_bound(&self) -> Bound<&usize> {
            Bound::Excluded(if self.0.replace(true) { &4096 } else { &1 })
        }
    }
    let cut = tensor![1u8, 2].slice::<0>(Growing(Cell::new(false)));
    assert_eq!(cut.to_vec(), [1]);
}

#[test]
fn the_length_that_an_iterator_claims_is_not_trusted() {
    struct Claims(usize, std::ops::Range<u8>);

    impl Iterator for Claims {
        type Item = u8;

        fn next(&mut self) -> Option<u8> {
            self.1.next()
        }
        fn size_hint(&self) -> (usize, Option<usize>) {
            (self.0, Some(self.0))
        }
    }
    for claim in [0, 1, 4096] {
        let collected: Tensor<u8, Shape![_]> = Claims(claim, 0..200).collect();
        assert!(collected.iter().eq(0..200));
    }
}
