//! The forward pass of all-MiniLM-L6-v2, from the folder that `TENSOR_MODEL` names.

#[path = "../../encoder/src/model.rs"]
mod model;

use crate::harness::{Contender, Suite};
use crate::python;
use model::{Model, Seq};
use std::path::PathBuf;
use tensor::{prelude::*, safetensors};

pub fn rows(suite: &mut Suite) {
    for (len, target) in [(16, 1.5), (128, 1.0)] {
        let name = format!("encoder, {len} tokens");
        if !suite.wants(&name) {
            continue;
        }
        let folder = std::env::var_os("TENSOR_MODEL").expect("this row needs TENSOR_MODEL");
        let model: Model =
            safetensors::load(PathBuf::from(folder).join("model.safetensors")).unwrap();
        let mut random = fastrand::Rng::with_seed(0);
        let tokens = Tensor::from_fn_shaped(shape![dyn Seq = len], |_| random.u32(1000..30000));
        let ours = Contender::fresh("tensor", || model.embed(&tokens));
        let peers = python::contenders(&tokens.astype::<i64>(), "", "embed(a)");
        suite.row(&name, target, ours, peers);
    }
}
