//! Names from the program stay names, and a user's type is checked against the program's.

use linked_tests::misdescribed;
use linked_tests::names::{self, Program, Program2, Result};
use tensor::{f16, tensor};

#[test]
fn keywords_and_clashing_names() {
    let p = Program::new().unwrap();
    assert_eq!(p.new_(1, 2, 3, 4).unwrap(), 4321);
    let record = Program2 {
        r#fn: 1,
        self_: 2,
        x_prime_: 3,
        x_prime: 4,
        my_field: 5,
        self_2: true,
    };
    assert_eq!(
        p.with_config_(&record).unwrap(),
        Program2 {
            r#fn: 2,
            x_prime_: 4,
            ..record
        }
    );
    // `#Ok` comes before `#ok`, so it keeps its name.
    assert_eq!(p.r#impl(&Result::Ok2(5)).unwrap(), Result::Self2);
    assert_eq!(p.r#impl(&Result::Ok).unwrap(), Result::Ok2(1));
    assert_eq!(
        p.f_prime_(&names::Option {
            _0: 1,
            _2: f16::ONE
        })
        .unwrap()
        ._0,
        2
    );
    assert_eq!(
        p.f_prime(&names::N {
            crate_: tensor![1, 2]
        })
        .unwrap()
        .crate_,
        tensor![2, 1]
    );
    assert_eq!(p.main(&names::Tensor { v: 3 }, (), ()).unwrap().w, 3);
}

#[test]
fn a_rust_type_that_differs_is_refused_at_the_start() {
    assert_eq!(
        misdescribed::Program::new().unwrap_err().to_string(),
        "`linked_tests::Body`, the `rust_type` of `body`: \
         expected {figure: (#circle f32 | #rect f32 u32), pos: [3]i32}, \
         found {pos: [3]f32, figure: #rect f32 u32 | #circle f32}"
    );
}
