//! A program outside the checkout, which `.ci/package` builds. It uses every macro and derive.

#[cfg(feature = "renamed")]
use arrays::{futhark, prelude::*};
#[cfg(not(feature = "renamed"))]
use tensor::{futhark, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "renamed", tensor(crate = "arrays"))]
enum Kind {
    Dust,
    Planet { radius: f32 },
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "renamed", tensor(crate = "arrays"))]
struct Body {
    mass: f32,
    kind: Kind,
}

#[derive(Data, Debug, PartialEq)]
#[cfg_attr(feature = "renamed", tensor(crate = "arrays"))]
struct World {
    bodies: Tensor<Body, Shape![_]>,
}

fn main() {
    let x = reshape!(tensor![1.0f32, 2.0, 3.0, 4.0], [2, 2]);
    let square = rearrange!(x.matmul(&x), "a b -> (b a)");
    assert_eq!(slice!(square, [..2]), tensor![7.0, 15.0]);

    let kinds = [Kind::Dust, Kind::Planet { radius: 2.0 }];
    let bodies = Tensor::from_fn_shaped(shape![_ = 2], |[i]| Body {
        mass: 1.5,
        kind: kinds[i],
    });
    assert_eq!(bodies.fields().mass.sum(), 3.0);
    let world = World { bodies };
    let bytes = futhark::to_binary(&world).unwrap();
    assert_eq!(futhark::from_slice::<World>(&bytes).unwrap(), world);
}
