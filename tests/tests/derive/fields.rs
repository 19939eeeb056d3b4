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
