//! The derive, and `custom`.

use crate::{check_slopes, flat};
use std::marker::PhantomData;
use tensor::grad::{Params, Sgd, custom, grad};
use tensor::prelude::*;
use tests::assert_panics;

#[derive(Clone, Data, Debug, Params, PartialEq)]
struct Scale<T: Float, const N: usize = 2> {
    r#type: Tensor<T, (Const<N>,)>,
    #[tensor(frozen, rename = "seen")]
    calls: u32,
}

#[derive(Clone, Debug, Params, PartialEq)]
enum Stage {
    Off,
    Scaled(Box<Scale<f32>>),
    Shifted {
        by: Tensor<f32, ()>,
        #[tensor(frozen)]
        name: String,
    },
}

#[derive(Clone, Debug, Params, PartialEq)]
struct Model<Extra> {
    stages: Vec<Stage>,
    unused: Option<Tensor<f32, (Dyn,)>>,
    #[tensor(frozen)]
    mean: Tensor<f32, (Const<2>,)>,
    #[tensor(frozen)]
    extra: Extra,
    marker: PhantomData<u8>,
}

fn model(scale: [f32; 2], by: f32, unused: f32, calls: u32, mean: f32) -> Model<char> {
    let shifted = Stage::Shifted {
        by: Tensor::full(by),
        name: "shift".into(),
    };
    Model {
        stages: vec![
            Stage::Scaled(Box::new(Scale {
                r#type: scale.into(),
                calls,
            })),
            Stage::Off,
            shifted,
        ],
        unused: Some(Tensor::full_shaped(shape![_ = 3], unused)),
        mean: Tensor::full(mean),
        extra: 'x',
        marker: PhantomData,
    }
}

#[test]
#[expect(clippy::assign_op_pattern, reason = "`+=` has no gradient")]
fn frozen_fields_are_updated_cloned_and_never_stepped() {
    let mut network = model([2.0, 2.0], 1.0, 7.0, 0, 0.0);
    let (loss, gradient) = grad(&mut network, |network| {
        let mut x = tensor![3.0, 3.0];
        for stage in &mut network.stages {
            match stage {
                Stage::Off => {}
                Stage::Scaled(scale) => (x, scale.calls) = (x * &scale.r#type, scale.calls + 1),
                Stage::Shifted { by, .. } => x = x + &*by,
            }
        }
        network.mean += x.detach();
        x.sum_all()
    });
    assert_eq!(
        (loss, &gradient),
        (14.0, &model([3.0, 3.0], 2.0, 0.0, 1, 7.0))
    );
    Sgd::new(&network, 1.0).step(&mut network, &gradient);
    assert_eq!(network, model([-1.0, -1.0], -1.0, 7.0, 1, 7.0));
}

#[test]
fn the_list_of_parameters_carries_gradients() {
    let decay = |model: &mut Model<char>| {
        model
            .params()
            .into_iter()
            .fold(Tensor::<f32, ()>::zeros(), |sum, cells| {
                sum + cells.square().sum_all()
            })
    };
    assert_eq!(
        grad(&mut model([1.0, 2.0], 3.0, 4.0, 0, 5.0), decay).1,
        model([2.0, 4.0], 6.0, 8.0, 0, 5.0)
    );
}

#[test]
fn an_optimiser_refuses_another_structure_and_changes_nothing() {
    let mut model = vec![Tensor::<f32, _>::ones_shaped(shape![_ = 2]); 2];
    let (mut sgd, mut gradient, before) = (Sgd::new(&model, 1.0), model.clone(), model.clone());
    gradient[1].push(1.0);
    assert_panics(
        "parameter 1 has 2 cells in the model, but 3 in the gradient",
        || sgd.step(&mut model, &gradient),
    );
    gradient.pop();
    assert_panics("the model has 2 parameters, but the gradient has 1", || {
        sgd.step(&mut model, &gradient)
    });
    assert_eq!(model, before);
}

#[test]
fn a_custom_rule_takes_any_operands() {
    let model = (tensor![[0.3, -1.2], [2.0, 0.7]], tensor![1.5, -0.4]);
    check_slopes("custom", &model, &|(a, b)| {
        let inputs = (a.t(), b.broadcast_to(shape![2, 2]), 2.0);
        let lengths = custom(
            inputs,
            |(a, b, k)| zip((a, b, k)).map(|a, b, k| a.hypot(b) * k),
            |(a, b, k), g| {
                let scale = g * k / (a * a + b * b).sqrt();
                (a * &scale, b * scale, Tensor::zeros())
            },
        );
        flat(lengths.sin())
    });
    let through = |x: &mut Tensor<f16, Shape![1]>| {
        custom((&*x,), |(x,)| x.round(), |(x,), g| (g * x,)).sum_all()
    };
    assert_eq!(
        grad(&mut tensor![f16::from_f32(0.25)], through),
        (f16::ZERO, tensor![f16::from_f32(0.25)])
    );
}

#[test]
fn a_custom_rule_cannot_hide_an_operand_or_change_a_length() {
    let mut model = [(); 2].map(|()| Tensor::<f32, _>::ones_shaped(shape![_ = 2]));
    assert_panics("add that to the inputs of `custom`", || {
        grad(&mut model, |[a, b]| {
            custom((&*a,), |(a,)| a * &*b, |_, g| (g,)).sum_all()
        })
    });
    let short = std::panic::catch_unwind(move || {
        grad(&mut model, |[a, _]| {
            custom((&*a,), |(a,)| a.exp(), |_, g| (g.slice::<0>(1..),)).sum_all()
        })
    });
    let message = short.unwrap_err().downcast::<String>().unwrap();
    assert!(
        message.contains("models.rs")
            && message.ends_with("input 0 a gradient of shape [2], but gives [1]"),
        "{message}"
    );
}
