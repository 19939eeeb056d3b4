//! The values that the tests share.

use tensor::{AnyTensor, f16, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
pub struct Body {
    pub position: [f32; 3],
    pub mass: f64,
    pub id: u16,
}

pub type Bodies = Tensor<Body, Shape![_, 3]>;

/// Those of the fixtures.
pub fn bodies() -> Bodies {
    Tensor::from_fn_shaped(shape![_ = 2, 3], |[row, column]| {
        let index = (3 * row + column) as u16;
        let at = f32::from(index);
        Body {
            position: [at, at + 0.5, -at],
            mass: f64::from(10 * index),
            id: 1000 + index,
        }
    })
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Dust,
    Planet { radius: f64 },
    Star(f32, u16),
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
pub struct Particle {
    pub at: [f32; 2],
    pub kind: Kind,
}

pub fn particle(index: usize) -> Particle {
    let kinds = [
        Kind::Dust,
        Kind::Planet {
            radius: index as f64,
        },
        Kind::Star(0.5, index as u16),
    ];
    Particle {
        at: [index as f32, 0.0 - index as f32],
        kind: kinds[index % 3],
    }
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
pub struct Names {
    #[tensor(rename = "it's \"quoted\"")]
    quotes: u8,
    #[tensor(rename = "back\\slash\n")]
    escapes: u8,
    #[tensor(rename = "質量🚀é")]
    wide: u8,
    #[tensor(rename = "a/b")]
    slash: u8,
    #[tensor(rename = "../up")]
    dots: u8,
    #[tensor(rename = "'), ('x")]
    syntax: u8,
}

pub const NAMES: Names = Names {
    quotes: 0,
    escapes: 1,
    wide: 2,
    slash: 3,
    dots: 4,
    syntax: 5,
};

#[derive(Data, Debug, PartialEq)]
pub struct OnlyX {
    pub x: Vec<u8>,
}

/// An array of each type that NumPy has, whose cells are these `numbers`.
pub fn of_each_type(sizes: &[usize], numbers: &[u8]) -> Vec<AnyTensor> {
    macro_rules! each {
        ($($convert:expr),*) => {
            vec![$(AnyTensor::from_vec(sizes, numbers.iter().copied().map($convert).collect()).unwrap()),*]
        };
    }
    each!(
        |number| number % 2 == 1,
        u8::cast_signed,
        i16::from,
        i32::from,
        i64::from,
        u8::from,
        u16::from,
        u32::from,
        u64::from,
        f16::from,
        f32::from,
        f64::from
    )
}
