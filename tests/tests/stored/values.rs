//! What the files of `v1` and `v2` hold. Neither these types nor their values may change.

use tensor::{AnyTensor, prelude::*};

#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub enum Kind {
    Dust,
    Planet { radius: f32, moons: u8 },
    BinaryStar(f32, f32),
}

#[derive(Element, Clone, Copy, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Body {
    position: [f32; 3],
    #[tensor(rename = "m")]
    mass: f64,
    kind: Kind,
    parent: Option<u16>,
    marks: (bool, i8),
}

pub type Bodies = Tensor<Body, Shape![dyn Count]>;
pub struct Count;

#[derive(Data, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
enum Solver {
    Euler,
    Weighted { weights: Tensor<f64, Shape![2]> },
}

#[derive(Data, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
struct Layer {
    weight: Tensor<f16, Shape![2, 2]>,
    bias: Array<f32, Shape![2]>,
}

#[derive(Data, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[tensor(rename_all = "camelCase")]
pub struct World {
    title: String,
    signed: (i8, i16, i32, i64),
    unsigned: (u8, u16, u32, u64),
    bodies: Bodies,
    is_visible: Tensor<bool, Shape![dyn Count]>,
    solvers: (Solver, Solver),
    seeds: (Option<u32>, Option<u32>),
    layers: Vec<Layer>,
    steps: Vec<i32>,
    empty: Tensor<f32, Shape![_, 3]>,
    any: AnyTensor,
}

pub fn matrix() -> Tensor<f32, Shape![2, 3]> {
    tensor![[1.5, -2.0, 0.1], [f32::MAX, f32::MIN_POSITIVE, 0.0]]
}

pub fn kinds() -> Tensor<Kind, Shape![3]> {
    let (radius, moons) = (6.5, 2);
    tensor![
        Kind::BinaryStar(1.25, 3.5),
        Kind::Dust,
        Kind::Planet { radius, moons }
    ]
}

pub fn bodies() -> Bodies {
    Tensor::from_fn_shaped(shape![dyn Count = 3], |[i]| Body {
        position: [i as f32, 0.5, -4.0],
        mass: [0.1, 1e300, -7.0][i],
        kind: kinds().get([i]),
        parent: [None, Some(0), Some(513)][i],
        marks: (i == 1, -(i as i8)),
    })
}

pub fn world() -> World {
    let layer = |k: f32| Layer {
        weight: tensor![[k, 0.25], [-k, 65504.0]].astype(),
        bias: Array::from_fn(|[i]| k + i as f32),
    };
    let weights = tensor![0.25, 0.75];
    World {
        title: "Große \"Welt\"\n".into(),
        signed: (i8::MIN, i16::MIN, i32::MIN, i64::MIN),
        unsigned: (u8::MAX, u16::MAX, u32::MAX, u64::MAX),
        bodies: bodies(),
        is_visible: Tensor::from_fn_shaped(shape![dyn Count = 3], |[i]| i != 1),
        solvers: (Solver::Weighted { weights }, Solver::Euler),
        seeds: (None, Some(7)),
        layers: vec![layer(1.0), layer(2.0)],
        steps: vec![3, -1, 4],
        empty: Tensor::zeros_shaped(shape![_ = 0, 3]),
        any: tensor![[1i16, 2, 3]].into(),
    }
}

#[cfg(all(feature = "npy", feature = "safetensors"))]
pub fn station() -> impl FromData + std::fmt::Debug + PartialEq {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    #[tensor(discriminants)]
    #[repr(u16)]
    enum Status {
        Fine = 200,
        Missing = 404,
    }

    #[derive(Data, Debug, PartialEq)]
    struct Station {
        statuses: Tensor<Status, Shape![2]>,
        #[tensor(optional)]
        present: Option<Tensor<f32, Shape![2]>>,
        #[tensor(optional)]
        absent: Option<Tensor<f32, Shape![2]>>,
    }
    Station {
        statuses: tensor![Status::Missing, Status::Fine],
        present: Some(tensor![1.5, -2.0]),
        absent: None,
    }
}

#[cfg(all(
    feature = "algebra",
    feature = "npy",
    feature = "parquet",
    feature = "safetensors"
))]
pub fn waves() -> impl FromData + std::fmt::Debug + PartialEq {
    #[derive(Element, Clone, Copy, Debug, PartialEq)]
    struct Wave {
        amplitude: tensor::Complex<f32>,
        hertz: u16,
    }
    Tensor::<Wave, Shape![3]>::from_fn(|[i]| Wave {
        amplitude: tensor::Complex::new(i as f32, -0.5),
        hertz: 440 << i,
    })
}

/// Each value is exact, so no processor rounds it differently.
#[cfg(feature = "gradients")]
pub fn run() -> impl FromData + std::fmt::Debug + PartialEq {
    use tensor::grad::{Adam, AdamW, Sgd};
    let (mut model, gradient) = (tensor![1f32, -2.0], tensor![4.0, -0.5]);
    let (mut sgd, mut adam, mut decayed) = (
        Sgd::new(&model, 0.5),
        Adam::new(&model, 0.25),
        AdamW::new(&model, 0.25),
    );
    (sgd.momentum, adam.beta1, adam.beta2, adam.epsilon) = (0.5, 0.5, 0.75, 0.0);
    sgd.step(&mut model, &gradient);
    adam.step(&mut model, &gradient);
    decayed.weight_decay = 0.125;
    let mut rng = tensor::random::Rng::new(7);
    let draws = rng.integers::<u8, _>(shape![3], ..);
    (model, sgd, adam, decayed, rng, draws)
}
