//! The spellings of a `descr`, and structured arrays of rank 0.

use crate::array;
use tensor::{Value, npy};

#[test]
fn letters_names_and_short_forms() {
    let data = Vec::from_iter(1..=16);
    for (descr, len, expected) in [
        ("'<d'", 8, "'<f8'"),
        ("'>h'", 2, "'>i2'"),
        ("'?'", 1, "'|b1'"),
        ("'b'", 1, "'|i1'"),
        ("'B'", 1, "'|u1'"),
        ("'float32'", 4, "'=f4'"),
        ("'half'", 2, "'=f2'"),
        ("'>H,2e'", 6, "[('f0', '>u2'), ('f1', '=f2', (2,))]"),
        ("[('a', 'uint8', 3)]", 3, "[('a', '|u1', (3,))]"),
    ] {
        let read = |descr| npy::from_slice::<Value>(&array(descr, "(1,)", &data[..len])).unwrap();
        assert_eq!(read(descr), read(expected), "{descr}");
    }
}

#[test]
#[ignore = "needs NumPy"]
fn every_spelling_means_what_it_does_to_numpy() {
    let lines = tests::run_python(|python| python.arg("peers/npy_spellings.py"));
    assert!(lines.lines().count() > 1000);
    for line in lines.lines() {
        let [spelling, usual, size] = line.split('\t').collect::<Vec<_>>()[..] else {
            panic!("{line}")
        };
        let data = Vec::from_iter((0..size.parse().unwrap()).map(|at: usize| at as u8 % 50 + 1));
        // A field after it shows the size of a type that is not ours.
        let read = |descr| {
            let bytes = array(
                &format!("[('0', 'u1'), ('x', {descr}), ('1', 'u1')]"),
                "()",
                &[&[7], &data[..], &[9]].concat(),
            );
            (
                npy::from_slice::<(u8, u8)>(&bytes).ok(),
                npy::from_slice::<Value>(&bytes).ok(),
            )
        };
        let (around, value) = read(spelling);
        assert_eq!(around, Some((7, 9)), "{line}");
        assert_eq!(value, read(usual).1, "{line}");
    }
}

#[test]
fn a_value_of_rank_0_is_saved_as_it_was_loaded() {
    let descr = "[('a', '|u1'), ('b', [('c', '|i1', (2, 1))]), ('d', [('e', '|b1')], (2,))]";
    let data = [1, 2, 3, 0, 1];
    let value: Value = npy::from_slice(&array(descr, "()", &data)).unwrap();
    let bytes = npy::to_vec(&value).unwrap();
    let header = format!("{{'descr': {descr}, 'fortran_order': False, 'shape': (), }}");
    assert!(bytes[10..].starts_with(header.as_bytes()) && bytes.ends_with(&data));
    assert_eq!(npy::from_slice::<Value>(&bytes).unwrap(), value);
}

#[test]
fn a_tuple_or_an_enum_is_one_element_as_a_value_too() {
    type Item = (u8, [i8; 2], Option<(u8, Option<u8>)>);
    for (item, data) in [
        ((1, [2, 3], None), [1, 2, 3, 0, 0, 0, 0]),
        ((1, [2, 3], Some((4, Some(5)))), [1, 2, 3, 1, 4, 1, 5]),
    ] {
        let bytes = npy::to_vec::<Item>(&item).unwrap();
        assert!(bytes.ends_with(&data));
        assert_eq!(npy::from_slice::<Item>(&bytes).unwrap(), item);
        assert_eq!(npy::to_vec(&Value::of(&item).unwrap()).unwrap(), bytes);
        assert_eq!(
            npy::to_vec(&Value::of(&item.2).unwrap()).unwrap(),
            npy::to_vec(&item.2).unwrap()
        );
    }
}
