//! `#[tensor(discriminants)]`.

use crate::formats::{assert_read_as, assert_stored_as, through_each};
use tensor::{DataErrorKind, futhark, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[tensor(discriminants)]
#[repr(u16)]
enum Status {
    Missing = 404,
    Fine = 200,
    Created,
}

/// Neither `Copy` nor an element.
#[derive(Data, Debug, PartialEq)]
#[tensor(discriminants)]
#[repr(i64)]
enum Limit {
    Most = i64::MAX,
    Least = i64::MIN,
    Unset = -1,
}

#[test]
fn an_element_is_stored_as_its_integer() {
    assert_stored_as(&Status::Created, &201u16, &Status::Created);
    let cells = vec![Status::Fine, Status::Missing, Status::Created];
    assert_stored_as(&cells, &vec![200u16, 404, 201], &cells);
    assert_stored_as(&Vec::<Status>::new(), &Vec::<u16>::new(), &Vec::new());
}

#[test]
fn other_data_is_stored_as_its_integer() {
    assert_stored_as(&Limit::Unset, &-1i64, &Limit::Unset);
    let items = vec![(Limit::Least, 1u8), (Limit::Most, 2)];
    assert_stored_as(&items, &vec![(i64::MIN, 1u8), (i64::MAX, 2)], &items);
}

#[test]
fn the_widest_codes_survive() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    #[tensor(discriminants)]
    #[repr(u64)]
    enum Mask {
        All = u64::MAX,
        Empty = 0,
    }

    let masks = [Mask::Empty, Mask::All];
    assert_stored_as(&masks, &[0, u64::MAX], &masks);
}

#[test]
fn without_the_attribute_they_are_ignored() {
    #[derive(Element, Clone, Copy)]
    #[repr(u16)]
    enum Plain {
        A = 404,
        B = 200,
    }

    let bytes = futhark::to_binary(&[Plain::A, Plain::B]).unwrap();
    assert_eq!(bytes, futhark::to_binary(&[0i8, 1]).unwrap());
}

#[test]
fn a_tensor_keeps_its_masks_and_views() {
    let cells = tensor![
        [Status::Fine, Status::Missing],
        [Status::Created, Status::Fine]
    ];
    assert_eq!(cells.is(StatusVariant::Fine).count_true(), 2);
    assert_read_as(
        &cells.view().transpose(),
        &tensor![[200u16, 201], [404, 200]],
    );
    assert_read_as(&tensor![[200u16, 404], [201, 200]], &cells);
}

#[test]
fn an_unknown_code_is_named_with_its_place() {
    for result in through_each::<Vec<(u8, [Status; 2])>>(&vec![(0u8, [200u16, 404]), (0, [7, 200])])
    {
        let error = result.unwrap_err();
        assert_eq!((error.kind(), error.path()), (DataErrorKind::Mismatch, "1"));
        assert_eq!(error.expected(), Some("one of the codes 404, 200, 201"));
        assert_eq!(error.found(), Some("7 in cell [1, 0]"));
    }
    for result in through_each::<Limit>(&0i64) {
        assert_eq!(result.unwrap_err().found(), Some("0"));
    }
}

#[test]
fn filler_needs_no_known_code() {
    let cells = vec![None, Some([Some(Status::Fine), None]), None];
    let plain = vec![None, Some([Some(200u16), None]), None];
    assert_stored_as(&cells, &plain, &cells);
    let items = vec![Some(Limit::Unset), None];
    assert_stored_as(&items, &vec![Some(-1i64), None], &items);

    let live = vec![None, Some([None, Some(0u16)])];
    for result in through_each::<Vec<Option<[Option<Status>; 2]>>>(&live) {
        assert_eq!(result.unwrap_err().found(), Some("0 in cell [1, 1]"));
    }
}

#[test]
fn a_slot_that_futhark_shares_may_hold_any_integer() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Reply<T> {
        Code(T),
        Length(u16),
    }

    let cells = vec![Reply::Length(7), Reply::Code(Status::Missing)];
    let plain = vec![Reply::Length(7), Reply::Code(404u16)];
    assert_stored_as(&cells, &plain, &cells);
}
