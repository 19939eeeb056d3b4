//! The generated `XFields` structs.

use crate::element::Kind;
use tensor::prelude::*;

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Body<T> {
    pos: [T; 3],
    mass: T,
    kind: Kind,
    id: u32,
    alive: bool,
}

fn body(id: usize) -> Body<f32> {
    let x = id as f32;
    let kind = Kind::Planet { radius: x };
    Body {
        pos: [x, x + 0.25, x + 0.5],
        mass: 10.0 * x,
        kind,
        id: id as u32,
        alive: id > 2,
    }
}

fn bodies() -> Tensor<Body<f32>, Shape![2, 3]> {
    Tensor::from_fn(|[i, j]| body(3 * i + j))
}

#[test]
fn each_field_is_a_tensor() {
    let bodies = bodies();
    let BodyFields {
        pos,
        mass,
        kind,
        id,
        alive,
    } = bodies.fields();
    assert_eq!(pos.get([1, 1]), [4.0, 4.25, 4.5]);
    assert_eq!(mass.as_slice(), [0.0, 10.0, 20.0, 30.0, 40.0, 50.0]);
    assert_eq!(kind.get([0, 2]), Kind::Planet { radius: 2.0 });
    assert_eq!(id.as_slice(), [0, 1, 2, 3, 4, 5]);
    assert_eq!(alive.as_slice(), [false, false, false, true, true, true]);
}

#[test]
fn a_strided_view_has_fields() {
    assert_eq!(bodies().t().fields().id.to_vec(), [0, 3, 1, 4, 2, 5]);
}

#[test]
fn fields_are_written_in_place() {
    let mut bodies = bodies();
    let BodyFields {
        mut mass, mut kind, ..
    } = bodies.fields_mut();
    mass.set([1, 0], -1.0);
    kind.set([1, 0], Kind::Dust);
    assert_eq!(
        bodies.get([1, 0]),
        Body {
            mass: -1.0,
            kind: Kind::Dust,
            ..body(3)
        }
    );
}

#[test]
fn fields_part_and_join_without_a_copy() {
    let bodies = bodies();
    let address = bodies.fields().mass.as_slice().as_ptr();
    let fields = BodyFields {
        id: Tensor::full(7),
        ..bodies.into_fields()
    };
    let joined = Tensor::<Body<f32>, _>::from_fields(fields).unwrap();
    assert_eq!(joined.fields().mass.as_slice().as_ptr(), address);
    assert_eq!(joined.get([0, 1]), Body { id: 7, ..body(1) });
}

#[test]
fn fields_of_unequal_length_do_not_join() {
    #[derive(Element, Clone, Copy, Debug)]
    struct Pair(u8, u8);
    let column = |len| Tensor::zeros_shaped(shape![_ = len]);
    let message = Tensor::<Pair, _>::from_fields(PairFields(column(3), column(2)))
        .unwrap_err()
        .to_string();
    assert!(message.contains('3') && message.contains('2'), "{message}");
}

#[test]
fn a_newtype_has_one_field() {
    #[derive(Element, Clone, Copy)]
    struct Metres(f32);
    assert_eq!(
        Tensor::<_, Shape![2]>::full(Metres(1.5))
            .fields()
            .0
            .as_slice(),
        [1.5; 2]
    );
}

#[test]
fn generic_code_needs_no_further_bounds() {
    fn masses<T: Float, S: Shape>(bodies: &Tensor<Body<T>, S>) -> Vec<T> {
        bodies.fields().mass.to_vec()
    }
    assert_eq!(masses(&bodies()), [0.0, 10.0, 20.0, 30.0, 40.0, 50.0]);
}

#[test]
fn a_struct_may_be_wider_than_any_tuple() {
    macro_rules! wide {
        ($($name:ident)*) => {{
            #[derive(Element, Clone, Copy)]
            struct Wide { $($name: u8),* }
            let wide = Wide { $($name: stringify!($name).as_bytes()[0]),* };
            let fields = Tensor::<_, ()>::full(wide).into_fields();
            [$(fields.$name.get([])),*]
        }};
    }
    let letters = wide!(a b c d e f g h i j k l m n o p q r s t u v w x y z);
    assert_eq!(&letters, b"abcdefghijklmnopqrstuvwxyz");
}

#[test]
fn a_tuple_has_fields() {
    let mut cells = Tensor::<_, Shape![2, 2]>::from_fn(|[i, j]| (i as u8, [0.5; 2], j as i64));
    cells
        .view_mut()
        .transpose()
        .index_axis::<0>(1)
        .fields_mut()
        .2
        .fill(7);
    let (a, b, c) = cells.into_fields();
    assert_eq!(c, tensor![[0, 7], [0, 7]]);
    let swapped = Tensor::<(i64, [f64; 2], u8), _>::from_fields((c, b, a)).unwrap();
    assert_eq!(swapped.get([1, 0]), (0, [0.5; 2], 1));

    assert_eq!(tensor![(4,)].fields().0, tensor![4]);
    let twelve = tensor![(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11)];
    assert_eq!(twelve.fields().11, tensor![11]);
}

#[test]
fn nest_feeds_an_array_field() {
    let pos = Tensor::<f32, Shape![2, 3, 3]>::from_fn(|[i, j, k]| (100 * i + 10 * j + k) as f32);
    let address = pos.as_slice().as_ptr();
    let fields = BodyFields {
        pos: pos.nest(),
        ..bodies().into_fields()
    };
    let joined = Tensor::<Body<f32>, _>::from_fields(fields).unwrap();
    assert_eq!(joined.get([1, 2]).pos, [120.0, 121.0, 122.0]);
    assert_eq!(joined.fields().pos.unnest().as_slice().as_ptr(), address);
}

#[test]
fn nest_takes_empty_rows_and_records() {
    assert_eq!(
        Tensor::<u8, Shape![2, 0]>::zeros().nest().to_vec(),
        [[0u8; 0]; 2]
    );
    assert_eq!(bodies().nest().get([1]), [3, 4, 5].map(body));
}

#[test]
fn shortening_a_field_leaves_the_tensor_whole() {
    let mut cells = Tensor::full_shaped(shape![_ = 3], (1, 2));
    let mut fields = cells.fields_mut();
    fields.0 = fields.0.slice::<0>(..1);
    assert!(Tensor::<(i32, i32), _, _>::from_fields(fields).is_err());
    assert_eq!(cells.to_vec(), [(1, 2); 3]);
}
