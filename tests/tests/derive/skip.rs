//! `#[tensor(skip)]`.

use crate::formats::{assert_read_as, assert_stored_as};
use std::cell::Cell;
use tensor::{DataErrorKind, futhark, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Body {
    #[tensor(skip, default = "no_force")]
    force: (Option<u8>, [f32; 2]),
    mass: f32,
    #[tensor(skip)]
    visits: u32,
}

fn no_force() -> (Option<u8>, [f32; 2]) {
    (Some(3), [1.0, -2.0])
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
struct Mass {
    mass: f32,
}

fn used(mass: f32) -> Body {
    Body {
        force: (None, [9.0; 2]),
        mass,
        visits: 9,
    }
}

fn fresh(mass: f32) -> Body {
    Body {
        force: no_force(),
        mass,
        visits: 0,
    }
}

#[test]
fn an_element_has_the_column_in_memory_only() {
    let masses = tensor![1.0f32, 2.0];
    let bodies = masses.map(used);
    assert_eq!(bodies.fields().visits.sum(), 18);
    let plain = masses.map(|mass| Mass { mass });
    assert_stored_as(&bodies, &plain, &masses.map(fresh));
    assert_stored_as(&used(1.0), &Mass { mass: 1.0 }, &fresh(1.0));
}

#[test]
fn at_any_depth() {
    fn nested<T>(cell: fn(f32) -> T) -> Vec<[Option<T>; 2]> {
        vec![[None, Some(cell(1.0))], [Some(cell(2.0)), Some(cell(3.0))]]
    }
    assert_stored_as(&nested(used), &nested(|mass| Mass { mass }), &nested(fresh));
}

#[test]
fn a_tuple_is_numbered_without_it() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Pair(u8, #[tensor(skip)] i64, f32);
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct One(#[tensor(skip)] i64, f32);
    #[derive(Data, Debug, PartialEq)]
    struct Loose(#[tensor(skip)] usize, String, u8);

    assert_stored_as(&[Pair(1, 9, 2.0)], &[(1u8, 2f32)], &[Pair(1, 0, 2.0)]);
    assert_stored_as(&[One(9, 2.0)], &[2f32], &[One(0, 2.0)]);
    let loose = |count| Loose(count, "a".into(), 1);
    assert_stored_as(&loose(9), &("a".to_string(), 1u8), &loose(0));
}

#[test]
fn in_variants() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Step {
        Idle(#[tensor(skip)] u8),
        Move(f32, #[tensor(skip)] u8),
        Turn {
            #[tensor(skip)]
            cached: u8,
            angle: f32,
        },
    }
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    enum Plain {
        Idle,
        Move(f32),
        Turn { angle: f32 },
    }

    let angle = 2.0;
    let steps = |cached| {
        let turn = Step::Turn { cached, angle };
        vec![Step::Move(1.0, cached), Step::Idle(cached), turn]
    };
    let plain = vec![Plain::Move(1.0), Plain::Idle, Plain::Turn { angle }];
    assert_stored_as(&steps(9), &plain, &steps(0));
}

#[test]
fn other_data_may_skip_any_type() {
    #[derive(Data, Debug, PartialEq)]
    struct Cached<T> {
        mass: f32,
        #[tensor(skip)]
        hits: Cell<usize>,
        #[tensor(skip)]
        next: Option<Box<Self>>,
        #[tensor(skip)]
        extra: T,
    }

    #[derive(Data, Debug, PartialEq)]
    struct Plain {
        mass: f32,
    }

    let cached = |hits, extra| Cached {
        mass: 1.0,
        hits: Cell::new(hits),
        next: None,
        extra,
    };
    assert_stored_as(&cached(9, 'x'), &Plain { mass: 1.0 }, &cached(0, '\0'));
}

#[test]
fn the_default_of_a_struct_fills_it() {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    #[tensor(default)]
    struct Cell {
        mass: f32,
        #[tensor(skip)]
        scale: u8,
    }
    impl Default for Cell {
        fn default() -> Self {
            let (mass, scale) = (5.0, 6);
            Self { mass, scale }
        }
    }
    #[derive(Data, Debug, PartialEq)]
    #[tensor(default = "Self::new")]
    struct Whole {
        mass: f32,
        #[tensor(skip)]
        name: String,
    }
    impl Whole {
        fn new() -> Self {
            let (mass, name) = (5.0, "new".into());
            Self { mass, name }
        }
    }

    let (mass, name) = (1.0, "new".into());
    assert_read_as(&Mass { mass }, &Cell { mass, scale: 6 });
    assert_read_as(&Mass { mass }, &Whole { mass, name });
}

#[test]
fn a_length_alone_cannot_fill_memory() {
    #[derive(Element, Clone, Copy, Debug)]
    struct Scratch(#[tensor(skip)] u64, [u8; 0]);

    let read = |len: u64| futhark::from_str::<Vec<Scratch>>(&format!("empty([{len}][0]u8)"));
    assert_eq!(read(65_536).unwrap().len(), 65_536);
    let error = read(1 << 40).unwrap_err();
    assert_eq!(error.kind(), DataErrorKind::Unsupported);
}

#[test]
fn columns_that_are_handed_over_leave_it_out() {
    let columns = tensor![used(1.0)].into_dlpack_columns().unwrap();
    assert!(columns.iter().map(|(name, _)| name).eq(["mass"]));
    let bodies: Vec<Body> = tensor::dlpack::from_columns(columns).unwrap();
    assert_eq!(bodies, [fresh(1.0)]);
}
