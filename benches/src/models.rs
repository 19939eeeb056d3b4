//! The forward passes of the three example models, from the folders that `TENSOR_MODEL`, `TENSOR_RESNET`
//! and `TENSOR_GPT2` name.

#[allow(dead_code, reason = "the examples use the rest")]
#[path = "../../models/classifier/src/model.rs"]
mod classifier;
#[path = "../../models/encoder/src/model.rs"]
mod encoder;
#[allow(dead_code, reason = "the examples use the rest")]
#[path = "../../models/generator/src/model.rs"]
mod generator;

use crate::harness::{Contender, Suite};
use crate::outcome::Outcome;
use crate::python;
use generator::Context;
use std::{hint::black_box, path::PathBuf};
use tensor::{nn::Weight, prelude::*, random::Rng, safetensors};

fn load<T: FromData>(variable: &str) -> T {
    let folder = std::env::var_os(variable).unwrap_or_else(|| panic!("this row needs {variable}"));
    safetensors::load(PathBuf::from(folder).join("model.safetensors")).unwrap()
}

pub fn rows(suite: &mut Suite) {
    for (len, target) in [(16, 1.3), (128, 1.1)] {
        let name = format!("model MiniLM, {len} tokens");
        if suite.wants(&name) {
            let model = encoder::Model::new(load("TENSOR_MODEL"));
            let tokens = Rng::new(0).integers(shape![dyn encoder::Seq = len], 1000..30000);
            let peers = [
                ("PyTorch", "embed(a)"),
                ("ONNX Runtime", "embed_on(onnx_runtime, a)"),
                ("OpenVINO", "embed_on(openvino, a)"),
            ];
            suite.row(
                &name,
                target,
                Contender::fresh("tensor", || model.embed(&tokens)),
                python::contenders_of(&tokens.astype::<i64>(), &peers),
            );
        }
    }
    let name = "model ResNet-18, one image";
    if suite.wants(name) {
        let model = classifier::Model::new(load("TENSOR_RESNET")).unwrap();
        let image = Rng::new(0).normal(shape![1, 3, _ = 224, _ = 224]);
        let peers = [
            ("PyTorch", "resnet()(a)"),
            ("ONNX Runtime", "onnx_runtime(resnet_file())([a])"),
            ("OpenVINO", "openvino(resnet_file())([a])"),
        ];
        suite.row(
            name,
            1.1,
            Contender::fresh("tensor", || model.forward(&image)),
            python::contenders_of(&image, &peers),
        );
    }
    decode::<f32>(suite, "model GPT-2, one token", 0.95);
    decode::<bf16>(suite, "model GPT-2, one token, bf16", 0.9);
    let name = "model GPT-2, 992 tokens";
    if suite.wants(name) {
        let model = generator::Model::<f32>::new(load("TENSOR_GPT2"));
        let tokens = Rng::new(0).integers(shape![dyn generator::Seq = 992], 0..50000);
        let ours = Contender::fresh("tensor", || model.next(&tokens, &mut Context::default()));
        suite.row(
            name,
            1.3,
            ours,
            python::contenders(
                &tokens.astype::<i64>(),
                "",
                "gpt2()(a[None], logits_to_keep=1).logits",
            ),
        );
    }
}

/// One token after 32, beside summing as many bytes as the weights of its products have.
fn decode<W: Weight<Input = f32>>(suite: &mut Suite, name: &str, target: f64) {
    const WEIGHTS: usize = 768 * (12 * 12 * 768 + 50257);
    if !suite.wants(name) {
        return;
    }
    let (model, mut context, mut rng) = (
        generator::Model::<W>::new(load("TENSOR_GPT2")),
        Context::default(),
        Rng::new(0),
    );
    let [prompt, token] =
        [32, 1].map(|len| rng.integers(shape![dyn generator::Seq = len], 0..50000));
    let logits = model.next(&prompt, &mut context).values();
    let weights = Tensor::<f32, _>::ones_shaped(shape![_ = WEIGHTS * size_of::<W>() / 4]);
    let read = Contender::timed("a read", logits.clone(), move || {
        black_box(weights.sum());
    });
    let ours = Contender::timed("tensor", logits, || {
        context.truncate(32);
        drop(black_box(model.next(&token, &mut context)));
    });
    suite.row(name, target, ours, [read]);
}
