//! `Value` and `AnyTensor`, whose types are known only at run time.

use crate::values::{Either, Row, row};
use crate::{header, leaf};
use std::fmt::Debug;
use tensor::{AnyTensor, DataErrorKind, Value, futhark, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
enum Kind {
    Star(f32, u16),
    Dust,
    Planet { moons: [Option<u8>; 2] },
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Body {
    position: [f32; 2],
    kind: Kind,
}

/// The same names in another order, and stored item by item.
#[derive(Data, Debug, PartialEq)]
enum ListedKind {
    Planet { moons: Vec<Option<u8>> },
    Star(f32, u16),
    Dust,
}

#[derive(Data, Debug, PartialEq)]
struct ListedBody {
    kind: ListedKind,
    position: Vec<f32>,
}

fn bodies(rng: &mut fastrand::Rng) -> (Vec<Body>, Vec<ListedBody>) {
    let len = rng.usize(..6);
    let body = |_| {
        let (position, mass, age) = ([rng.f32(), rng.f32()], rng.f32(), rng.u16(..));
        let moons = [(); 2].map(|()| rng.bool().then(|| rng.u8(..)));
        let (kind, listed) = match rng.u8(..3) {
            0 => (Kind::Dust, ListedKind::Dust),
            1 => (Kind::Star(mass, age), ListedKind::Star(mass, age)),
            _ => (
                Kind::Planet { moons },
                ListedKind::Planet {
                    moons: moons.into(),
                },
            ),
        };
        (
            Body { position, kind },
            ListedBody {
                kind: listed,
                position: position.into(),
            },
        )
    };
    (0..len).map(body).unzip()
}

fn of<T: Data + ?Sized>(data: &T) -> Value {
    Value::of(data).unwrap()
}

#[track_caller]
fn assert_kept<T: FromData + Debug + PartialEq>(data: &T) {
    let value = of(data);
    assert_eq!(
        futhark::to_binary(&value).unwrap(),
        futhark::to_binary(data).unwrap(),
        "{data:?}"
    );
    assert_eq!(value.clone(), value);
    assert_eq!(&value.into_typed::<T>().unwrap(), data);
}

#[track_caller]
fn refusal<T: FromData + Debug>(data: &impl Data) -> String {
    of(data).into_typed::<T>().unwrap_err().to_string()
}

#[test]
fn a_value_keeps_the_data_and_its_bytes() {
    assert_kept(&((), 1u8, String::from("né"), [[1i64, 2]; 3], vec![(); 2]));
    assert_kept(&(Either::Neither, row(&[1, 2])));
    assert_kept(&(row(&[1, 2]), Vec::<Row>::new()));
    assert_kept(&Either::Bar(row(&[5])));
    assert_kept(&vec![Either::Neither, Either::Foo(row(&[1, 2]))]);
    assert_kept(&None::<Tensor<Body, Shape![2, 3]>>);
    assert_kept(&Some((Some(()), 3u8)));
    assert_kept(&vec![AnyTensor::from_vec(&[2], vec![1u8, 2]).unwrap(); 3]);
}

#[test]
fn order_and_storage_do_not_matter() {
    let mut rng = fastrand::Rng::with_seed(4);
    for _ in 0..100 {
        let (columns, listed) = bodies(&mut rng);
        assert_kept(&columns);
        assert_kept(&listed);
        assert_eq!(
            of(&columns).into_typed::<Vec<ListedBody>>().unwrap(),
            listed
        );
        assert_eq!(of(&listed).into_typed::<Vec<Body>>().unwrap(), columns);
        for value in [of(&columns), of(&listed)] {
            let rows = value
                .rows()
                .unwrap()
                .map(|row| row.into_typed::<Body>().unwrap());
            assert_eq!(rows.collect::<Vec<_>>(), columns);
        }
        columns.iter().for_each(assert_kept);
        let rows: Vec<_> = of(&columns).rows().unwrap().collect();
        if !rows.is_empty() {
            assert_eq!(
                futhark::to_binary(&rows).unwrap(),
                futhark::to_binary(&columns).unwrap()
            );
        }
    }
}

#[test]
fn the_tags_of_columns_are_translated() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Reversed {
        Some(u8),
        None,
    }
    let reversed: Vec<Reversed> = of(&[None, Some(3u8)]).into_typed().unwrap();
    assert_eq!(reversed, [Reversed::None, Reversed::Some(3)]);
}

#[test]
fn a_tensor_converts_without_a_copy() {
    let any = AnyTensor::from_vec(&[2, 2], vec![1u8, 2, 3, 4]).unwrap();
    let address = any.as_slice::<u8>().unwrap().as_ptr();
    let record = Value::record([("0", any.into())]).unwrap();
    let (typed,): (Tensor<u8, Shape![_, 2]>,) = record.into_typed().unwrap();
    assert_eq!(typed.as_slice().as_ptr(), address);
}

#[test]
fn a_mismatch_has_the_path_the_expected_and_the_found() {
    let body = Body {
        position: [0.0; 2],
        kind: Kind::Dust,
    };
    #[derive(Data, Debug)]
    struct Long {
        position: [f32; 3],
        kind: Kind,
    }
    #[derive(Data, Debug)]
    struct Bare {
        kind: Kind,
    }
    assert_eq!(
        refusal::<(Long,)>(&(body,)),
        "0.position: expected [3]f32, found [2]f32"
    );
    assert_eq!(
        refusal::<Bare>(&body),
        "position: expected no such field, found [2]f32"
    );
    assert_eq!(
        refusal::<(u8, u8)>(&(1u8,)),
        "1: expected u8, found no such field"
    );
    assert_eq!(
        refusal::<Option<i8>>(&None::<u8>),
        "some: expected i8, found u8"
    );
    assert_eq!(
        refusal::<Option<u8>>(&Kind::Dust),
        "none: expected (), found no such variant"
    );
    assert_eq!(
        refusal::<Vec<f32>>(&Vec::<i32>::new()),
        "expected [_]f32, found [0]i32"
    );
    assert_eq!(refusal::<Vec<u8>>(&1u8), "expected [_]u8, found u8");
    assert_eq!(
        refusal::<AnyTensor>(&(1u8, 2u8)),
        "expected _, found (u8, u8)"
    );
    assert_eq!(
        refusal::<(Row, Row)>(&([1u8], [1u8, 2])),
        "1: expected [1]u8, found [2]u8 (`Rows` is 1 in `0`)"
    );
}

#[test]
fn a_ragged_list_is_a_value_but_no_tensor() {
    let words = ["a", "bc"];
    assert_eq!(of(&words).into_typed::<Vec<String>>().unwrap(), words);
    assert_eq!(
        refusal::<Tensor<u8, Shape![_, _]>>(&words),
        "expected [_][_]u8, found [2][_]u8 (the rows of a tensor must be equally long)"
    );
    assert_eq!(
        refusal::<Vec<[u8; 1]>>(&words),
        "1: expected [1]u8, found [2]u8"
    );
    let square: AnyTensor = of(&["ab", "cd"]).into_typed().unwrap();
    assert_eq!(
        square,
        AnyTensor::from_vec(&[2, 2], b"abcd".to_vec()).unwrap()
    );
}

#[test]
fn a_value_may_be_part_of_other_data() {
    let (value, plain) = (of(&(Kind::Star(1.0, 2), 3u8)), (Kind::Star(1.0, 2), 3u8));
    assert_eq!(
        futhark::to_binary(&(&value, Some(&value), [&value; 2])).unwrap(),
        futhark::to_binary(&(plain, Some(plain), [plain; 2])).unwrap(),
    );
    let (first, rest): (u8, Value) = of(&(7u8, plain)).into_typed().unwrap();
    assert_eq!((first, rest), (7, value.clone()));

    let error = futhark::to_binary(&[value, of(&1u8)]).unwrap_err();
    assert_eq!((error.path(), error.found()), ("1", Some("u8")));
    let error = futhark::to_binary(&None::<Value>).unwrap_err();
    assert_eq!((error.path(), error.found()), ("some", Some("a `Value`")));
}

#[test]
fn types_print_with_and_without_sizes() {
    let value = of(&(vec![Some([1u8; 2]); 3], Either::Foo(row(&[1])), ["ab"; 4]));
    assert_eq!(
        value.type_with_sizes(),
        "([3](#none | #some ([2]u8)), #neither | #foo ([1]u8) | #bar ([1]u8), [4][2]u8)"
    );
    assert_eq!(
        value.type_without_sizes(),
        "([](#none | #some ([]u8)), #neither | #foo ([]u8) | #bar ([]u8), [][]u8)"
    );
    let any = AnyTensor::from_vec(&[3, 3], (1..10i8).collect()).unwrap();
    assert_eq!(
        format!("{any:?}"),
        "AnyTensor([3][3]i8: 1, 2, 3, 4, 5, 6, 7, 8, ...)"
    );
}

#[test]
fn five_cells_do_not_fill_two_by_two() {
    let error = AnyTensor::from_vec(&[2, 2], vec![0u8; 5]).unwrap_err();
    assert_eq!(error.to_string(), "expected [2][2]u8, found [5]u8");
    assert!(AnyTensor::from_vec(&[1 << 32, 1 << 32], Vec::<u8>::new()).is_err());
}

#[test]
fn countless_empty_rows_cost_nothing() {
    let any: AnyTensor = futhark::from_slice(&header("f32", &[1 << 40, 0])).unwrap();
    assert_eq!(any.rows().unwrap().count(), 1 << 40);
    assert_eq!(any.rows().unwrap().nth(1 << 39).unwrap().sizes(), [0]);
    let value = Value::from(any);
    assert_eq!(
        value.rows().unwrap().last().unwrap().type_with_sizes(),
        "[0]f32"
    );
    let error = value.into_typed::<Vec<Vec<f32>>>().unwrap_err();
    assert_eq!(error.kind(), DataErrorKind::Unsupported);
    assert!(of(&1u8).rows().is_none());
}

#[test]
fn nesting_is_limited() {
    let wrap = |value, _| Value::record([("inner", value)]);
    let deepest = (0..Value::MAX_DEPTH).try_fold(of(&1u8), wrap).unwrap();
    assert_eq!(futhark::to_binary(&deepest).unwrap(), leaf("u8", &[], &[1]));
    for error in [Value::of(&Some(&deepest)), wrap(deepest, 0)].map(Result::unwrap_err) {
        assert_eq!(
            error.to_string(),
            "expected at most 64 levels of nesting, found 65"
        );
    }
}

#[test]
fn a_record_has_distinct_names() {
    let error = Value::record([("a", of(&1u8)), ("a", of(&2u8))]).unwrap_err();
    assert_eq!(error.found(), Some("\"a\""));
}

#[test]
fn a_stream_of_unknown_type_is_an_array_or_a_tuple() {
    let (one, two) = (leaf("u8", &[2], &[1, 2]), leaf("bool", &[], &[1]));
    assert_eq!(futhark::from_slice::<Value>(&one).unwrap(), of(&[1u8, 2]));
    let both = [one, two].concat();
    let value: Value = futhark::from_slice(&both).unwrap();
    assert_eq!(value, of(&([1u8, 2], true)));
    assert_eq!(futhark::to_binary(&value).unwrap(), both);
    assert_eq!(futhark::from_slice::<Value>(b"").unwrap(), of(&()));
    assert_eq!(crate::refusal::<(u8, Value)>(&both).path(), "1");
}

#[test]
fn an_element_that_misdescribes_itself_is_refused() {
    macro_rules! check {
        ($($leaves:ty as $described:ty),*) => {$({
            #[derive(Clone, Copy)]
            struct Wrong($leaves);

            impl Element for Wrong {
                type Leaves = $leaves;

                fn element_type() -> tensor::Type {
                    <$described>::element_type()
                }

                fn into_leaves(self) -> $leaves {
                    self.0
                }

                fn from_leaves(leaves: $leaves) -> Self {
                    Self(leaves)
                }
            }

            let wrong = Tensor::<_, Shape![2]>::full(Wrong(Default::default()));
            let bytes = futhark::to_binary(&[<$described>::default(); 2]).unwrap();
            let errors = [
                futhark::to_binary(&wrong).unwrap_err(),
                Value::of(&wrong).unwrap_err(),
                crate::refusal::<Tensor<Wrong, Shape![2]>>(&bytes),
            ];
            for error in errors {
                assert!(error.to_string().contains("`Element::element_type` must list"), "{error}");
            }
        })*};
    }
    check!(
        f32 as i32,
        f32 as (f32, f32),
        (u8, u8) as u8,
        [u8; 2] as [u8; 3],
        i8 as Option<()>
    );
}
