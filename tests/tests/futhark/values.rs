//! Tensors, lists, strings and enums that hold them.

use crate::{assert_stored, header, leaf, refusal};
use tensor::{AnyTensor, ScalarType, futhark, prelude::*};

pub struct Rows;

pub type Row = Tensor<u8, Shape![dyn Rows]>;

pub fn row(cells: &[u8]) -> Row {
    Tensor::from_vec_shaped(shape![dyn Rows = cells.len()], cells.to_vec()).unwrap()
}

#[test]
fn the_digits_load() {
    #[derive(Data)]
    struct Digits {
        images: Tensor<u8, Shape![dyn Rows, 8, 8]>,
        labels: Tensor<u8, Shape![dyn Rows]>,
    }
    let path = concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/../tensor/examples/data/digits.data"
    );
    let digits: Digits = futhark::load(path).unwrap();
    assert_eq!(digits.images.sizes(), [1797, 8, 8]);
    // As scikit-learn gives them.
    assert_eq!(digits.images.as_slice()[..8], [0, 0, 5, 13, 9, 1, 0, 0]);
    assert_eq!(digits.labels.as_slice()[1792..], [9, 0, 8, 9, 8]);
    assert_eq!(digits.images.as_slice().as_ptr().addr() % 64, 0);
    assert_eq!(
        futhark::to_binary(&digits).unwrap(),
        std::fs::read(path).unwrap()
    );
}

#[test]
fn a_view_is_written_in_its_own_order() {
    let matrix = Tensor::<u8, Shape![2, 3]>::from_vec(vec![1, 2, 3, 4, 5, 6]).unwrap();
    assert_eq!(
        futhark::to_binary(&matrix.t()).unwrap(),
        leaf("u8", &[3, 2], &[1, 4, 2, 5, 3, 6])
    );
}

#[test]
fn any_byte_but_zero_is_true() {
    let flags: Vec<bool> = futhark::from_slice(&leaf("bool", &[3], &[0, 1, 2])).unwrap();
    assert_stored(&flags, &leaf("bool", &[3], &[0, 1, 1]));
    assert_eq!(flags, [false, true, true]);
}

#[test]
fn the_bytes_of_units_are_ignored() {
    let units: Vec<()> = futhark::from_slice(&leaf("bool", &[2], &[32, 105])).unwrap();
    assert_stored(&units, &leaf("bool", &[2], &[0, 0]));
}

#[test]
fn whitespace_may_surround_values() {
    let bytes = [
        b" \r\n".to_vec(),
        leaf("u8", &[], b"\n"),
        b"\n".into(),
        leaf("u8", &[], b" "),
        b"\n".into(),
    ];
    assert_eq!(
        futhark::from_slice::<(u8, u8)>(&bytes.concat()).unwrap(),
        (b'\n', b' ')
    );
}

#[test]
fn an_empty_array_keeps_its_shape() {
    let bytes = header("f32", &[1 << 40, 1 << 40, 0]);
    let any: AnyTensor = futhark::from_slice(&bytes).unwrap();
    assert_eq!(any.sizes(), [1 << 40, 1 << 40, 0]);
    assert_eq!(futhark::to_binary(&any).unwrap(), bytes);

    let typed: Tensor<f32, Shape![_, 5]> = futhark::from_slice(&header("f32", &[0, 5])).unwrap();
    assert_eq!(typed.sizes(), [0, 5]);
}

#[test]
fn strings_are_utf8() {
    assert_stored(&String::from("né"), &leaf("u8", &[3], &[b'n', 0xc3, 0xa9]));
    assert_eq!(
        refusal::<String>(&leaf("u8", &[2], &[b'n', 0xe9])).found(),
        Some("the byte 0xe9 at index 1"),
    );
}

#[test]
fn lists_are_stacked() {
    assert_stored(
        &vec![row(&[1, 2]), row(&[3, 4]), row(&[5, 6])],
        &leaf("u8", &[3, 2], &[1, 2, 3, 4, 5, 6]),
    );
    assert_stored(
        &Vec::<Tensor<u8, Shape![_, 3]>>::new(),
        &header("u8", &[0, 0, 3]),
    );
    // A name that is used outside a list sizes even an empty one.
    let bytes = [leaf("u8", &[2], &[1, 2]), header("u8", &[0, 2])].concat();
    assert_stored(&(row(&[1, 2]), Vec::<Row>::new()), &bytes);
}

#[derive(Data, Debug, PartialEq)]
pub enum Either {
    Neither,
    Foo(Row),
    Bar(Row),
}

#[test]
fn an_unused_slot_has_the_size_of_its_type() {
    let bytes = [leaf("i8", &[], &[0]), leaf("i8", &[3], &[0; 3])].concat();
    assert_stored(&None::<Tensor<u8, Shape![3]>>, &bytes);
    let bytes = [leaf("i8", &[], &[0]), header("i8", &[0])].concat();
    assert_stored(&None::<Tensor<u8, Shape![_]>>, &bytes);
}

#[test]
fn an_unused_slot_has_the_size_of_its_name() {
    let bytes = [
        leaf("i8", &[], &[0]),
        leaf("i8", &[1], &[5]),
        leaf("i8", &[1], &[0]),
    ];
    assert_stored(&Either::Bar(row(&[5])), &bytes.concat());

    let bytes = [
        leaf("i8", &[], &[0]),
        leaf("i8", &[2], &[0, 0]),
        leaf("u8", &[2], &[7, 8]),
    ];
    assert_stored(&(None::<Row>, row(&[7, 8])), &bytes.concat());
}

#[test]
fn an_unused_slot_has_the_size_of_its_neighbours_in_a_list() {
    let list = vec![
        Either::Neither,
        Either::Foo(row(&[1, 2])),
        Either::Bar(row(&[3, 4])),
    ];
    let bar = leaf("i8", &[3, 2], &[0, 0, 0, 0, 3, 4]);
    let foo = leaf("i8", &[3, 2], &[0, 0, 1, 2, 0, 0]);
    assert_stored(&list, &[leaf("i8", &[3], &[2, 1, 0]), bar, foo].concat());
}

#[test]
fn leftovers_in_unused_slots_are_ignored() {
    let bytes = [
        leaf("i8", &[], &[1]),
        leaf("i8", &[3], &[9; 3]),
        leaf("i8", &[1], &[5]),
    ];
    assert_eq!(
        futhark::from_slice::<Either>(&bytes.concat()).unwrap(),
        Either::Foo(row(&[5]))
    );

    // The first cell's inner tag is out of range, but its outer one says `None`.
    let bytes = [
        leaf("i8", &[2], &[0, 1]),
        leaf("i8", &[2], &[9, 1]),
        leaf("i8", &[2], &[9, 4]),
    ];
    let cells: Vec<Option<Option<u8>>> = futhark::from_slice(&bytes.concat()).unwrap();
    assert_eq!(cells, [None, Some(Some(4))]);
}

#[test]
fn an_any_tensor_takes_any_leaf() {
    let bytes = leaf("i16", &[2, 1], &[1, 0, 0xfe, 0xff]);
    let any: AnyTensor = futhark::from_slice(&bytes).unwrap();
    assert_eq!(
        (any.scalar_type(), any.sizes()),
        (ScalarType::I16, &[2, 1][..])
    );
    assert_eq!(any.as_slice::<i16>(), Some(&[1, -2][..]));
    assert_eq!(any.as_slice::<u16>(), None);
    assert_eq!(futhark::to_binary(&any).unwrap(), bytes);
    assert_eq!(
        futhark::from_slice::<Vec<AnyTensor>>(&bytes).unwrap()[1].as_slice(),
        Some(&[-2i16][..])
    );

    let error = Tensor::<i16, Shape![2]>::try_from(any.clone()).unwrap_err();
    assert_eq!(error.to_string(), "expected [2]i16, found [2][1]i16");
    let error = Tensor::<f32, Shape![_, 1]>::try_from(any.clone()).unwrap_err();
    assert_eq!(error.to_string(), "expected [_][1]f32, found [2][1]i16");

    let address = any.as_slice::<i16>().unwrap().as_ptr();
    let typed = Tensor::<i16, Shape![_, 1]>::try_from(any).unwrap();
    assert_eq!(typed.as_slice().as_ptr(), address);
    assert_eq!(
        AnyTensor::from(typed).as_slice::<i16>().unwrap().as_ptr(),
        address
    );
}

#[test]
fn constant_arrays_in_a_sum_have_a_slot_each() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Pair {
        Foo([i32; 1]),
        Bar([i32; 1]),
    }
    let bytes = [
        leaf("i8", &[], &[0]),
        leaf("i32", &[1], &[5, 0, 0, 0]),
        leaf("i32", &[1], &[0; 4]),
    ];
    assert_stored(&Pair::Bar([5]), &bytes.concat());
}
